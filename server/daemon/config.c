#include "config.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>

#include "common/text.h"

enum { PUBLIC_DELAY_S = 30 };

static document *open_document(const config_source *source, lockon_error *error) {
    document *d = document_create(DOCUMENT_ARENA, error);
    bool read = d && (!source->path || document_add_file(d, source->path, error));
    for (size_t i = 0; read && i < source->override_count; i++) {
        const config_override *o = &source->overrides[i];
        read =
            (o->is_text ? document_set_text : document_set)(d, o->origin, o->key, o->value, error);
    }
    if (read) return d;
    if (d) document_destroy(d);
    return NULL;
}

// ---- Listeners and who may use them

// Leaves a numeric address in `listener`.
static bool read_listener(const config *c, const char *key, listener_settings *listener,
                          bool *loopback, lockon_error *error) {
    if (strcmp(listener->bind, "localhost") == 0) {
        text_copy(listener->bind, sizeof listener->bind, "127.0.0.1");
    }
    struct in_addr v4;
    if (inet_pton(AF_INET, listener->bind, &v4) == 1) {
        *loopback = transport_is_loopback((transport_address){.ip = ntohl(v4.s_addr)});
        return true;
    }
    return content_fail(c->document, key, error,
                        "\"%s\" is not an IPv4 address, such as 127.0.0.1 or 0.0.0.0",
                        listener->bind);
}

static bool read_listeners(config *c, lockon_error *error) {
    server_settings *s = &c->server;
    const struct {
        const char *key;
        listener_settings *listener;
    } all[] = {{"game.bind", &s->game}, {"http.bind", &s->http}, {"metrics.bind", &s->metrics}};
    c->local = true;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        bool loopback = false;
        if (!read_listener(c, all[i].key, all[i].listener, &loopback, error)) return false;
        c->local &= loopback;
        if (loopback || s->secret_file[0] || s->auth == AUTH_OPEN) continue;
        return content_fail(c->document, all[i].key, error,
                            "%s is not loopback, so it needs a ticket secret (--secret-file), "
                            "or `auth: open` to admit anyone",
                            all[i].listener->bind);
    }
    c->game_address = (transport_address){ntohl(inet_addr(s->game.bind)), s->game.port};
    c->delay_s = s->spectators.delay_s;
    if (c->delay_s < 0) c->delay_s = c->local && !s->secret_file[0] ? 0 : PUBLIC_DELAY_S;
    return true;
}

static bool read_limits(config *c, lockon_error *error) {
    const limit_settings *from = &c->server.limits;
    transport_limits *to = &c->limits;
    *to = transport_default_limits();
    to->per_address = from->per_address;
    to->half_open = from->half_open;
    to->half_open_per_address = from->half_open_per_address;
    to->datagrams_per_s = from->datagrams_per_s;
    to->bytes_per_s = from->bytes_per_s;
    to->queued_bytes = from->queued_bytes;
    to->limit_loopback = from->limit_loopback;
    to->allowed_count = from->allowed_count;
    _Static_assert((int)MAX_ALLOWED_NETWORKS <= (int)TRANSPORT_MAX_ALLOWED, "all must fit");
    for (uint32_t i = 0; i < from->allowed_count; i++) {
        lockon_error cause;
        if (!transport_network_parse(from->allowed[i], &to->allowed[i], &cause)) {
            return content_fail(c->document, "limits.allow", error, "%s", cause.message);
        }
    }
    return true;
}

static bool read_secrets(config *c, lockon_error *error) {
    const server_settings *s = &c->server;
    if (s->secret_file[0] && !secrets_load(&c->ticket_secrets, s->secret_file, error)) return false;
    c->result_secrets = c->ticket_secrets;
    const char *own = s->results.secret_file;
    if (own[0] && !secrets_load(&c->result_secrets, own, error)) return false;
    if (s->results.url[0] && c->result_secrets.count == 0) {
        return content_fail(c->document, "results.url", error,
                            "posts are signed, so set secretFile or results.secretFile");
    }
    if (!s->secret_file[0] && s->spectators.private_feed) {
        return content_fail(c->document, "spectators.private", error, "tickets need a secretFile");
    }
    return true;
}

static bool check_control(const config *c, lockon_error *error) {
    size_t limit = sizeof((struct sockaddr_un){0}).sun_path - 1;
    return strlen(c->server.control) <= limit ||
           content_fail(c->document, "control", error,
                        "a socket's path is limited to %zu bytes, and this has %zu", limit,
                        strlen(c->server.control));
}

