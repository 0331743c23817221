// A world as a whole. Each function here is a list of its parts, whose keepers do the work.
#include <assert.h>
#include <stdlib.h>

#include "ai/minds.h"
#include "ai/npcs.h"
#include "base/error.h"
#include "match/absentees.h"
#include "match/match.h"
#include "match/seats.h"
#include "match/values.h"
#include "objects/objects.h"
#include "objects/zones.h"
#include "projectiles/clash.h"
#include "projectiles/collision.h"
#include "projectiles/pool.h"
#include "projectiles/splash.h"
#include "sim/walkers.h"
#include "targeting/acquire.h"
#include "targeting/aggro.h"
#include "targeting/claim.h"
#include "targeting/lock.h"
#include "targeting/marks.h"
#include "weapons/fighter.h"
#include "world/effects.h"
#include "world/history.h"
#include "world/hits.h"
#include "world/output.h"

static uint32_t slots_needed(const world_plan *plan) {
    return plan->player_capacity + settings_fill(plan->settings) +
           npcs_seats_needed(plan->settings);
}

bool world_check_plan(const world_plan *plan, lockon_error *error) {
    uint32_t slot_count = slots_needed(plan), fill = settings_fill(plan->settings);
    if (plan->player_capacity > MAX_ACTORS || slot_count > MAX_ACTORS) {
        if (fill) {
            return error_fail(
                error,
                "%u players, %u of match.fill and %u enemies are more than the limit of %d actors",
                plan->player_capacity, fill, npcs_seats_needed(plan->settings), MAX_ACTORS);
        }
        return error_fail(error, "%u players and %u enemies are more than the limit of %d actors",
                          plan->player_capacity, slot_count - plan->player_capacity, MAX_ACTORS);
    }
    if (plan->projectile_capacity > MAX_PROJECTILES) {
        return error_fail(error, "%u projectiles are more than the limit of %d",
                          plan->projectile_capacity, MAX_PROJECTILES);
    }
    if (!plan->settings->class_count || !plan->settings->profile_count) {
        return error_fail(error, "the settings need a class and a targeting profile");
    }
    return true;
}

// A projectile may be diverted, beside all else that befalls it.
static uint32_t extra_events(const settings *s, uint32_t slots, uint32_t shots) {
    return slots * effects_events_a_slot(s) + objects_events_a_tick(s) +
           zones_events_a_tick(slots, s) + (s->object_count ? shots : 0);
}

static bool create_parts(world *w, const world_plan *plan) {
    uint32_t slots = w->slot_capacity, shots = plan->projectile_capacity;
    w->seats = calloc(slots, sizeof *w->seats);
    w->actors = calloc(slots, sizeof *w->actors);
    w->slot_by_id = calloc(w->id_mask + 1, sizeof *w->slot_by_id);
    w->history = history_create(slots, &w->settings);
    w->marks = w->history ? marks_create(w) : NULL;
    w->aggro = aggro_create(slots);
    w->absentees = absentees_create();
    // An attack is held by an actor, a place in the pool or a hit, and only actors open new ones:
    // at most one each in a tick, beside the one that they end in it.
    w->ledger = ledger_create(shots + (2 + effects_attacks_a_slot(&w->settings)) * slots);
    w->projectiles = projectiles_create(shots, plan->last_ids.projectile_id);
    w->bursts = bursts_create(shots);
    w->npcs = npcs_create(&w->settings);
    w->minds = minds_create(w);
    w->output = output_create(slots, shots, hits_a_tick(slots, shots),
                              extra_events(&w->settings, slots, shots));
    w->hits = hit_queue_create(hits_a_tick(slots, shots));
    w->acquisition = acquisition_create(slots);
    w->collision = collision_create(slots);
    w->clashes = clashes_create(shots);
    w->published = published_create();
    if (!effects_create(&w->effects, slots, &w->settings) || !objects_create(w) ||
        !zones_create(&w->zones, slots, &w->settings))
        return false;
    return w->seats && w->actors && w->slot_by_id && w->history && w->marks && w->aggro &&
           w->absentees && w->ledger && w->projectiles && w->bursts && w->npcs && w->minds &&
           w->output && w->hits && w->acquisition && w->collision && w->clashes && w->published;
}

static void take_navigation(world *w, const navigation *n) {
    w->navigation = n;
    for (uint32_t i = 0; n && i < w->settings.class_count; i++)
        w->meshes[i] = navigation_find(n, class_walker(&w->settings, i));
}

