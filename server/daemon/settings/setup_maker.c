#include "settings/setup_maker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "sim/walkers.h"
#include "sim/world.h"
#include "support/log.h"

typedef struct kept_setup {
    uint64_t arena_keys; // the hash of its entry's overlay
    setup *setup;
} kept_setup;

void setup_maker_inherit(setup_maker *m, const setup_maker *previous) {
    m->previous = previous;
    m->maps.previous = previous ? &previous->maps : NULL;
    m->navigation.previous = previous ? &previous->navigation : NULL;
}

const named_overlay *config_find_overlay(const named_overlay *all, uint32_t count,
                                         const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(all[i].name, name) == 0) return &all[i];
    }
    return NULL;
}

static bool add_layers(setup_maker *m, const setup_request *r, lockon_error *error) {
    const server_settings *s = m->server;
    const named_overlay *mode = config_find_overlay(s->modes, s->mode_count, r->mode_name);
    const named_overlay *chosen_map = config_find_overlay(s->maps, s->map_count, r->map_name);
    if (*r->map_name && !chosen_map) {
        return error_fail(error, "there is no map \"%s\"", r->map_name);
    }
    document *d = m->document;
    return document_add_overlay(d, r->entry ? r->entry->overlay : NULL, error) &&
           (mode || !*r->mode_name ||
            document_set_text(d, "mode", "match.mode", r->mode_name, error)) &&
           document_add_overlay(d, mode ? mode->overlay : NULL, error) &&
           document_add_overlay(d, chosen_map ? chosen_map->overlay : NULL, error);
}

static bool seats_fit(const settings *rules, uint32_t seats, lockon_error *error) {
    return world_check_plan(&(world_plan){.settings = rules, .player_capacity = seats}, error);
}

// Adds the request's layers, for the caller to take back. Returns settings for it to free.
static settings *read_rules(setup_maker *m, const setup_request *r, lockon_error *error) {
    settings *rules = malloc(sizeof *rules);
    if (!rules) error_set(error, "out of memory");
    lockon_error cause;
    bool read = rules && add_layers(m, r, error) && content_rules(m->document, rules, error) &&
                (rules->tick_rate == m->tick_rate ||
                 content_fail(m->document, "tickRate", error,
                              "all arenas tick together, so set it only at the top")) &&
                (seats_fit(rules, r->seats, &cause) ||
                 content_fail(m->document, "enemies", error, "%s", cause.message));
    if (read) return rules;
    free(rules);
    return NULL;
}

// Layers that are each sound may not be so together, and then a line alone does not explain it.
static void name_combination(const setup_request *r, lockon_error *error) {
    if (!r->entry && !*r->mode_name && !*r->map_name) return;
    char mode[LOCKON_NAME_BYTES + 16] = "", chosen_map[sizeof mode] = "";
    if (*r->mode_name) snprintf(mode, sizeof mode, ", mode \"%s\"", r->mode_name);
    if (*r->map_name) snprintf(chosen_map, sizeof chosen_map, ", map \"%s\"", r->map_name);
    error_set(error, "%s (with arena %u%s%s)", error->message, r->arena, mode, chosen_map);
}

// A bit for each class that a file or a flag has defined or changed.
static uint32_t own_classes(const document *d, const settings *rules) {
    uint32_t classes = 0;
    for (uint32_t i = 0; i < rules->class_count; i++) {
        char key[LOCKON_NAME_BYTES + 16];
        snprintf(key, sizeof key, "classes.%s", rules->classes[i].name);
        classes |= (uint32_t)!content_is_built_in(d, key) << i;
    }
    return classes;
}

static bool has_room(const setup_maker *m, const settings *rules, const survey *found,
                     lockon_error *error) {
    const uint32_t required = found->classes_without_room & classes_required(rules);
    const uint32_t faulty = required || !m->strict
                                ? required
                                : found->classes_without_room & own_classes(m->document, rules);
    if (!faulty) return true;
    const class_settings *c = &rules->classes[__builtin_ctz(faulty)];
    return content_fail(
        m->document, "map", error,
        "the class \"%s\", which is %g m tall and %g m wide, has nowhere to stand; %s", c->name,
        c->body.height, 2 * c->body.radius,
        required ? "give it room or a smaller body"
                 : "give it room, or set its `playable` to false");
}

