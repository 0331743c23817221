// A match as its host sees it: from a booking or a first arrival to the result and the next setup.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "state.h"
#include "turnout.h"

const name_list match_ending_names = NAME_LIST(MATCH_ENDINGS);

// A visit in which nothing happens leaves no replay. One that is over this soon never reaches the
// disk.
enum { BRIEF_VISIT_S = 2 };

enum { STANDING_EVERY_S = 30 };

// One output alone would give away the generator's state, and so the world's seed.
static uint64_t draw_public(host *h) {
    uint64_t first = rng_next(&h->random);
    return first ^ rng_next(&h->random);
}

// The rotation may have come to a mode with fewer seats than the last.
static void dismiss_surplus(arena *a) {
    for (uint32_t i = a->size; i-- > 0 && a->used_seats > arena_seat_limit(a);) {
        guest *g = a->seats[i].guest;
        if (g) guest_dismiss(g, CLOSE_FULL, "the next match has too few seats");
    }
}

static void release_setup(void *s) {
    setup_release(s);
}

void match_begin_world(arena *a) {
    dismiss_surplus(a);
    host *h = a->host;
    match_state *m = &a->match;
    if (!m->booked) snprintf(m->id, sizeof m->id, "%016" PRIx64, draw_public(h));
    world_plan plan = {.settings = &a->tuning->settings,
                       .map = a->terrain->map,
                       .match_id = m->id,
                       .seed = rng_next(&h->random),
                       .first_tick = h->tick,
                       .player_capacity = a->size,
                       .projectile_capacity = a->projectile_capacity,
                       .last_ids = a->last_ids,
                       .wait_for_start = m->has_roster};
    lockon_error error;
    m->world = world_create(&plan, &error);
    if (!m->world) {
        host_note(h, true, "matchFault", "arena %u: no match: %s", a->number, error.message);
        match_close(a, ENDING_FAULT);
        return;
    }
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
                                                       .tentative = !m->booked,
                                                       .started_unix_s = h->wall_us / 1000000});
}

size_t match_command_world(arena *a, command *out) {
    match_state *m = &a->match;
    if (!m->order_waits) return turnout_command(a, out);
    *out = (command){.type = COMMAND_MATCH, .match = m->order};
    m->order_waits = false;
    m->start_sent |= out->match == MATCH_START;
    return 1;
}

// Returns NULL without memory.
static player_stats *gather_players(const arena *a, size_t *count) {
    const match_state *m = &a->match;
    player_stats *all = malloc((a->size + m->leaver_count) * sizeof *all);
    *count = 0;
    if (!all) return NULL;
    for (const seat *s = a->seats; s < a->seats + a->size; s++) {
        if (s->stats.played || s->rostered) all[(*count)++] = seat_stats(a, s);
    }
    for (uint32_t i = 0; i < m->leaver_count; i++) all[(*count)++] = m->leavers[i];
    return all;
}

static void lend_result(arena *a, match_ending ending,
                        void (*use)(void *context, const match_result *result), void *context) {
    host *h = a->host;
    match_state *m = &a->match;
    if (!m->serial) {
        m->serial = ++h->last_match_serial;
        m->opened_wall_us = h->wall_us;
    }
    match_result result = {.serial = m->serial,
                           .opened_wall_us = m->opened_wall_us,
                           .match_id = m->id,
                           .arena = a->number,
                           .arena_name = a->name,
                           .setup = a->tuning,
                           .booked = m->booked,
                           .ending = ending,
                           .match = m->world ? world_match(m->world) : NULL,
                           .started_wall_us = m->started_wall_us,
                           .ended_wall_us = h->wall_us,
                           .played_ticks = m->played_ticks,
                           .unlisted_leavers = m->unlisted_leavers,
                           .recording = m->recording};
    if (m->world) result.teams = world_teams(m->world, &result.team_count);
    player_stats *players = gather_players(a, &result.player_count);
    result.players = players;
    use(context, &result);
    free(players);
}

