#include "match.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "arena.h"
#include "replay/recorder.h"

// One output alone would give away the generator's state, and so the world's seed.
static uint64_t draw_public(host_context *h) {
    uint64_t first = rng_next(&h->random);
    return first ^ rng_next(&h->random);
}

// The rotation may have come to a mode with fewer seats than the last.
static void dismiss_surplus(arena *a) {
    for (uint32_t i = a->seating.size; i-- > 0 && a->seating.used > seats_limit(&a->seating);) {
        guest *g = a->seating.seats[i].guest;
        if (g) guest_dismiss(g, CLOSE_FULL, "the next match has too few seats");
    }
}

static void release_setup(void *s) {
    setup_release(s);
}

void match_begin_world(arena *a) {
    assert(!a->match.world);
    dismiss_surplus(a);
    host_context *h = a->host;
    match_state *m = &a->match;
    if (!m->booked) snprintf(m->id, sizeof m->id, "%016" PRIx64, draw_public(h));
    world_plan plan = {.settings = &a->tuning->settings,
                       .map = a->terrain->map,
                       .navigation = a->terrain->navigation,
                       .match_id = m->id,
                       .seed = rng_next(&h->random),
                       .first_tick = h->tick,
                       .player_capacity = a->seating.size,
                       .projectile_capacity = a->projectile_capacity,
                       .last_ids = a->last_ids,
                       .wait_for_start = m->turnout.has_roster};
    lockon_error error;
    m->world = world_create(&plan, &error);
    if (m->world && !referee_begin(a, plan.seed, &error)) {
        world_destroy(m->world);
        m->world = NULL;
    }
    if (!m->world) {
        host_note(h, true, "matchFault", "arena %u: no match: %s", a->number, error.message);
        match_close(a, LOCKON_ENDED_SERVER_FAULT);
        return;
    }
    a->seating.world = m->world;
    m->resting_tick = h->tick;
    feed_start_afresh(a->feed);
    if (!h->recorder) return;
    m->recording =
        recording_begin(h->recorder, &(recording_plan){.world = &plan,
                                                       .settings_yaml = a->tuning->settings_yaml,
                                                       .release_map = release_setup,
                                                       .map_owner = setup_retain(a->terrain),
                                                       .feed = a->feed,
                                                       .arena = a->number,
                                                       .walk_in = !m->booked,
                                                       .tentative = !m->booked,
                                                       .started_unix_s = h->wall_us / 1000000});
}

size_t match_command_world(arena *a, command *out) {
    match_state *m = &a->match;
    if (!m->order_waits)
        return m->booked ? turnout_command(&m->turnout, &a->seating, m->started, out) : 0;
    *out = (command){.type = COMMAND_MATCH, .match = m->order};
    m->order_waits = false;
    m->turnout.start_sent |= out->match == MATCH_START;
    return 1;
}

// The tick that decides a round was played too.
static bool round_was_just_decided(const arena *a, const lockon_match *now) {
    bool was_playing = a->match.started && a->match.resting_tick < a->host->tick - 1;
    return was_playing && now->end != LOCKON_ENDED_NOT && now->end != LOCKON_ENDED_COMMAND;
}

static void keep_time(arena *a, const lockon_match *now) {
    match_state *m = &a->match;
    lockon_match_phase phase = now->phase;
    m->turnout.no_show_tick += phase == LOCKON_MATCH_PAUSED;
    if (phase != LOCKON_MATCH_PLAYING) {
        m->played_ticks += round_was_just_decided(a, now);
        m->resting_tick = a->host->tick;
        m->turnout.start_sent |=
            m->booked && phase == LOCKON_MATCH_WARMUP && !m->turnout.has_roster;
        return;
    }
    m->played_ticks++;
    if (m->started) return;
    m->started = true;
    m->started_wall_us = a->host->wall_us;
    host_note(a->host, false, "matchStarted", "arena %u: match %s started", a->number, m->id);
}

// A booking that has yet to start waits for its timeout instead.
static bool is_abandoned(const arena *a) {
    const match_state *m = &a->match;
    if (m->booked && !m->started && !m->turnout.start_sent) return false;
    for (const seat *s = a->seating.seats; s < a->seating.seats + a->seating.size; s++) {
        if (s->world_id || (s->guest && m->booked)) return false;
    }
    return true;
}

// Only a match that another would follow at once has to wait.
static bool is_resting(const arena *a) {
    return a->host->tick < a->referee.rest_tick && !a->match.booked && !a->host->draining;
}