static bool choose_state_directory(config *c, lockon_error *error) {
    const server_settings *s = &c->server;
    const char *inherited = getenv("STATE_DIRECTORY"); // systemd's, which may be a list
    char *out = c->state_directory;
    if (s->state_directory[0]) {
        text_copy(out, sizeof c->state_directory, s->state_directory);
    } else if (inherited && *inherited) {
        snprintf(out, sizeof c->state_directory, "%.*s", (int)strcspn(inherited, ":"), inherited);
    } else if (s->control[0]) {
        snprintf(out, sizeof c->state_directory, "%s.state", s->control);
        c->state_follows_control = true;
    }
    if (*out) snprintf(c->ban_path, sizeof c->ban_path, "%s/bans.json", out);
    return *out || !s->results.url[0] ||
           content_fail(c->document, "results.url", error,
                        "results wait on disk, so set stateDirectory");
}

// ---- Stages

const named_overlay *config_find_overlay(const named_overlay *all, uint32_t count,
                                         const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(all[i].name, name) == 0) return &all[i];
    }
    return NULL;
}

static bool add_layers(config *c, const arena_entry *entry, const char *mode_name,
                       const char *map_name, lockon_error *error) {
    const server_settings *s = &c->server;
    const named_overlay *mode = config_find_overlay(s->modes, s->mode_count, mode_name);
    const named_overlay *chosen_map = config_find_overlay(s->maps, s->map_count, map_name);
    if (*map_name && !chosen_map) return error_fail(error, "there is no map \"%s\"", map_name);
    document *d = c->document;
    return document_add_overlay(d, entry ? entry->overlay : NULL, error) &&
           (mode || !*mode_name || document_set_text(d, "mode", "match.mode", mode_name, error)) &&
           document_add_overlay(d, mode ? mode->overlay : NULL, error) &&
           document_add_overlay(d, chosen_map ? chosen_map->overlay : NULL, error);
}

static stage *read_stage(config *c, lockon_error *error) {
    settings *rules = malloc(sizeof *rules);
    if (!rules) error_set(error, "out of memory");
    map *m = NULL;
    bool read = rules && content_arena(c->document, rules, &m, error);
    stage *s = read ? stage_create(rules, m, error) : NULL;
    free(rules);
    if (!s) return NULL;
    s->settings_yaml = content_print(&s->settings);
    if (!s->settings_yaml) {
        error_set(error, "out of memory");
    } else if (s->settings.tick_rate != c->tick_rate) {
        content_fail(c->document, "tickRate", error,
                     "all arenas tick together, so set it only at the top");
    } else {
        return s;
    }
    stage_release(s);
    return NULL;
}

static stage *make_stage(config *c, const arena_entry *entry, const char *mode_name,
                         const char *map_name, lockon_error *error) {
    document_mark mark = document_save(c->document);
    stage *s = add_layers(c, entry, mode_name, map_name, error) ? read_stage(c, error) : NULL;
    document_restore(c->document, mark);
    if (!s) return NULL;
    text_copy(s->mode_name, sizeof s->mode_name, mode_name);
    text_copy(s->map_name, sizeof s->map_name, map_name);
    return s;
}

stage *config_make_stage(config *c, uint32_t arena_number, const char *mode_name,
                         const char *map_name, lockon_error *error) {
    return make_stage(c, c->origins[arena_number - 1].entry, mode_name, map_name, error);
}

// A mistake in what only a booking would choose shows now, rather than to the matchmaker.
static bool try_overlays(config *c, lockon_error *error) {
    const server_settings *s = &c->server;
    for (uint32_t i = 0; i < s->mode_count + s->map_count; i++) {
        stage *tried = i < s->mode_count
                           ? make_stage(c, NULL, s->modes[i].name, "", error)
                           : make_stage(c, NULL, "", s->maps[i - s->mode_count].name, error);
        if (!tried) return false;
        stage_release(tried);
    }
    return true;
}

static bool read_tick_rate(config *c, const config_constraints *running, lockon_error *error) {
    settings *rules = malloc(sizeof *rules);
    if (!rules) return error_fail(error, "out of memory");
    bool read = content_arena(c->document, rules, NULL, error);
    if (read) c->tick_rate = c->stated_tick_rate = rules->tick_rate;
    free(rules);
    if (!read || !running || running->tick_rate == c->tick_rate) return read;
    // Durations must go on being counted in the ticks that really run.
    c->tick_rate = running->tick_rate;
    char rate[16];
    snprintf(rate, sizeof rate, "%u", c->tick_rate);
    return document_set(c->document, "the running server", "tickRate", rate, error);
}

