#include "turnout.h"

bool turnout_is_overdue(const arena *a) {
    const match_state *m = &a->match;
    return m->booked && !m->start_sent && !m->started && a->host->tick >= m->no_show_tick;
}

static bool all_are_ready(const arena *a) {
    if (!a->tuning->settings.match.ready_check) return true;
    for (const seat *s = a->seats; s < a->seats + a->size; s++) {
        if (s->rostered && !seat_stats(a, s).player.ready) return false;
    }
    return true;
}

static bool should_start(const arena *a) {
    const match_state *m = &a->match;
    // Without a roster the world begins its own warm-up, and would go back to waiting for ever
    // if that lost a player.
    if (m->start_sent) return world_match(m->world)->phase == LOCKON_MATCH_WAITING;
    if (m->started) return false;
    uint32_t present = seats_count(a, SEAT_TAKEN);
    if (m->has_roster && present == a->used_seats && all_are_ready(a)) return true;
    return m->start_short && present > 0 && turnout_is_overdue(a);
}

// Those on the roster who are not in the world, and could play against the one team that is.
typedef struct absentees {
    uint32_t count, banned;
} absentees;

static absentees count_absent_rivals(const arena *a, uint32_t team) {
    absentees found = {0};
    for (const seat *s = a->seats; s < a->seats + a->size; s++) {
        bool is_ally = team != LOCKON_NO_TEAM && s->stats.player.team == team;
        if (!s->rostered || s->world_id || is_ally) continue;
        found.count++;
        found.banned += !s->guest && s->stats.departure == CLOSE_BANNED;
    }
    return found;
}

static bool play_is_due(const arena *a, bool starting) {
    const lockon_match *now = world_match(a->match.world);
    if (now->phase == LOCKON_MATCH_WAITING)
        return starting && a->tuning->settings.match.warmup_ticks == 0;
    return now->phase != LOCKON_MATCH_WARMUP || now->ticks_left == 0;
}

// One who never came has until the no-show timeout, and then until the warm-up is over.
static bool rivals_are_gone_for_good(const arena *a, uint32_t team, bool starting) {
    const match_state *m = &a->match;
    if (m->opposed) return true;
    bool too_late = a->host->tick >= m->no_show_tick && play_is_due(a, starting);
    if (!m->has_roster) return too_late && a->used_seats < world_players_needed(m->world);
    absentees rivals = count_absent_rivals(a, team);
    return rivals.count > 0 && (too_late || rivals.banned == rivals.count);
}

static bool should_forfeit(arena *a, bool starting) {
    match_state *m = &a->match;
    lockon_match_phase phase = world_match(m->world)->phase;
    if (phase == LOCKON_MATCH_PAUSED || phase == LOCKON_MATCH_ENDED) return false;
    if (!settings_is_pvp(&a->tuning->settings)) return false;
    uint32_t team, sides = world_count_sides(m->world, &team);
    m->opposed |= sides > 1 && (m->start_sent || m->started || starting);
    return sides == 1 && rivals_are_gone_for_good(a, team, starting);
}

// The world ignores a forfeit if this tick brings a rival, or if the winner is not connected.
size_t turnout_command(arena *a, command *out) {
    if (!a->match.booked) return 0;
    command *end = out;
    bool starting = should_start(a);
    if (should_forfeit(a, starting)) *end++ = (command){COMMAND_MATCH, .match = MATCH_FORFEIT};
    if (starting) *end++ = (command){COMMAND_MATCH, .match = MATCH_START};
    a->match.start_sent |= starting;
    return (size_t)(end - out);
}