// Only the rows that are in use, since searches copy small worlds by the thousand, and so that the
// rest take up no memory.
static void copy_settings(settings *to, const settings *from) {
    memcpy(to, from, offsetof(settings, profiles));
    COPY_ROWS(to, from, profiles, from->profile_count);
    COPY_ROWS(to, from, weapons, from->weapon_count);
    COPY_ROWS(to, from, classes, from->class_count);
    COPY_ROWS(to, from, npcs, from->npc_count);
    to->effect_count = from->effect_count;
    to->object_count = from->object_count;
    COPY_ROWS(to, from, effects, from->effect_count);
    COPY_ROWS(to, from, objects, from->object_count);
}

world *world_create(const world_plan *plan, lockon_error *error) {
    const settings *s = plan->settings;
    uint32_t slot_count = slots_needed(plan);
    if (!world_check_plan(plan, error)) return NULL;

    world *w = calloc(1, sizeof *w);
    if (w) {
        copy_settings(&w->settings, s);
        w->map = plan->map;
        take_navigation(w, plan->navigation);
        w->tick = plan->first_tick;
        w->tick_s = 1.0f / (float)s->tick_rate;
        w->random = (rng){plan->seed};
        w->player_capacity = plan->player_capacity;
        w->fill_capacity = settings_fill(s);
        w->slot_capacity = slot_count ? slot_count : 1;
        w->id_mask = power_of_two_from(2 * w->slot_capacity) - 1;
        match_create(w, plan);
        w->last_actor_id = plan->last_ids.actor_id;
        if (create_parts(w, plan)) return w;
    }
    world_destroy(w);
    error_set(error, "out of memory for a world of %u actors", slot_count);
    return NULL;
}

void world_destroy(world *w) {
    if (!w) return;
    free(w->seats);
    free(w->actors);
    free(w->slot_by_id);
    free(w->history);
    free(w->marks);
    free(w->aggro);
    free(w->absentees);
    ledger_destroy(w->ledger);
    projectiles_destroy(w->projectiles);
    free(w->bursts);
    free(w->effects);
    objects_destroy(w->objects);
    zones_destroy(w->zones);
    free(w->npcs);
    free(w->published);
    minds_destroy(w->minds);
    output_destroy(w->output);
    free(w->hits);
    acquisition_destroy(w->acquisition);
    collision_destroy(w->collision);
    clashes_destroy(w->clashes);
    free(w);
}

static void copy_slots(world *to, const world *from) {
    uint32_t count = to->slot_count > from->slot_count ? to->slot_count : from->slot_count;
    COPY_ROWS(to, from, seats, count);
    COPY_ROWS(to, from, actors, count);
    COPY_ROWS(to, from, slot_by_id, (size_t)from->id_mask + 1);
    to->slot_count = from->slot_count;
    to->last_actor_id = from->last_actor_id;
}

void world_copy(world *to, const world *from) {
    if (to == from) return;
    assert(to->slot_capacity == from->slot_capacity);
    assert(to->projectiles->capacity == from->projectiles->capacity);
    to->tick = from->tick;
    to->clock = from->clock;
    to->random = from->random;
    copy_settings(&to->settings, &from->settings);
    copy_slots(to, from);
    match_copy(&to->match, &from->match);
    history_copy(to, from);
    marks_copy(to, from);
    aggro_copy(to, from);
    absentees_copy(to->absentees, from->absentees);
    published_copy(to->published, from->published);
    ledger_copy(to->ledger, from->ledger);
    projectiles_copy(to->projectiles, from->projectiles);
    bursts_copy(to->bursts, from->bursts);
    effects_copy(to, from);
    objects_copy(to->objects, from->objects);
    zones_copy(to, from);
    npcs_copy(to->npcs, from->npcs);
    minds_copy(to, from);
    output_clear_events(to->output);
    publish_stage(to);
}

void world_reseed(world *w, uint64_t seed) {
    w->random = (rng){seed};
}

