// A simulation's life, and reading it.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "embed.h"
#include "rules/missile.h"
#include "sim/armoury.h"

enum { DEFAULT_PLAYERS = 16, DEFAULT_PROJECTILES = 1024 };

// Ticks are compared and subtracted freely, and travel as doubles in evidence.
static const lockon_tick LATEST_FIRST_TICK = INT64_C(1) << 52;

static void family_free(family *f) {
    if (f->map) map_destroy(f->map);
    navigation_release(f->navigation);
    free(f);
}

static void member_free(lockon_sim *sim) {
    world_destroy(sim->world);
    free(sim->roster.entries);
    free(sim->commands);
    free(sim->projectiles);
    free(sim->reports);
    free(sim->missiles);
    free(sim);
}

void lockon_sim_destroy(lockon_sim *sim) {
    if (!sim) return;
    family *f = sim->family;
    member_free(sim);
    if (--f->member_count == 0) family_free(f);
}

static lockon_sim *add_member(family *f, lockon_error *error) {
    world *w = world_create(&f->plan, error);
    if (!w) return NULL;
    lockon_sim *sim = calloc(1, sizeof *sim);
    if (!sim) {
        world_destroy(w);
        error_set(error, "out of memory");
        return NULL;
    }
    *sim = (lockon_sim){.family = f,
                        .world = w,
                        .command_capacity = MAX_COMMANDS_A_SEAT * (f->plan.player_capacity + 1)};
    sim->roster.entries = malloc(f->plan.player_capacity * sizeof *sim->roster.entries);
    sim->commands = malloc((sim->command_capacity + MAX_ORDERS) * sizeof *sim->commands);
    sim->projectiles = malloc(f->plan.projectile_capacity * sizeof *sim->projectiles);
    sim->reports = malloc(MAX_ACTORS * sizeof *sim->reports);
    sim->missiles = malloc(f->plan.projectile_capacity * sizeof *sim->missiles);
    if (!sim->roster.entries || !sim->commands || !sim->projectiles || !sim->reports ||
        !sim->missiles) {
        member_free(sim);
        error_set(error, "out of memory");
        return NULL;
    }
    f->member_count++;
    return sim;
}

static bool plan_family(family *f, lockon_settings *from, const lockon_sim_options *options,
                        lockon_error *error) {
    if (options->first_tick < 0 || options->first_tick > LATEST_FIRST_TICK) {
        return error_fail(error, "the first tick must be from 0 to 2^52");
    }
    if (options->match_id && !text_copy(f->match_id, sizeof f->match_id, options->match_id)) {
        return error_fail(error, "a match id is at most %d bytes", LOCKON_NAME_BYTES - 1);
    }
    if (!embed_read_settings(from, &f->first_settings, &f->map, error)) return false;
    if (!(f->navigation = embed_bake(from, &f->first_settings, f->map, error))) return false;
    f->plan = (world_plan){
        .settings = &f->first_settings,
        .map = f->map,
        .navigation = f->navigation,
        .match_id = f->match_id,
        .seed = options->seed,
        .first_tick = options->first_tick,
        .player_capacity = options->max_players ? options->max_players : DEFAULT_PLAYERS,
        .projectile_capacity =
            options->max_projectiles ? options->max_projectiles : DEFAULT_PROJECTILES,
        .wait_for_start = options->wait_for_start,
    };
    uint32_t seats = settings_mode(&f->first_settings)->seats;
    if (seats) f->plan.player_capacity = seats;
    return true;
}

lockon_sim *lockon_sim_create(lockon_settings *layers, const lockon_sim_options *options,
                              size_t size, lockon_error *error) {
    lockon_sim_options given;
    embed_read_struct(&given, sizeof given, options, size);
    family *f = calloc(1, sizeof *f);
    if (!f) {
        error_set(error, "out of memory");
        return NULL;
    }
    lockon_sim *sim = plan_family(f, layers, &given, error) ? add_member(f, error) : NULL;
    if (!sim) family_free(f);
    return sim;
}

bool lockon_sim_retune(lockon_sim *sim, lockon_settings *layers, lockon_error *error) {
    settings *next = malloc(sizeof *next);
    if (!next) return error_fail(error, "out of memory");
    bool ok =
        embed_read_settings(layers, next, NULL, error) && world_retune(sim->world, next, error);
    free(next);
    return ok;
}

lockon_sim *lockon_sim_clone(const lockon_sim *sim, lockon_error *error) {
    lockon_sim *clone = add_member(sim->family, error);
    if (clone) lockon_sim_copy(clone, sim, error);
    return clone;
}

bool lockon_sim_copy(lockon_sim *to, const lockon_sim *from, lockon_error *error) {
    if (to->family != from->family) {
        return error_fail(error, "a simulation can only be copied to or from its clones");
    }
    world_copy(to->world, from->world);
    to->warned_id = 0;
    roster_copy(&to->roster, &from->roster);
    to->command_count = from->command_count;
    to->order_count = from->order_count;
    memmove(to->commands, from->commands, from->command_count * sizeof *to->commands);
    return true;
}

uint64_t lockon_sim_hash(const lockon_sim *sim) {
    return world_hash(sim->world);
}

lockon_tick lockon_sim_step(lockon_sim *sim) {
    lockon_tick tick = world_next_tick(sim->world);
    world_step(sim->world, sim->commands, sim->command_count);
    sim->command_count = sim->order_count = 0;
    sim->warned_id = 0;
    roster_expire(&sim->roster, sim->world);
    return tick;
}

