#include "match/match.h"

#include <assert.h>

#include "base/text.h"
#include "match/absentees.h"
#include "match/spawn.h"
#include "match/standings.h"
#include "objects/objects.h"
#include "projectiles/pool.h"
#include "projectiles/splash.h"
#include "targeting/lock.h"
#include "weapons/attack.h"
#include "world/effects.h"
#include "world/output.h"

static void enter_phase(world *w, lockon_match_phase phase, lockon_tick ticks) {
    w->match.pub.phase = phase;
    w->match.pub.ticks_left = ticks;
    w->match.changed = true;
}

void match_create(world *w, const world_plan *plan) {
    match_state *m = &w->match;
    text_copy(m->pub.id, sizeof m->pub.id, plan->match_id ? plan->match_id : "");
    m->booked = plan->wait_for_start;
    m->team_count = settings_mode(&w->settings)->has_teams ? w->settings.match.team_count : 0;
    for (uint32_t i = 0; i < m->team_count; i++) {
        m->teams[i].id = i + 1;
        memcpy(m->teams[i].name, w->settings.match.teams[i].name, LOCKON_NAME_BYTES);
    }
    enter_phase(w, LOCKON_MATCH_WAITING, NEVER_TICKS);
}

void match_copy(match_state *to, const match_state *from) {
    memcpy(to, from, offsetof(match_state, teams));
    COPY_ROWS(to, from, teams, from->team_count);
}

uint64_t match_hash(uint64_t h, const match_state *m) {
    h = HASH_INTEGERS(h, m->pub.phase, m->pub.round, m->pub.ticks_left, m->pub.end,
                      m->pub.winner_team, m->pub.winner_player_id, m->paused_phase, m->booked,
                      m->started, m->attended, m->contested, m->fought, m->changed,
                      m->fillers_seated, m->waited_ticks);
    if (m->called) h = HASH_INTEGERS(h, m->called_team, m->called_player_id);
    for (uint32_t i = 0; i < m->team_count; i++) {
        h = HASH_INTEGERS(h, m->teams[i].score, m->teams[i].rounds_won);
    }
    return h;
}

lockon_match_phase world_phase_in_progress(const world *w) {
    return match_is_paused(w) ? w->match.paused_phase : w->match.pub.phase;
}

static bool is_practice(const world *w) {
    return settings_mode(&w->settings)->practice;
}

static bool eliminates(const world *w) {
    return w->settings.match.elimination && !is_practice(w);
}

bool match_admits_spawn(const world *w) {
    lockon_match_phase phase = world_phase_in_progress(w);
    if (!eliminates(w) || phase == LOCKON_MATCH_WAITING || phase == LOCKON_MATCH_WARMUP)
        return true;
    return phase == LOCKON_MATCH_PLAYING && !w->match.fought;
}

// Whoever spawned in this very tick has nothing to give up, and keeps what the host set on it.
static bool needs_new_life(const world *w, uint32_t slot) {
    const actor *a = &w->actors[slot];
    const seat *s = &w->seats[slot];
    return s->pub.present && !seat_is_enemy(s) && !(a->alive && a->born_tick == w->tick);
}

static void start_round(world *w, uint32_t round) {
    match_state *m = &w->match;
    m->pub.round = round;
    m->pub.end = LOCKON_ENDED_NOT;
    m->pub.winner_team = m->pub.winner_player_id = 0;
    m->fought = false;
    m->round_began = true;
    m->rounds_begun++;
    m->called = false;
    m->waited_ticks = 0;
    enter_phase(w, LOCKON_MATCH_PLAYING,
                is_practice(w) ? NEVER_TICKS : w->settings.match.time_limit_ticks);
    for (uint32_t i = 0; i < m->team_count; i++) m->teams[i].score = 0;

    // Every lock ends while its target is still there, so that the reason is the new round.
    for (uint32_t slot = 0; slot < w->slot_count; slot++) lock_retire(w, &w->actors[slot]);
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        fighter_retire(w, a);
        effects_retire(w, a);
    }
    bursts_clear(w);
    projectiles_clear(w);
    assert(!w->projectiles->reserved);
    objects_start_round(w);
    absentees_clear(w->absentees);
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        seat *s = &w->seats[slot];
        s->pub.score = 0;
        s->kills_before_round = s->pub.kills;
        s->deaths_before_round = s->pub.deaths;
        if (needs_new_life(w, slot)) seat_spawn(w, slot, NULL);
        spawn_clear_of_barriers(w, &w->actors[slot]);
        if (s->pub.id && !s->pub.present) s->respawn_ticks = 0;
    }
}

static void declare(world *w, lockon_match_end end, side winner) {
    w->match.pub.end = end;
    w->match.pub.winner_team = winner.team;
    w->match.pub.winner_player_id = winner.player_id;
}

