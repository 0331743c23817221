#include "report.h"

#include <stdlib.h>

#include "arena.h"
#include "replay/recorder.h"

// A visit in which nothing happens leaves no replay. One that is over this soon never reaches the
// disk.
enum { BRIEF_VISIT_S = 2 };

enum { STANDING_EVERY_S = 30 };

// Returns NULL without memory.
static player_stats *gather_players(const arena *a, size_t *count) {
    player_stats *all = malloc((a->seating.size + a->seating.leaver_count) * sizeof *all);
    *count = 0;
    if (!all) return NULL;
    for (const seat *s = a->seating.seats; s < a->seating.seats + a->seating.size; s++) {
        if (s->stats.played || s->rostered) all[(*count)++] = seat_stats(&a->seating, s);
    }
    for (uint32_t i = 0; i < a->seating.leaver_count; i++) all[(*count)++] = a->seating.leavers[i];
    return all;
}

void report_lend(arena *a, lockon_match_end ending,
                 void (*use)(void *context, const match_result *result), void *context) {
    host_context *h = a->host;
    match_state *m = &a->match;
    if (!m->report.serial) {
        m->report.serial = ++h->last_match_serial;
        m->report.opened_wall_us = h->wall_us;
    }
    match_result result = {.serial = m->report.serial,
                           .opened_wall_us = m->report.opened_wall_us,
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
                           .unlisted_leavers = a->seating.unlisted_leavers,
                           .recording = m->recording};
    if (m->world) result.teams = world_teams(m->world, &result.team_count);
    if (m->world) result.values = world_values(m->world, &result.value_count);
    if (m->world) result.seated = world_players(m->world, &result.seated_count);
    player_stats *players = gather_players(a, &result.player_count);
    result.players = players;
    use(context, &result);
    free(players);
}

// Even with no shot fired, a match has an outcome if the rules or the operator ended it, or if it
// was cut short under its players.
static bool has_outcome(const arena *a, lockon_match_end ending) {
    if (ending == LOCKON_ENDED_SHUTDOWN) return seats_count(&a->seating, SEAT_TAKEN) > 0;
    return ending != LOCKON_ENDED_ABANDONED;
}

void report_result(arena *a, lockon_match_end ending) {
    host_context *h = a->host;
    match_state *m = &a->match;
    if (m->report.given || !(m->booked || m->started)) return;
    m->report.given = true;
    h->counters.matches[ending]++;
    host_note(h, false, "matchEnded", "arena %u: match %s ended (%s)", a->number, m->id,
              name_of(&match_end_names, ending));
    m->report.eventful |= m->booked || has_outcome(a, ending);
    if (!m->report.eventful || !h->observer.result) return;
    report_lend(a, ending, h->observer.result, h->observer.context);
}

// A brief visit never reaches the disk.
void report_standing(arena *a) {
    host_context *h = a->host;
    match_state *m = &a->match;
    bool matters = m->booked || m->report.eventful ||
                   m->report.attended_ticks >= host_ticks_in(h, BRIEF_VISIT_S);
    if (!m->started || m->report.given || !matters) return;
    if (!h->observer.standing ||
        (m->report.next_standing_tick && h->tick < m->report.next_standing_tick))
        return;
    m->report.next_standing_tick = h->tick + host_ticks_in(h, STANDING_EVERY_S);
    report_lend(a, LOCKON_ENDED_SERVER_FAULT, h->observer.standing, h->observer.context);
}

void report_withdraw(arena *a) {
    const host_observer *observer = &a->host->observer;
    const match_state *m = &a->match;
    if (m->report.serial && !m->report.eventful && observer->withdrawn)
        report_lend(a, LOCKON_ENDED_SERVER_FAULT, observer->withdrawn, observer->context);
}

static bool is_person(const world *w, lockon_id player_id) {
    const lockon_player *player = world_find_player(w, player_id);
    return !player || !player->npc;
}

static void watch_events(match_report *r, const world *w) {
    size_t count;
    const lockon_event *events = world_events(w, &count);
    for (const lockon_event *e = events; e < events + count; e++) {
        bool accepted = e->verdict == LOCKON_VERDICT_OK;
        bool attack = e->type == LOCKON_EVENT_ATTACK && accepted;
        bool harm = e->type == LOCKON_EVENT_DIED || (e->type == LOCKON_EVENT_DAMAGE && accepted);
        if ((!attack && !harm) || !is_person(w, e->player_id)) continue;
        r->attacked |= attack;
        r->eventful |= harm;
    }
}

// A hit or a death makes a match eventful, and so does more than a brief meeting. A shot into the
// air counts only in a longer visit, or joining, firing and leaving would fill the disk.
void report_watch_play(arena *a) {
    match_state *m = &a->match;
    if (m->report.eventful) return;
    uint32_t present = seats_count(&a->seating, SEAT_TAKEN);
    m->report.attended_ticks += present > 0;
    m->report.shared_ticks += present > 1;
    lockon_tick brief_ticks = host_ticks_in(a->host, BRIEF_VISIT_S);
    watch_events(&m->report, m->world);
    m->report.eventful |= m->report.shared_ticks >= brief_ticks ||
                          (m->report.attacked && m->report.attended_ticks >= brief_ticks);
    if (m->report.eventful || m->report.attended_ticks >= brief_ticks)
        recording_commit(m->recording);
}