void match_advance(arena *a) {
    const lockon_match *now = a->match.world ? world_match(a->match.world) : NULL;
    if (now) keep_time(a, now);
    if (now) report_watch_play(a);
    bool ended = now && now->phase == LOCKON_MATCH_ENDED;
    if (a->referee.script && script_has_last_word(a->referee.script)) return;
    if (ended) report_result(a, now->end);
    report_standing(a);
    if (ended && now->ticks_left == 0 && !is_resting(a)) {
        match_close(a, now->end);
    } else if (!ended && a->match.booked &&
               turnout_is_overdue(&a->match.turnout, a->host->tick, a->match.started)) {
        match_close(a, LOCKON_ENDED_NO_SHOW);
    } else if (is_abandoned(a)) {
        match_close(a, LOCKON_ENDED_ABANDONED);
    }
}

// A ticket for one match gives no view of the next.
static void end_bound_views(arena *a) {
    const match_state *m = &a->match;
    lockon_tick end = feed_present(a->feed);
    airtime_close_match(&a->airtime, m->id, m->booked, m->ending_told, end);
    airtime_expire(&a->airtime, feed_shown(a->feed));
    for (guest *g = LIST_FIRST(&a->audience), *next; g; g = next) {
        next = LIST_NEXT(g, link);
        if (g->view_end) continue;
        const ticket_claims *claims = session_identity(g->member.session);
        if (claims->match[0] && claims->live) {
            guest_dismiss(g, CLOSE_MATCH_OVER, "the match is over");
        } else if (claims->match[0]) {
            g->view_end = end;
        }
    }
}

static void dismiss_players(arena *a, close_reason reason, const char *cause) {
    for (seat *s = a->seating.seats; a->seating.used > 0 && s < a->seating.seats + a->seating.size;
         s++) {
        if (s->guest) guest_dismiss(s->guest, reason, cause);
    }
}

static void send_players_away(arena *a, lockon_match_end ending) {
    bool script_failed = a->referee.script && script_has_failed(a->referee.script);
    if (script_failed && ending == LOCKON_ENDED_SERVER_FAULT && a->match.booked) {
        dismiss_players(a, CLOSE_SERVER_FAULT, "the match's script has failed");
    } else if (!script_failed && ending == LOCKON_ENDED_SERVER_FAULT) {
        dismiss_players(a, CLOSE_SERVER_FAULT, "the server could not start the match");
    } else if (ending == LOCKON_ENDED_NO_SHOW) {
        dismiss_players(a, CLOSE_MATCH_OVER, "the match is off: players did not arrive");
    } else if (ending == LOCKON_ENDED_SHUTDOWN) {
        dismiss_players(a, CLOSE_DRAINING, "the server is shutting down");
    } else if (a->match.booked) {
        dismiss_players(a, CLOSE_MATCH_OVER, "the match is over");
    } else if (a->host->draining) {
        dismiss_players(a, CLOSE_MATCH_OVER, "the match is over, and the server is closing");
    } else if (a->host->holds_matches) {
        dismiss_players(a, CLOSE_MATCH_OVER, HOLD_CAUSE);
    }
}

void match_tell_ending(arena *a, lockon_match_end ending) {
    match_state *m = &a->match;
    if (m->ending_told || !(m->world || m->booked)) return;
    m->ending_told = true;
    feed_end_match(a->feed, m->world, m->id, ending);
}

void match_close(arena *a, lockon_match_end ending) {
    // A decided match may still owe its result, for the sake of its script's last word.
    const lockon_match *now = a->match.world ? world_match(a->match.world) : NULL;
    report_result(a, now && now->phase == LOCKON_MATCH_ENDED ? now->end : ending);
    report_withdraw(a);
    match_tell_ending(a, ending);
    send_players_away(a, ending);
    if (a->match.id[0]) end_bound_views(a);
    // A map that emptied before its match was decided is played again.
    if (a->match.report.given && ending != LOCKON_ENDED_ABANDONED)
        a->turn = (a->turn + 1) % a->rotation.count;
    seats_forget_match(&a->seating);
    if (a->match.world) a->last_ids = world_last_ids(a->match.world);
    referee_end(&a->referee);
    match_free(&a->match);
    setup *next = a->rotation.setups[a->turn];
    if (next != a->terrain || next != a->tuning) arena_set_setup(a, next, next);
}

void match_free(match_state *m) {
    if (m->report.eventful || m->booked) {
        recording_end(m->recording);
    } else {
        recording_discard(m->recording);
    }
    if (m->world) world_destroy(m->world);
    *m = (match_state){0};
}
