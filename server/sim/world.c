// A world's life, and its tick.
#include <stdlib.h>

#include "base/error.h"
#include "base/prefetch.h"
#include "projectiles/pool.h"
#include "stages.h"
#include "targeting/acquire.h"

static uint32_t power_of_two_from(uint32_t least) {
    uint32_t size = 1;
    while (size < least) size *= 2;
    return size;
}

bool world_check_plan(const world_plan *plan, lockon_error *error) {
    uint32_t slot_count = plan->player_capacity + npcs_seats_needed(plan->settings);
    if (plan->player_capacity > MAX_ACTORS || slot_count > MAX_ACTORS) {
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

static bool allocate_parts(world *w, const world_plan *plan) {
    w->seats = calloc(w->slot_capacity, sizeof *w->seats);
    w->actors = calloc(w->slot_capacity, sizeof *w->actors);
    w->slot_by_id = calloc(w->id_mask + 1, sizeof *w->slot_by_id);
    w->history = calloc((size_t)w->slot_capacity * (w->history_mask + 1), sizeof *w->history);
    w->output = output_create(w->slot_capacity, plan->projectile_capacity);
    w->acquisition = acquisition_create(w->slot_capacity);
    return w->seats && w->actors && w->slot_by_id && w->history && w->output && w->acquisition &&
           combat_create(w, plan->projectile_capacity, plan->last_ids.projectile_id);
}

world *world_create(const world_plan *plan, lockon_error *error) {
    const settings *s = plan->settings;
    uint32_t slot_count = plan->player_capacity + npcs_seats_needed(s);
    if (!world_check_plan(plan, error)) return NULL;

    world *w = malloc(sizeof *w);
    if (w) {
        memset(w, 0, offsetof(world, settings));
        w->settings = *s;
        w->map = plan->map;
        w->tick = plan->first_tick;
        w->tick_s = 1.0f / (float)s->tick_rate;
        w->random = (rng){plan->seed};
        w->player_capacity = plan->player_capacity;
        w->slot_capacity = slot_count ? slot_count : 1;
        w->id_mask = power_of_two_from(2 * w->slot_capacity) - 1;
        // Half a second at least, so that a reload has room to raise maxRewind.
        int32_t rewind_ticks = (int32_t)s->tick_rate / 2;
        if (rewind_ticks < s->rules.max_rewind_ticks) rewind_ticks = s->rules.max_rewind_ticks;
        w->history_mask = power_of_two_from((uint32_t)rewind_ticks + 1) - 1;
        match_create(w, plan);
        w->last_actor_id = plan->last_ids.actor_id;
        if (allocate_parts(w, plan)) return w;
    }
    world_destroy(w);
    error_set(error, "out of memory for a world of %u actors", slot_count);
    return NULL;
}

void world_destroy(world *w) {
    if (!w) return;
    combat_destroy(w);
    acquisition_destroy(w->acquisition);
    output_destroy(w->output);
    free(w->history);
    free(w->slot_by_id);
    free(w->actors);
    free(w->seats);
    free(w);
}

static void play_stages(world *w) {
    seats_stage(w);
    npcs_think(w);
    actors_move_stage(w);
    locks_stage(w);
    facing_stage(w);
    attacks_stage(w);
    projectiles_stage(w);
    damage_stage(w);
    actors_settle_stage(w);
    w->clock++;
}

// What every tick touches of every slot.
static void prefetch_slots(const world *w) {
    prefetch(w->seats, w->slot_count * sizeof *w->seats);
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        prefetch(a, offsetof(actor, aggro));
        prefetch(&a->fighter, offsetof(fighter, weapons[MAX_LOADOUT / 2]));
    }
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) history_prefetch(w, a);
    prefetch(w->output->actors, w->slot_count * sizeof *w->output->actors);
    prefetch(w->output->players, w->slot_count * sizeof *w->output->players);
}

void world_step(world *w, const command *commands, size_t count) {
    prefetch_slots(w);
    output_clear_events(w->output);
    commands_stage(w, commands, count);
    match_begin_tick(w);
    if (match_is_paused(w)) {
        locks_stage(w);
    } else {
        play_stages(w);
    }
    match_end_tick(w);
    history_record(w);
    output_publish(w);
    w->tick++;
}

lockon_tick world_next_tick(const world *w) {
    return w->tick;
}

last_ids world_last_ids(const world *w) {
    return (last_ids){w->last_actor_id, w->combat.projectiles->last_id};
}

const settings *world_settings(const world *w) {
    return &w->settings;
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