static void withdraw_classes(settings *rules, uint32_t classes, const setup_request *r) {
    for (uint32_t i = 0; i < rules->class_count; i++) {
        if (!(classes >> i & 1)) continue;
        rules->classes[i].playable = false;
        log_write(
            LOG_WARNING, "classWithdrawn",
            "arena %u: the class \"%s\" has nowhere to stand on %s%s, so nobody can choose it",
            r->arena, rules->classes[i].name, *r->map_name ? "the map " : "its map", r->map_name);
    }
}

static bool check_map(setup_maker *m, const settings *rules, lockon_error *error) {
    uint64_t hash;
    survey found;
    if (!map_library_check(&m->maps, m->document, &hash, error)) return false;
    if (!navigation_library_recall(&m->navigation, hash, rules, &found)) {
        served_map *served = map_library_get(&m->maps, m->document, error);
        bool surveyed =
            served && navigation_library_survey(&m->navigation, served->map, rules, &found, error);
        served_map_release(served);
        if (!surveyed) return false;
    }
    return has_room(m, rules, &found, error);
}

bool setup_maker_check(setup_maker *m, const setup_request *r, lockon_error *error) {
    document_checkpoint saved = document_save(m->document);
    settings *rules = read_rules(m, r, error);
    script_program *script;
    bool sound = rules && script_library_get(&m->scripts, m->document, rules, &script, error) &&
                 check_map(m, rules, error);
    free(rules);
    document_restore(m->document, saved);
    if (!sound) name_combination(r, error);
    return sound;
}

static setup *assemble(setup_maker *m, const setup_request *r, settings *rules, served_map *served,
                       lockon_error *error) {
    survey found;
    script_program *script;
    if (!script_library_get(&m->scripts, m->document, rules, &script, error) ||
        !navigation_library_survey(&m->navigation, served->map, rules, &found, error) ||
        !has_room(m, rules, &found, error))
        return NULL;
    withdraw_classes(rules, found.classes_without_room, r);
    setup *s = setup_create_on(rules, served, found.navigation, error);
    if (!s) return NULL;
    s->withdrawn_classes = found.classes_without_room;
    s->script = script_program_retain(script);
    text_copy(s->mode_name, sizeof s->mode_name, r->mode_name);
    text_copy(s->map_name, sizeof s->map_name, r->map_name);
    s->settings_yaml = content_print(&s->settings);
    if (s->settings_yaml) return s;
    error_set(error, "out of memory");
    setup_release(s);
    return NULL;
}

setup *setup_maker_make(setup_maker *m, const setup_request *r, lockon_error *error) {
    document_checkpoint saved = document_save(m->document);
    settings *rules = read_rules(m, r, error);
    served_map *served = rules ? map_library_get(&m->maps, m->document, error) : NULL;
    setup *s = served ? assemble(m, r, rules, served, error) : NULL;
    served_map_release(served);
    free(rules);
    document_restore(m->document, saved);
    if (!s) name_combination(r, error);
    return s;
}

static setup *find_kept(const setup_maker *m, uint64_t arena_keys, const setup_request *r) {
    for (size_t i = 0; m && i < m->kept_count; i++) {
        setup *s = m->kept[i].setup;
        if (m->kept[i].arena_keys == arena_keys && strcmp(s->map_name, r->map_name) == 0 &&
            strcmp(s->mode_name, r->mode_name) == 0) {
            return s;
        }
    }
    return NULL;
}

setup *setup_maker_share(setup_maker *m, const setup_request *r, lockon_error *error) {
    uint64_t arena_keys = overlay_hash(r->entry ? r->entry->overlay : NULL);
    setup *s = find_kept(m, arena_keys, r);
    // One that does not fit is read again, for an error that has its line.
    if (s && seats_fit(&s->settings, r->seats, NULL)) return setup_retain(s);
    if (!ARRAY_RESERVE(m->kept, m->kept_capacity, m->kept_count + 1)) {
        error_set(error, "out of memory");
        return NULL;
    }
    s = setup_keep_if_same(find_kept(m->previous, arena_keys, r), setup_maker_make(m, r, error));
    if (s) m->kept[m->kept_count++] = (kept_setup){arena_keys, setup_retain(s)};
    return s;
}

void setup_maker_free(setup_maker *m) {
    for (size_t i = 0; i < m->kept_count; i++) setup_release(m->kept[i].setup);
    free(m->kept);
    map_library_free(&m->maps);
    script_library_free(&m->scripts);
    navigation_library_free(&m->navigation);
}