// Even with no shot fired, a match has an outcome if the rules or the operator ended it, or if it
// was cut short under its players.
static bool has_outcome(const arena *a, match_ending ending) {
    if (ending == ENDING_SHUTDOWN) return seats_count(a, SEAT_TAKEN) > 0;
    return ending != ENDING_ABANDONED;
}

static void report(arena *a, match_ending ending) {
    host *h = a->host;
    match_state *m = &a->match;
    if (m->reported || !(m->booked || m->started)) return;
    m->reported = true;
    h->counters.matches[ending]++;
    host_note(h, false, "matchEnded", "arena %u: match %s ended (%s)", a->number, m->id,
              name_of(&match_ending_names, ending));
    m->eventful |= m->booked || has_outcome(a, ending);
    if (!m->eventful || !h->observer.result) return;
    lend_result(a, ending, h->observer.result, h->observer.context);
}

void host_lend_standing(host *h, uint32_t arena_number,
                        void (*use)(void *context, const match_result *standing), void *context) {
    lend_result(&h->arenas[arena_number - 1], ENDING_FAULT, use, context);
}

void host_unbook(host *h, uint32_t arena_number, uint64_t serial) {
    arena *a = &h->arenas[arena_number - 1];
    match_state *m = &a->match;
    if (m->serial != serial || m->reported) return;
    host_note(h, true, "unbooked", "arena %u: match %s is not booked after all", a->number, m->id);
    m->booked = m->started = m->eventful = false;
    match_close(a, ENDING_FAULT);
}

// A brief visit never reaches the disk.
static void report_standing(arena *a) {
    host *h = a->host;
    match_state *m = &a->match;
    bool matters = m->booked || m->eventful || m->attended_ticks >= host_ticks_in(h, BRIEF_VISIT_S);
    if (!m->started || m->reported || !matters) return;
    if (!h->observer.standing || (m->next_standing_tick && h->tick < m->next_standing_tick)) return;
    m->next_standing_tick = h->tick + host_ticks_in(h, STANDING_EVERY_S);
    lend_result(a, ENDING_FAULT, h->observer.standing, h->observer.context);
}

static void withdraw_standing(arena *a) {
    const host_observer *observer = &a->host->observer;
    const match_state *m = &a->match;
    if (m->serial && !m->eventful && observer->withdrawn)
        lend_result(a, ENDING_FAULT, observer->withdrawn, observer->context);
}

// The tick that decides a round was played too.
static bool round_was_just_decided(const arena *a, const lockon_match *now) {
    bool was_playing = a->match.started && a->match.resting_tick < a->host->tick - 1;
    return was_playing && now->end != LOCKON_ENDED_NOT && now->end != LOCKON_ENDED_COMMAND;
}

