// One arena's tick: sessions in, the world stepped, and its news out to all who want it.
#include <stdlib.h>

#include "base/text.h"
#include "state.h"

enum { PROJECTILES_A_SEAT = 32, LEAST_PROJECTILES = 512 };
_Static_assert(PROJECTILES_A_SEAT *MAX_PLAYERS <= MAX_PROJECTILES, "every size must be playable");

bool arena_init(arena *a, const arena_plan *plan, feed_plan feed_base) {
    text_copy(a->name, sizeof a->name, plan->name ? plan->name : "");
    a->size = plan->size;
    a->booked_only = plan->booked_only;
    a->last_ids = plan->last_ids;
    a->projectile_capacity = plan->projectile_capacity;
    if (a->projectile_capacity == 0) {
        uint32_t by_size = PROJECTILES_A_SEAT * a->size;
        a->projectile_capacity = by_size > LEAST_PROJECTILES ? by_size : LEAST_PROJECTILES;
    }
    rotation_assign(&a->rotation, &plan->rotation);
    feed_base.tick_rate = a->host->tick_rate;
    feed_base.inspect = plan->inspect;
    a->feed = feed_create(&feed_base);
    a->room = room_create(&(room_plan){.hub = &a->host->hub,
                                       .arena = a->number,
                                       .player_capacity = a->size,
                                       .tick_rate = a->host->tick_rate});
    a->seats = calloc(a->size, sizeof *a->seats);
    setup *first = a->rotation.setups[0];
    return a->feed && a->room && a->seats && arena_set_setup(a, first, first);
}

void arena_free(arena *a) {
    match_free(&a->match);
    if (a->room) room_destroy(a->room);
    if (a->feed) feed_destroy(a->feed);
    free(a->seats);
    setup_release(a->terrain);
    setup_release(a->tuning);
    rotation_clear(&a->rotation);
}

bool arena_set_setup(arena *a, setup *terrain, setup *tuning) {
    const served_map *served = terrain->served;
    // Even for the same setups, since a welcome has some of the network's settings too.
    if (!room_set_setup(a->room, &tuning->settings, served->map, &served->package)) return false;
    scene shown = {a->number, a->name, &tuning->settings, &served->sketch};
    if (!a->terrain || a->terrain->served != served) {
        feed_set_scene(a->feed, &shown);
    } else if (a->tuning != tuning) {
        feed_retune(a->feed, &shown);
    }
    setup_retain(terrain);
    setup_retain(tuning);
    setup_release(a->terrain);
    setup_release(a->tuning);
    a->terrain = terrain;
    a->tuning = tuning;
    return true;
}

uint32_t arena_seat_limit(const arena *a) {
    uint32_t limit = settings_seat_limit(&a->tuning->settings);
    return limit < a->size ? limit : a->size;
}

void arena_dismiss_players(arena *a, close_reason reason, const char *cause) {
    for (seat *s = a->seats; a->used_seats > 0 && s < a->seats + a->size; s++) {
        if (s->guest) guest_dismiss(s->guest, reason, cause);
    }
}

// A drain waits for a booking and for play that has begun, but not for a lobby, nor for the seats
// of those who walked away.
static void wind_down(arena *a) {
    if (a->match.booked) return;
    if (!a->match.started) {
        match_close(a, ENDING_SHUTDOWN);
        return;
    }
    for (seat *s = a->seats; s < a->seats + a->size; s++) {
        if (s->yields) seat_free(a, s);
    }
}

static void step(arena *a, int64_t now_us) {
    world *w = a->match.world;
    command *commands = a->host->commands;
    room_prefetch(a->room);
    size_t count = seats_command(a, commands);
    count += match_command_world(a, commands + count);
    world_step(w, commands, count);
    room_publish(a->room, w, now_us);
    feed_tick(a->feed, w, a->host->tick);
    recording_tick(a->match.recording, w, commands, count);
    tally_events(a);
    seats_follow_world(a);
}

void arena_tick(arena *a, int64_t now_us) {
    const match_state *m = &a->match;
    bool in_use = a->used_seats > 0 || m->id[0];
    if (in_use && a->host->draining) wind_down(a);
    if (in_use && !m->world && seats_count(a, SEAT_TAKEN) > 0) match_begin_world(a);
    if (m->world) {
        step(a, now_us);
    } else {
        feed_tick(a->feed, NULL, a->host->tick);
    }
    if (m->id[0]) match_advance(a);
}