static void end_match(world *w, lockon_match_end end, side winner) {
    declare(w, end, winner);
    enter_phase(w, LOCKON_MATCH_ENDED, w->settings.match.results_ticks);
}

static void end_round(world *w, lockon_match_end end, side winner) {
    uint32_t rounds = w->settings.match.rounds;
    uint32_t won = standings_award_round(w, winner);
    if (won > rounds / 2 || w->match.pub.round >= rounds) {
        standing leader = standings_leader(w, BY_ROUNDS);
        end_match(w, end, leader.rounds_won ? leader.side : (side){0});
        return;
    }
    declare(w, end, winner);
    enter_phase(w, LOCKON_MATCH_ROUND_OVER, w->settings.match.round_over_ticks);
}

static void restart_round(world *w) {
    for (seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        s->pub.kills = s->kills_before_round;
        s->pub.deaths = s->deaths_before_round;
    }
    bool paused = match_is_paused(w);
    start_round(w, w->match.pub.round);
    if (paused) w->match.pub.phase = LOCKON_MATCH_PAUSED;
}

static void award_forfeit(world *w) {
    side last;
    if (standings_sides(w, SIDES_SEATED, &last) == 1 && standings_is_present(w, last))
        end_match(w, LOCKON_ENDED_FORFEIT, last);
}

void match_control(world *w, match_command control) {
    match_state *m = &w->match;
    lockon_match_phase phase = world_phase_in_progress(w);
    if (phase == LOCKON_MATCH_ENDED) return;
    switch (control) {
    case MATCH_START:
        m->started = true;
        if (phase == LOCKON_MATCH_WARMUP) m->pub.ticks_left = 0;
        break;
    case MATCH_PAUSE:
        if (match_is_paused(w)) break;
        m->paused_phase = phase;
        enter_phase(w, LOCKON_MATCH_PAUSED, m->pub.ticks_left);
        break;
    case MATCH_RESUME:
        if (match_is_paused(w)) enter_phase(w, phase, m->pub.ticks_left);
        break;
    case MATCH_RESTART_ROUND:
        if (phase == LOCKON_MATCH_PLAYING) restart_round(w);
        break;
    case MATCH_END:
        end_match(w, LOCKON_ENDED_COMMAND, standings_leader(w, BY_ROUNDS_THEN_SCORE).side);
        break;
    case MATCH_FORFEIT: award_forfeit(w); break;
    case MATCH_FAULT: end_match(w, LOCKON_ENDED_SERVER_FAULT, (side){0}); break;
    }
}

void match_call_round(world *w, side winner) {
    match_state *m = &w->match;
    if (m->called || world_phase_in_progress(w) != LOCKON_MATCH_PLAYING) return;
    m->called = true;
    m->called_team = winner.team;
    m->called_player_id = winner.player_id;
}

uint32_t world_rounds_begun(const world *w) {
    return w->match.rounds_begun;
}

uint32_t world_players_needed(const world *w) {
    const mode_traits *mode = settings_mode(&w->settings);
    if (mode->seats) return settings_fill(&w->settings) == mode->seats ? 1 : mode->seats;
    return mode->practice ? 1 : w->settings.match.min_players;
}

static bool may_begin(const world *w) {
    if (w->match.started || w->match.booked) return w->match.started;
    uint32_t present = 0, ready = 0;
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        present += s->pub.present && !s->pub.npc;
        ready += s->pub.ready && !s->pub.npc;
    }
    return present >= world_players_needed(w) &&
           (!w->settings.match.ready_check || ready == present);
}

// What was won against a filler does not count against the person who takes its place.
static void restart_for_a_challenger(world *w) {
    match_state *m = &w->match;
    bool in_play = m->pub.phase == LOCKON_MATCH_PLAYING || m->pub.phase == LOCKON_MATCH_ROUND_OVER;
    if (!settings_mode(&w->settings)->seats || !m->fillers_seated || m->contested || !in_play)
        return;
    side only;
    if (standings_sides(w, SIDES_SEATED, &only) < 2) return;
    for (seat *s = w->seats; s < w->seats + w->slot_count; s++)
        s->pub.kills = s->pub.deaths = s->pub.rounds_won = 0;
    start_round(w, 1);
}

void match_begin_stage(world *w) {
    const lockon_match *m = &w->match.pub;
    restart_for_a_challenger(w);
    if (m->phase == LOCKON_MATCH_WAITING && may_begin(w)) {
        enter_phase(w, LOCKON_MATCH_WARMUP, w->settings.match.warmup_ticks);
    } else if (m->phase == LOCKON_MATCH_WARMUP && !may_begin(w)) {
        enter_phase(w, LOCKON_MATCH_WAITING, NEVER_TICKS);
    }
    bool between_rounds = m->phase == LOCKON_MATCH_WARMUP || m->phase == LOCKON_MATCH_ROUND_OVER;
    if (between_rounds && m->ticks_left == 0) start_round(w, m->round + 1);
}

