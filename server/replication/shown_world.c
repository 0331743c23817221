#include "shown_world.h"

#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"
#include "sim/settings.h"
#include "sim/veil.h"

enum { FAR_PROJECTILES_PER_S = 20 };

// How many of `per_s` make one of `wanted_per_s`.
static uint32_t period_of(uint32_t per_s, uint32_t wanted_per_s) {
    uint32_t period = wanted_per_s ? (per_s + wanted_per_s / 2) / wanted_per_s : 1;
    return period ? period : 1;
}

uint32_t snapshot_period(const snapshot_clock *clock, uint32_t per_s) {
    return period_of(clock->tick_rate / clock->snapshot_ticks, per_s);
}

void shown_world_init(shown_world *shown, uint32_t tick_rate, uint32_t snapshot_rate) {
    uint32_t snapshot_ticks = period_of(tick_rate, snapshot_rate);
    compact_prepare_writing();
    *shown = (shown_world){
        .clock = {.tick_rate = tick_rate, .snapshot_ticks = snapshot_ticks, .number = -1},
        .far_period = period_of(tick_rate / snapshot_ticks, FAR_PROJECTILES_PER_S),
        .tables[SHOWN_ACTORS] = {.table = TABLE_ACTORS, .detail_bytes = sizeof(shown_actor)},
        .tables[SHOWN_PROJECTILES] = {.table = TABLE_PROJECTILES,
                                      .detail_bytes = sizeof(shown_projectile)},
        .tables[SHOWN_OBJECTS] = {.table = TABLE_OBJECTS, .detail_bytes = sizeof(shown_object)},
        .store = {.tick_rate = tick_rate, .snapshot_ticks = snapshot_ticks},
    };
}

void shown_world_free(shown_world *shown) {
    for (shown_kind kind = 0; kind < SHOWN_KINDS; kind++) entities_free(&shown->tables[kind]);
    free(shown->store.bytes);
}

static void show_actor(shown_world *shown, const world *w, uint32_t slot,
                       const lockon_actor *actor) {
    entity_table *t = &shown->tables[SHOWN_ACTORS];
    shown_actor *it = &shown_actors(shown)[slot];
    bool cloaked = actor->flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED);
    bool moved = !entities_continues(t, slot) || it->teleports != actor->teleports ||
                 (it->cloaked && !cloaked);
    *it = (shown_actor){actor, actor->player_id, actor->team, actor->teleports, 0, cloaked, moved};
    int32_t row[ACTOR_FIELDS], veiled_row[ACTOR_FIELDS];
    actor_quantise(actor, row);
    lockon_actor overt = *actor;
    world_veil_actor(w, &overt);
    bool veiled = actor_conceal(&overt, actor);
    if (veiled) actor_quantise(&overt, veiled_row);
    entities_commit(t, slot, row, veiled ? veiled_row : NULL);
}

static void show_projectile(shown_world *shown, const world *w, size_t index, uint32_t slot,
                            const lockon_projectile *projectile) {
    entity_table *t = &shown->tables[SHOWN_PROJECTILES];
    shown_projectiles(shown)[slot] = (shown_projectile){
        .flying = true,
        .launched = !entities_continues(t, slot),
        .owner_slot = shown_slot(shown, SHOWN_ACTORS, projectile->actor_id),
        .target_slot = shown_slot(shown, SHOWN_ACTORS, projectile->target_id),
        .has_target = projectile->target_id != 0,
        .decoy_slot = shown_slot(shown, SHOWN_OBJECTS, projectile->decoy_id),
        .has_decoy = projectile->decoy_id != 0,
        .position = projectile->position,
        .velocity = projectile->velocity,
    };
    int32_t row[PROJECTILE_FIELDS], veiled_row[PROJECTILE_FIELDS];
    projectile_quantise(projectile, row);
    lockon_projectile overt = *projectile;
    world_veil_projectile(w, index, &overt);
    bool veiled = projectile_conceal(&overt, projectile);
    int32_t target_slot = shown_projectiles(shown)[slot].target_slot;
    if (overt.target_id && target_slot != NO_SLOT)
        shown_actors(shown)[target_slot].incoming +=
            world_settings(w)->weapons[projectile->weapon].damage >= 0;
    if (veiled) projectile_quantise(&overt, veiled_row);
    entities_commit(t, slot, row, veiled ? veiled_row : NULL);
}

