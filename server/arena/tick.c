#include "tick.h"

#include <assert.h>

#include "replay/recorder.h"
#include "tally.h"

// A drain waits for a booking and for play that has begun, but not for a lobby, nor for the seats
// of those who walked away.
static void wind_down(arena *a) {
    if (a->match.booked) return;
    if (!a->match.started) {
        match_close(a, LOCKON_ENDED_SHUTDOWN);
        return;
    }
    for (seat *s = a->seating.seats; s < a->seating.seats + a->seating.size; s++) {
        if (s->yields) seat_free(&a->seating, s);
    }
}

// Everything that changes the world does so by a command from here, so that a replay has it all.
static size_t gather_commands(arena *a, command *out) {
    room_prefetch(a->room);
    size_t count = a->referee.script ? script_take_orders(a->referee.script, out) : 0;
    count += seats_command(&a->seating, out + count);
    count += match_command_world(a, out + count);
    assert(count <= arena_command_capacity(a));
    return count;
}

// Everything that follows the world reads the step's events here.
static void hand_out_events(arena *a, const command *commands, size_t count, int64_t now_us) {
    const world *w = a->match.world;
    room_publish(a->room, w, now_us);
    feed_tick(a->feed, w, a->host->tick);
    recording_tick(a->match.recording, w, commands, count);
    tally_events(&a->seating);
    seats_follow_world(&a->seating);
    if (a->referee.script) script_follow(a->referee.script);
}

size_t arena_command_capacity(const arena *a) {
    return (size_t)COMMANDS_A_SEAT * a->seating.size + TURNOUT_COMMANDS + MAX_ORDERS;
}

void arena_tick(arena *a, command *commands, int64_t now_us) {
    const match_state *m = &a->match;
    bool in_use = a->seating.used > 0 || m->id[0];
    if (in_use && a->host->draining) wind_down(a);
    if (in_use && !m->world && seats_count(&a->seating, SEAT_TAKEN) > 0) match_begin_world(a);
    if (m->world) {
        size_t count = gather_commands(a, commands);
        world_step(m->world, commands, count);
        hand_out_events(a, commands, count, now_us);
    } else {
        feed_tick(a->feed, NULL, a->host->tick);
    }
    if (a->airtime.count > 0) airtime_expire(&a->airtime, feed_shown(a->feed));
    if (m->id[0]) match_advance(a);
}
