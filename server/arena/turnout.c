#include "turnout.h"

bool turnout_is_overdue(const turnout *booking, lockon_tick tick, bool started) {
    return !booking->start_sent && !started && tick >= booking->no_show_tick;
}

static bool all_are_ready(const seating *t) {
    if (!t->rules->match.ready_check) return true;
    for (const seat *s = t->seats; s < t->seats + t->size; s++) {
        if (s->rostered && !seat_stats(t, s).player.ready) return false;
    }
    return true;
}

static bool should_start(const turnout *booking, const seating *t, bool started) {
    // Without a roster the world begins its own warm-up, and would go back to waiting for ever
    // if that lost a player.
    if (booking->start_sent) return world_match(t->world)->phase == LOCKON_MATCH_WAITING;
    if (started) return false;
    uint32_t present = seats_count(t, SEAT_TAKEN);
    if (booking->has_roster && present == t->used && all_are_ready(t)) return true;
    return booking->start_short && present > 0 &&
           turnout_is_overdue(booking, t->host->tick, started);
}

// Those on the roster who are not in the world, and could play against the one team that is.
typedef struct absentees {
    uint32_t count, banned;
} absentees;

static absentees count_absent_rivals(const seating *t, uint32_t team) {
    absentees found = {0};
    for (const seat *s = t->seats; s < t->seats + t->size; s++) {
        bool is_ally = team != LOCKON_NO_TEAM && s->stats.player.team == team;
        if (!s->rostered || s->world_id || is_ally) continue;
        found.count++;
        found.banned += !s->guest && s->stats.departure == CLOSE_BANNED;
    }
    return found;
}

static bool play_is_due(const seating *t, bool starting) {
    const lockon_match *now = world_match(t->world);
    if (now->phase == LOCKON_MATCH_WAITING) return starting && t->rules->match.warmup_ticks == 0;
    return now->phase != LOCKON_MATCH_WARMUP || now->ticks_left == 0;
}

// One who never came has until the no-show timeout, and then until the warm-up is over.
static bool rivals_are_gone_for_good(const turnout *booking, const seating *t, uint32_t team,
                                     bool starting) {
    if (booking->opposed) return true;
    bool too_late = t->host->tick >= booking->no_show_tick && play_is_due(t, starting);
    if (!booking->has_roster) return too_late && t->used < world_players_needed(t->world);
    absentees rivals = count_absent_rivals(t, team);
    return rivals.count > 0 && (too_late || rivals.banned == rivals.count);
}

static bool should_forfeit(turnout *booking, const seating *t, bool started, bool starting) {
    lockon_match_phase phase = world_match(t->world)->phase;
    if (phase == LOCKON_MATCH_PAUSED || phase == LOCKON_MATCH_ENDED) return false;
    if (!settings_is_pvp(t->rules)) return false;
    uint32_t team, sides = world_count_sides(t->world, &team);
    booking->opposed |= sides > 1 && (booking->start_sent || started || starting);
    return sides == 1 && rivals_are_gone_for_good(booking, t, team, starting);
}

// The world ignores a forfeit if this tick brings a rival, or if the winner is not connected.
size_t turnout_command(turnout *booking, const seating *t, bool started, command *out) {
    command *end = out;
    bool starting = should_start(booking, t, started);
    if (should_forfeit(booking, t, started, starting))
        *end++ = (command){COMMAND_MATCH, .match = MATCH_FORFEIT};
    if (starting) *end++ = (command){COMMAND_MATCH, .match = MATCH_START};
    booking->start_sent |= starting;
    return (size_t)(end - out);
}