static int32_t place(entity_table *t, lockon_id id, session_counters *counters) {
    int32_t slot = entities_place(t, id);
    if (slot == NO_SLOT) counters->dropped[DROP_NO_SLOT]++;
    return slot;
}

static void gather_actors(shown_world *shown, const world *w, session_counters *counters) {
    entity_table *t = &shown->tables[SHOWN_ACTORS];
    for (uint32_t slot = 0; slot < t->count; slot++) shown_actors(shown)[slot].actor = NULL;
    size_t count;
    const lockon_actor *actors = world_actors(w, &count);
    for (size_t i = 0; i < count; i++) {
        int32_t slot = place(t, actors[i].id, counters);
        if (slot != NO_SLOT) show_actor(shown, w, (uint32_t)slot, &actors[i]);
    }
}

static void gather_projectiles(shown_world *shown, const world *w, session_counters *counters) {
    entity_table *t = &shown->tables[SHOWN_PROJECTILES];
    for (uint32_t slot = 0; slot < t->count; slot++) shown_projectiles(shown)[slot].flying = false;
    for (size_t i = 0, count = world_projectile_count(w); i < count; i++) {
        lockon_projectile projectile = world_projectile(w, i);
        int32_t slot = place(t, projectile.id, counters);
        if (slot != NO_SLOT) show_projectile(shown, w, i, (uint32_t)slot, &projectile);
    }
}

static void gather_objects(shown_world *shown, const world *w, session_counters *counters) {
    entity_table *t = &shown->tables[SHOWN_OBJECTS];
    for (uint32_t slot = 0; slot < t->count; slot++) shown_objects(shown)[slot].object = NULL;
    for (size_t i = 0, count = world_object_count(w); i < count; i++) {
        const lockon_object *object = world_object(w, i);
        int32_t placed = place(t, object->id, counters);
        if (placed == NO_SLOT) continue;
        uint32_t slot = (uint32_t)placed;
        shown_objects(shown)[slot] =
            (shown_object){object, !entities_continues(t, slot), world_object_betrays_target(w, i)};
        int32_t row[OBJECT_FIELDS];
        object_quantise(object, snapshot_tick(&shown->clock), row);
        entities_commit(t, slot, row, NULL);
    }
    shown->clouds = world_clouds(w, &shown->cloud_count);
    shown->map = world_map(w);
}

bool shown_world_advance(shown_world *shown, const world *w, int64_t now_us,
                         session_counters *counters) {
    snapshot_clock *clock = &shown->clock;
    lockon_tick tick = world_next_tick(w) - 1;
    if (tick % clock->snapshot_ticks || tick / clock->snapshot_ticks <= clock->number) return false;
    clock->number = tick / clock->snapshot_ticks;
    clock->sent_us = now_us;
    store_begin(&shown->store, tick);

    const char *match_id = world_match(w)->id;
    bool new_match = strcmp(match_id, shown->match_id) != 0;
    if (new_match) memcpy(shown->match_id, match_id, sizeof shown->match_id);
    for (entity_table *t = shown->tables; t < shown->tables + SHOWN_KINDS; t++) {
        prefetch(t->details, (size_t)t->count * t->detail_bytes);
        if (new_match) entities_forget_ids(t);
        entities_begin(t, clock->number);
    }
    gather_actors(shown, w, counters);
    gather_objects(shown, w, counters);
    gather_projectiles(shown, w, counters);
    return true;
}