const lockon_event *lockon_sim_event(const lockon_sim *sim, size_t index) {
    size_t count;
    const lockon_event *events = world_events(sim->world, &count);
    return index < count ? &events[index] : NULL;
}

const lockon_actor *lockon_sim_actor(const lockon_sim *sim, size_t index) {
    size_t count;
    const lockon_actor *actors = world_actors(sim->world, &count);
    return index < count ? &actors[index] : NULL;
}

const lockon_projectile *lockon_sim_projectile(lockon_sim *sim, size_t index) {
    if (index >= world_projectile_count(sim->world)) return NULL;
    sim->projectiles[index] = world_projectile(sim->world, index);
    return &sim->projectiles[index];
}

const lockon_mark *lockon_sim_mark(lockon_sim *sim, lockon_id actor_id, size_t index) {
    return index < world_marks(sim->world, actor_id, sim->marks) ? &sim->marks[index] : NULL;
}

static void warn(lockon_sim *sim, const lockon_actor *target) {
    const settings *s = world_settings(sim->world);
    sim->warned_id = target->id;
    sim->missile_count = 0;
    for (size_t i = 0; i < world_projectile_count(sim->world); i++) {
        lockon_projectile p = world_projectile(sim->world, i);
        if (p.target_id == target->id && s->weapons[p.weapon].damage >= 0)
            sim->missiles[sim->missile_count++] = missile_towards(&p, target);
    }
    missiles_sort(sim->missiles, sim->missile_count);
}

const lockon_missile *lockon_sim_missile(lockon_sim *sim, lockon_id actor_id, size_t index) {
    const lockon_actor *target = world_find_actor(sim->world, actor_id);
    if (!target) return NULL;
    if (index == 0 || sim->warned_id != actor_id) warn(sim, target);
    return index < sim->missile_count ? &sim->missiles[index] : NULL;
}

const lockon_object *lockon_sim_object(const lockon_sim *sim, size_t index) {
    return index < world_object_count(sim->world) ? world_object(sim->world, index) : NULL;
}

const lockon_active_effect *lockon_sim_active_effect(const lockon_sim *sim, lockon_id actor_id,
                                                     size_t index) {
    return world_active_effect(sim->world, actor_id, index);
}

const lockon_player *lockon_sim_player(const lockon_sim *sim, size_t index) {
    size_t count;
    const lockon_player *players = world_players(sim->world, &count);
    return index < count ? &players[index] : NULL;
}

const lockon_team *lockon_sim_team(const lockon_sim *sim, size_t index) {
    size_t count;
    const lockon_team *teams = world_teams(sim->world, &count);
    return index < count ? &teams[index] : NULL;
}

const lockon_match *lockon_sim_match(const lockon_sim *sim) {
    return world_match(sim->world);
}

const lockon_actor *lockon_sim_find_actor(const lockon_sim *sim, lockon_id actor_id) {
    return world_find_actor(sim->world, actor_id);
}

const lockon_player *lockon_sim_find_player(const lockon_sim *sim, lockon_id player_id) {
    return world_find_player(sim->world, player_id);
}

uint32_t lockon_sim_tick_rate(const lockon_sim *sim) {
    return world_settings(sim->world)->tick_rate;
}

const char *lockon_sim_weapon_name(const lockon_sim *sim, uint32_t weapon) {
    const settings *s = world_settings(sim->world);
    return weapon < s->weapon_count ? s->weapons[weapon].name : NULL;
}

const char *lockon_sim_object_name(const lockon_sim *sim, uint32_t object) {
    const settings *s = world_settings(sim->world);
    return object - 1 < s->object_count ? s->objects[object - 1].name : NULL;
}

const lockon_effect *lockon_sim_effect(const lockon_sim *sim, uint32_t effect) {
    const settings *s = world_settings(sim->world);
    return effect - 1 < s->effect_count ? &s->effects[effect - 1] : NULL;
}

// A caller's buffer. `length` counts on past its capacity.
typedef struct page {
    char *text;
    size_t capacity, length;
} page;

static page page_open(char *text, size_t capacity) {
    if (capacity) *text = '\0';
    return (page){text, capacity, 0};
}

static PRINTF_LIKE(2, 3) void page_add(page *p, const char *format, ...) {
    size_t room = p->length < p->capacity ? p->capacity - p->length : 0;
    va_list arguments;
    va_start(arguments, format);
    p->length += (size_t)vsnprintf(room ? p->text + p->length : NULL, room, format, arguments);
    va_end(arguments);
}

static void page_add_candidates(page *p, const candidate_report *reports, size_t count) {
    char text[EVIDENCE_TEXT_BYTES];
    for (size_t i = 0; i < count; i++) {
        page_add(p, "actor %u: %s\n", reports[i].actor_id,
                 candidate_describe(&reports[i], text, sizeof text));
    }
}

size_t lockon_sim_explain(const lockon_sim *sim, size_t event_index, char *out, size_t capacity) {
    page p = page_open(out, capacity);
    const evidence *reasons = world_evidence(sim->world, event_index);
    if (!reasons) return 0;
    char text[EVIDENCE_TEXT_BYTES];
    if (*measurement_describe(&reasons->decisive, text, sizeof text)) page_add(&p, "%s\n", text);
    page_add_candidates(&p, reasons->candidates, reasons->candidate_count);
    return p.length;
}

size_t lockon_sim_inspect(lockon_sim *sim, lockon_id actor_id, char *out, size_t capacity) {
    page p = page_open(out, capacity);
    page_add_candidates(&p, sim->reports,
                        world_inspect(sim->world, actor_id, sim->reports, MAX_ACTORS));
    return p.length;
}