static void keep_time(arena *a, const lockon_match *now) {
    match_state *m = &a->match;
    lockon_match_phase phase = now->phase;
    m->no_show_tick += phase == LOCKON_MATCH_PAUSED;
    if (phase != LOCKON_MATCH_PLAYING) {
        m->played_ticks += round_was_just_decided(a, now);
        m->resting_tick = a->host->tick;
        m->start_sent |= m->booked && phase == LOCKON_MATCH_WARMUP && !m->has_roster;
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
    if (m->booked && !m->started && !m->start_sent) return false;
    for (const seat *s = a->seats; s < a->seats + a->size; s++) {
        if (s->world_id || (s->guest && m->booked)) return false;
    }
    return true;
}

static bool a_player_fought(const world *w) {
    size_t count;
    const lockon_event *events = world_events(w, &count);
    for (const lockon_event *e = events; e < events + count; e++) {
        bool attacked = e->type == LOCKON_EVENT_ATTACK && e->verdict == LOCKON_VERDICT_OK;
        if (!attacked && e->type != LOCKON_EVENT_DIED) continue;
        const lockon_player *player = world_find_player(w, e->player_id);
        if (!player || !player->npc) return true;
    }
    return false;
}

// A fight makes a match eventful, and so does more than a brief meeting.
static void watch_for_play(arena *a) {
    match_state *m = &a->match;
    if (m->eventful) return;
    uint32_t present = seats_count(a, SEAT_TAKEN);
    m->attended_ticks += present > 0;
    m->shared_ticks += present > 1;
    lockon_tick brief_ticks = host_ticks_in(a->host, BRIEF_VISIT_S);
    m->eventful = m->shared_ticks >= brief_ticks || a_player_fought(m->world);
    if (m->eventful || m->attended_ticks >= brief_ticks) recording_commit(m->recording);
}

void match_advance(arena *a) {
    const lockon_match *now = a->match.world ? world_match(a->match.world) : NULL;
    if (now) keep_time(a, now);
    if (now) watch_for_play(a);
    bool ended = now && now->phase == LOCKON_MATCH_ENDED;
    if (ended) report(a, (match_ending)now->end);
    report_standing(a);
    if (ended && now->ticks_left == 0) {
        match_close(a, (match_ending)now->end);
    } else if (!ended && turnout_is_overdue(a)) {
        match_close(a, ENDING_NO_SHOW);
    } else if (is_abandoned(a)) {
        match_close(a, ENDING_ABANDONED);
    }
}

// A ticket for one match gives no view of the next.
static void end_bound_views(arena *a) {
    host *h = a->host;
    text_copy(a->last_match_id, sizeof a->last_match_id, a->match.id);
    a->last_match_end = feed_present(a->feed);
    for (uint32_t i = 0; a->spectators > 0 && i < h->live_count; i++) {
        guest *g = h->live[i];
        if (g->arena != a || g->seat || g->view_end) continue;
        const ticket_claims *claims = session_identity(g->member.session);
        if (claims->match[0] && claims->live) {
            guest_dismiss(g, CLOSE_MATCH_OVER, "the match is over");
        } else if (claims->match[0]) {
            g->view_end = a->last_match_end;
        }
    }
}

static void send_players_away(arena *a, match_ending ending) {
    if (ending == ENDING_FAULT) {
        arena_dismiss_players(a, CLOSE_SERVER_FAULT, "the server could not start the match");
    } else if (ending == ENDING_NO_SHOW) {
        arena_dismiss_players(a, CLOSE_MATCH_OVER, "the match is off: players did not arrive");
    } else if (ending == ENDING_SHUTDOWN) {
        arena_dismiss_players(a, CLOSE_DRAINING, "the server is shutting down");
    } else if (a->match.booked) {
        arena_dismiss_players(a, CLOSE_MATCH_OVER, "the match is over");
    } else if (a->host->draining) {
        arena_dismiss_players(a, CLOSE_MATCH_OVER, "the match is over, and the server is closing");
    } else if (a->host->holds_matches) {
        arena_dismiss_players(a, CLOSE_MATCH_OVER, HOLD_CAUSE);
    }
}

void match_close(arena *a, match_ending ending) {
    report(a, ending);
    withdraw_standing(a);
    send_players_away(a, ending);
    if (a->match.id[0]) end_bound_views(a);
    // A map that emptied before its match was decided is played again.
    if (a->match.reported && ending != ENDING_ABANDONED)
        a->turn = (a->turn + 1) % a->rotation.count;
    seats_forget_match(a);
    if (a->match.world) a->last_ids = world_last_ids(a->match.world);
    match_free(&a->match);
    setup *next = a->rotation.setups[a->turn];
    if (next != a->terrain || next != a->tuning) arena_set_setup(a, next, next);
}

void match_free(match_state *m) {
    if (m->eventful || m->booked) {
        recording_end(m->recording);
    } else {
        recording_discard(m->recording);
    }
    if (m->world) world_destroy(m->world);
    free(m->leavers);
    *m = (match_state){0};
}