// ---- Arenas

static bool make_rotation(config *c, const arena_entry *entry, rotation *out, lockon_error *error) {
    const server_settings *s = &c->server;
    const rotation_settings *maps =
        entry && entry->rotation.count ? &entry->rotation : &s->rotation;
    do {
        const char *map_name = maps->count ? s->maps[maps->maps[out->count]].name : "";
        out->stages[out->count] = make_stage(c, entry, "", map_name, error);
        if (!out->stages[out->count]) return false;
    } while (++out->count < maps->count);
    return true;
}

static bool decide(switch_rule rule, bool otherwise) {
    return rule == SWITCH_AUTO ? otherwise : rule == SWITCH_ON;
}

static bool plan_arena(config *c, uint32_t index, lockon_error *error) {
    const server_settings *s = &c->server;
    const arena_entry *entry = c->origins[index].entry;
    arena_plan *plan = &c->arenas[index];
    if (index > 0 && c->origins[index - 1].entry == entry) {
        rotation_assign(&plan->rotation, &plan[-1].rotation);
    } else if (!make_rotation(c, entry, &plan->rotation, error)) {
        return false;
    }
    plan->name = c->origins[index].name;
    plan->size = entry && entry->size > 0 ? (uint32_t)entry->size : s->arena_size;
    plan->projectile_capacity = s->max_projectiles;
    plan->booked_only = decide(entry ? entry->booked_only : SWITCH_AUTO, s->booked_only);
    plan->inspect = decide(s->spectators.inspect,
                           plan->rotation.stages[0]->settings.match.mode == GAME_TRAINING);
    if (plan->booked_only && !s->secret_file[0]) {
        return content_fail(c->document, s->booked_only ? "bookedOnly" : "arenas", error,
                            "booked matches need tickets, so set secretFile");
    }
    for (uint32_t i = 0; plan->name[0] && i < index; i++) {
        if (strcmp(c->arenas[i].name, plan->name) != 0) continue;
        return content_fail(c->document, "arenas", error, "two are named \"%s\"", plan->name);
    }
    return true;
}

// Returns how many arenas the file lists.
static uint32_t list_origins(const server_settings *s, struct arena_origin *origins) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->entry_count; i++) {
        const arena_entry *entry = &s->entries[i];
        for (uint32_t n = 1; n <= entry->count; n++, count++) {
            char *name = origins[count].name;
            origins[count].entry = entry;
            bool numbered = entry->name[0] && entry->count > 1;
            text_copy(name, LOCKON_NAME_BYTES - (numbered ? strlen("-256") : 0), entry->name);
            if (numbered) snprintf(name + strlen(name), sizeof "-256", "-%u", n);
        }
    }
    return count;
}

static bool plan_arenas(config *c, const config_constraints *running, lockon_error *error) {
    c->origins = calloc(MAX_ARENAS, sizeof *c->origins);
    c->arenas = calloc(MAX_ARENAS, sizeof *c->arenas);
    if (!c->origins || !c->arenas) return error_fail(error, "out of memory");
    uint32_t listed = list_origins(&c->server, c->origins);
    c->arena_count = listed > 0 ? listed : 1;
    if (c->server.arena_count > 0) c->arena_count = (uint32_t)c->server.arena_count;
    uint32_t needed = c->arena_count;
    if (running && running->arena_count > needed) needed = running->arena_count;
    while (c->planned_count < needed) {
        if (!plan_arena(c, c->planned_count++, error)) return false;
    }
    return true;
}

config *config_load(const config_source *source, const config_constraints *running,
                    lockon_error *error) {
    config *c = calloc(1, sizeof *c);
    if (!c) {
        error_set(error, "out of memory");
        return NULL;
    }
    c->document = open_document(source, error);
    if (c->document && content_server(c->document, &c->server, error) &&
        read_tick_rate(c, running, error) && read_listeners(c, error) && read_limits(c, error) &&
        read_secrets(c, error) && check_control(c, error) && choose_state_directory(c, error) &&
        plan_arenas(c, running, error) && try_overlays(c, error)) {
        return c;
    }
    config_destroy(c);
    return NULL;
}

void config_destroy(config *c) {
    if (!c) return;
    for (uint32_t i = 0; i < c->planned_count; i++) rotation_clear(&c->arenas[i].rotation);
    if (c->document) document_destroy(c->document);
    seal_wipe(&c->ticket_secrets, sizeof c->ticket_secrets);
    seal_wipe(&c->result_secrets, sizeof c->result_secrets);
    free(c->arenas);
    free(c->origins);
    free(c);
}