void deaths_stage(world *w) {
    uint32_t count;
    const death *deaths = output_take_deaths(w, &count);
    for (const death *d = deaths; d < deaths + count; d++) {
        int slot = seat_find(w, d->victim_player_id, 0); // one who died by leaving may have none
        seat *victim = slot < 0 ? NULL : &w->seats[slot];
        if (victim && !seat_is_enemy(victim))
            victim->respawn_ticks = w->settings.match.respawn_ticks;
        if (world_phase_in_progress(w) != LOCKON_MATCH_PLAYING) continue;
        if (victim) victim->pub.deaths++;
        standings_score_kill(w, d);
        w->match.changed = true;
    }
}

// An arena that starts with its first player goes on when the others leave, unless it is a duel.
static void judge_turnout(world *w) {
    bool needs_rivals =
        w->match.booked || settings_mode(&w->settings)->seats || world_players_needed(w) >= 2;
    if (!settings_is_pvp(&w->settings) || !needs_rivals) return;
    side last;
    uint32_t sides = standings_sides(w, SIDES_SEATED, &last);
    w->match.contested |= sides > 1;
    if (!w->match.contested) return;
    if (sides == 0) end_match(w, LOCKON_ENDED_ABANDONED, last);
    if (sides == 1) award_forfeit(w);
}

// A server that has lost all its players may be the cause, so nothing is decided until one returns.
static bool is_deserted(const world *w) {
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        if (s->pub.present && !s->pub.npc) return false;
    }
    return w->match.attended;
}

// Fillers are rivals too, and they stand still while every person is away.
static bool waits_for_a_side(const world *w) {
    if (w->match.fillers_seated && is_deserted(w)) return true;
    side only;
    return w->match.contested && standings_sides(w, SIDES_PRESENT, &only) < 2;
}

// Whoever leads cannot be hit while away, so that time must not bring its win any nearer.
static void run_clock(world *w, bool waiting) {
    match_state *m = &w->match;
    if (m->pub.ticks_left > 0) {
        m->pub.ticks_left--;
        m->waited_ticks += waiting;
    }
    if (waiting || !m->waited_ticks || m->pub.phase != LOCKON_MATCH_PLAYING) return;
    m->pub.ticks_left += m->waited_ticks;
    m->waited_ticks = 0;
    m->changed = true;
}

static bool is_eliminated(world *w, side *winner) {
    if (!eliminates(w)) return false;
    uint32_t sides = standings_sides(w, SIDES_ALIVE, winner);
    w->match.fought |= sides > 1;
    return w->match.fought && sides < 2;
}

static void judge_round(world *w, bool waiting) {
    side winner;
    if (is_eliminated(w, &winner)) {
        end_round(w, LOCKON_ENDED_ELIMINATION, winner);
        return;
    }
    // A score only moves together with `changed`.
    bool timed_out = w->match.pub.ticks_left == 0 && !waiting;
    if (!w->match.changed && !timed_out) return;
    standing leader = standings_leader(w, BY_SCORE);
    int32_t limit = w->settings.match.score_limit;
    if (limit > 0 && leader.score >= limit) {
        end_round(w, LOCKON_ENDED_SCORE_LIMIT, leader.side);
    } else if (timed_out) {
        end_round(w, LOCKON_ENDED_TIME_LIMIT, leader.side);
    }
}

void match_end_stage(world *w) {
    match_state *m = &w->match;
    bool waiting = m->pub.phase == LOCKON_MATCH_PLAYING && waits_for_a_side(w);
    if (!match_is_paused(w)) run_clock(w, waiting);

    if (m->pub.phase == LOCKON_MATCH_PLAYING || m->pub.phase == LOCKON_MATCH_ROUND_OVER)
        judge_turnout(w);
    if (m->pub.phase == LOCKON_MATCH_PLAYING && m->called && !is_deserted(w))
        end_round(w, LOCKON_ENDED_SCRIPT, (side){m->called_team, m->called_player_id});
    if (m->pub.phase == LOCKON_MATCH_PLAYING && !is_practice(w) && !is_deserted(w))
        judge_round(w, waiting);
    if (m->changed) event_add(w, LOCKON_EVENT_MATCH, NULL);
    m->changed = m->round_began = false;
}

const lockon_match *world_match(const world *w) {
    return &w->match.pub;
}

const lockon_team *world_teams(const world *w, size_t *count) {
    *count = w->match.team_count;
    return w->match.teams;
}