// Replays hold these hashes, so their order is part of SIMULATION_VERSION.
uint64_t world_hash(const world *w) {
    const actor *end = w->actors + w->slot_count;
    uint64_t h = HASH_INTEGERS(HASH_START, w->tick, w->clock, w->last_actor_id);
    h = match_hash(hash_u64(h, w->random.state), &w->match);
    for (const actor *a = w->actors; a < end; a++) {
        h = seat_hash(h, &w->seats[a - w->actors]);
        if (!a->pub.id) continue;
        h = actor_hash(h, a);
        h = lock_hash(h, a);
        h = claim_hash(h, a);
        h = lock_hash_rivals(h, a);
        h = marks_hash(h, w, a);
        h = aggro_hash(h, w, a);
        h = hash_u64(h, a->history_hash);
        h = effects_hash(h, w, a);
    }
    h = absentees_hash(h, w->absentees);
    for (const actor *a = w->actors; a < end; a++) {
        if (a->pub.id) h = fighter_hash(h, w, a);
    }
    h = projectiles_hash(h, w);
    h = bursts_hash(h, w);
    h = published_hash(h, w->published);
    h = objects_hash(h, w->objects);
    h = zones_hash(h, w);
    return hash_mix(minds_hash(npcs_hash(h, w->npcs), w));
}

// Actors and clients hold indices into these lists.
#define SAME_NAMES(now, next, array, count) \
    ((now)->count == (next)->count && \
     same_names((const char *)(now)->array, (const char *)(next)->array, sizeof *(now)->array, \
                (now)->count))

// Every named entry starts with its name.
static bool same_names(const char *now, const char *next, size_t stride, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(now + i * stride, next + i * stride) != 0) return false;
    }
    return true;
}

_Static_assert(offsetof(team_settings, name) == 0 && offsetof(targeting_profile, name) == 0 &&
                   offsetof(weapon_settings, name) == 0 && offsetof(class_settings, name) == 0 &&
                   offsetof(npc_settings, name) == 0 && offsetof(lockon_effect, name) == 0 &&
                   offsetof(object_settings, name) == 0,
               "same_names reads the start of each entry");

static const char *fixed_setting_changed(const settings *now, const settings *next) {
    if (next->tick_rate != now->tick_rate) return "tickRate";
    if (next->match.mode != now->match.mode) return "match.mode";
    if (!SAME_NAMES(now, next, match.teams, match.team_count)) return "match.teams";
    if (!SAME_NAMES(now, next, profiles, profile_count)) return "the list of targeting profiles";
    if (!SAME_NAMES(now, next, weapons, weapon_count)) return "the list of weapons";
    if (!SAME_NAMES(now, next, classes, class_count)) return "the list of classes";
    if (!SAME_NAMES(now, next, npcs, npc_count)) return "the list of enemies";
    if (!SAME_NAMES(now, next, effects, effect_count)) return "the list of effects";
    if (!SAME_NAMES(now, next, objects, object_count)) return "the list of objects";
    if (settings_name_barriers(next) && !settings_name_barriers(now))
        return "whether there are barriers";
    if (now->object_count && next->rules.max_objects != now->rules.max_objects)
        return "rules.maxObjects";
    return NULL;
}

bool world_retune(world *w, const settings *next, lockon_error *error) {
    const char *fixed = fixed_setting_changed(&w->settings, next);
    if (fixed) return error_fail(error, "%s cannot change during a match", fixed);
    if (next->rules.max_rewind_ticks > (int32_t)history_depth_ticks(w)) {
        return error_fail(error, "rules.maxRewind cannot rise past %u ms during a match",
                          history_depth_ticks(w) * 1000 / next->tick_rate);
    }
    if (settings_fill(next) > w->fill_capacity)
        return error_fail(error, "match.fill cannot rise past %u during a match", w->fill_capacity);
    if (!npcs_same_roster(&w->settings, next))
        return error_fail(error, "the names, counts, classes and teams of enemies cannot change "
                                 "during a match");
    if (!ledger_retire(w, next))
        return error_fail(error,
                          "attacks under way already use %d earlier versions of weapons; try "
                          "again once they have landed",
                          MAX_RETIRED_WEAPONS);
    w->settings = *next;
    effects_retune(w);
    return true;
}

lockon_tick world_next_tick(const world *w) {
    return w->tick;
}

last_ids world_last_ids(const world *w) {
    return (last_ids){w->last_actor_id, w->projectiles->last_id};
}

const settings *world_settings(const world *w) {
    return &w->settings;
}

const map *world_map(const world *w) {
    return w->map;
}

const lockon_actor *world_find_actor(const world *w, lockon_id actor_id) {
    const actor *a = actor_find(w, actor_id);
    return a ? &a->pub : NULL;
}

const lockon_player *world_find_player(const world *w, lockon_id player_id) {
    int slot = seat_find(w, player_id, 0);
    return slot < 0 ? NULL : &w->seats[slot].pub;
}

const movement_state *world_movement(const world *w, lockon_id actor_id) {
    const actor *a = actor_find(w, actor_id);
    return a ? &a->movement : NULL;
}
