#include "replication/room.h"

#include <assert.h>
#include <stdlib.h>

#include "backlog.h"
#include "compose.h"
#include "event_routing.h"
#include "roster.h"
#include "visibility.h"
#include "welcome.h"

enum { GAME_ENVELOPE_BYTES = 16 };

struct room {
    session_hub *hub;
    message_fate (*screen)(void *context, const game_message *message);
    void *context;
    int32_t max_rewind_ticks;
    LIST_HEAD(, room_member) members;
    recipient_list seated;
    uint32_t narrow_links; // at the latest snapshot
    event_reserve reserve;
    shown_world shown;
    culler culler;
    event_batch events;
    candidate_list candidates;
    welcome welcome;
    roster roster;
};

room *room_create(const room_plan *plan) {
    room *r = calloc(1, sizeof *r);
    if (r) r->seated.items = calloc(plan->player_capacity + 1, sizeof(recipient *));
    if (!r || !r->seated.items) {
        free(r);
        return NULL;
    }
    r->hub = plan->hub;
    r->screen = plan->screen;
    r->context = plan->context;
    r->seated.capacity = plan->player_capacity;
    shown_world_init(&r->shown, plan->tick_rate, r->hub->settings.snapshot_rate);
    visibility_init(&r->culler, &r->shown, r->hub);
    r->welcome = (welcome){.arena = plan->arena,
                           .tick_rate = plan->tick_rate,
                           .snapshot_ticks = r->shown.clock.snapshot_ticks};
    return r;
}

void room_destroy(room *r) {
    if (!r) return;
    while (!LIST_EMPTY(&r->members)) room_leave(LIST_FIRST(&r->members));
    shown_world_free(&r->shown);
    visibility_free(&r->culler);
    event_batch_free(&r->events);
    welcome_free(&r->welcome);
    roster_free(&r->roster);
    free(r->candidates.items);
    free(r->seated.items);
    free(r);
}

bool room_set_setup(room *r, const settings *s, const map_package *package) {
    welcome_change change = welcome_update(&r->welcome, s, &r->hub->settings, package);
    if (change == WELCOME_FAILED) return false;
    r->max_rewind_ticks = s->rules.max_rewind_ticks;
    visibility_set_rules(&r->culler, s);
    if (change == WELCOME_SAME) return true;
    for (room_member *it = LIST_FIRST(&r->members); it; it = LIST_NEXT(it, link)) {
        if (change == WELCOME_NEW_MAP) it->chunks_served = 0;
        welcome_send(&r->welcome, it->session, it->player_id);
    }
    return true;
}

// ---- Members

void room_admit(room *r, room_member *m, lockon_id player_id) {
    assert(!m->room && r->welcome.package);
    m->room = r;
    m->player_id = player_id;
    LIST_INSERT_HEAD(&r->members, m, link);
    welcome_send(&r->welcome, m->session, player_id);
}

static void unseat(recipient_list *seated, uint32_t index) {
    recipient *gone = seated->items[index];
    seated->items[index] = seated->items[--seated->count];
    gone->member->recipient = NULL;
    recipient_destroy(gone);
}

static void unseat_closed(recipient_list *seated) {
    for (uint32_t i = seated->count; i-- > 0;)
        if (session_is_closed(seated->items[i]->session)) unseat(seated, i);
}

bool room_seat(room *r, room_member *m) {
    assert(m->room == r && m->player_id);
    if (m->recipient) return true;
    unseat_closed(&r->seated);
    if (r->seated.count == r->seated.capacity) return false;
    m->recipient = recipient_create(m->session, r->hub, &r->shown.clock, m->player_id);
    if (!m->recipient) return false;
    m->recipient->member = m;
    r->seated.items[r->seated.count++] = m->recipient;
    return true;
}

void room_leave(room_member *m) {
    if (!m->room) return;
    recipient_list *seated = &m->room->seated;
    for (uint32_t i = 0; m->recipient && i < seated->count; i++)
        if (seated->items[i] == m->recipient) unseat(seated, i);
    LIST_REMOVE(m, link);
    *m = (room_member){.session = m->session};
}

// ---- From clients

// To that player and that team, or with neither to all.
static void deliver(const room *r, const game_message *message, lockon_id player_id,
                    uint32_t team) {
    uint8_t bytes[GAME_ENVELOPE_BYTES + MAX_GAME_MESSAGE_BYTES];
    pack_writer w = pack_into(bytes, sizeof bytes);
    game_write(&w, MESSAGE_GAME, message);
    for (uint32_t i = 0; i < r->seated.count; i++) {
        const recipient *to = r->seated.items[i];
        bool meant = (!player_id && !team) || to->view.player_id == player_id ||
                     (team != LOCKON_NO_TEAM && to->view.team == team);
        if (meant && session_features(to->session) & FEATURE_GAME_MESSAGES)
            session_send_copy(to->session, &w);
    }
}

void room_send_message(const room *r, byte_span bytes, lockon_id player_id, uint32_t team) {
    assert(bytes.size <= MAX_GAME_MESSAGE_BYTES);
    deliver(r, &(game_message){bytes, .team_only = team != LOCKON_NO_TEAM}, player_id, team);
}

static void relay(const room *r, const recipient *from, game_message message, int64_t now_us) {
    message.player_id = from->view.player_id;
    message_fate fate = MESSAGE_IS_DROPPED;
    if (session_allow_game_message(from->session, message.bytes.size, now_us))
        fate = r->screen ? r->screen(r->context, &message) : MESSAGE_IS_RELAYED;
    if (fate == MESSAGE_IS_DROPPED) session_count_drop(from->session, DROP_GAME_MESSAGE);
    if (fate != MESSAGE_IS_RELAYED) return;
    deliver(r, &message, message.team_only ? message.player_id : 0,
            message.team_only ? from->view.team : LOCKON_NO_TEAM);
}

void room_prefetch_member(const room_member *m) {
    session_prefetch_receiving(m->session);
    if (m->recipient) recipient_prefetch(m->recipient);
}

void room_receive(room_member *m, unsigned channel, const uint8_t *bytes, size_t size,
                  int64_t now_us, session_request *out) {
    if (m->recipient) {
        event_queue_prefetch(&m->recipient->events);
        input_queue_prefetch(&m->recipient->inputs);
    }
    session_receive(m->session, channel, bytes, size, now_us, out);
    bool expected = false;
    switch (out->type) {
    case SESSION_NOTHING:
    case SESSION_ADMIT: return;
    case SESSION_JOIN:
        if (m->room && m->player_id) return;
        break;
    case SESSION_CAMERA:
        if (m->room && !m->player_id) return;
        break;
    case SESSION_INPUT:
        expected = true; // inputs are on another channel than the join, and may overtake it
        if (m->recipient) recipient_receive(m->recipient, &out->input, now_us);
        break;
    case SESSION_MAP_CHUNK:
        expected = m->room && welcome_send_chunk(&m->room->welcome, m->session, out->chunk_index,
                                                 &m->chunks_served);
        break;
    case SESSION_GAME_MESSAGE:
        expected = m->recipient != NULL;
        if (expected) relay(m->room, m->recipient, out->game, now_us);
        break;
    }
    if (!expected) session_count_drop(m->session, DROP_UNEXPECTED);
    out->type = SESSION_NOTHING;
}

void room_prefetch(const room *r) {
    for (uint32_t i = 0; i < r->seated.count; i++) recipient_prefetch(r->seated.items[i]);
    for (uint32_t i = 0; i < r->seated.count; i++) {
        input_queue_prefetch(&r->seated.items[i]->inputs);
        session_prefetch_sending(r->seated.items[i]->session);
    }
}

bool room_take_input(room_member *m, lockon_tick tick, command *out) {
    if (!m->recipient || session_is_closed(m->session)) return false;
    bool holds_fire = backlog_holds_fire(&m->room->reserve, m->recipient);
    return recipient_take_input(m->recipient, tick, m->room->max_rewind_ticks, holds_fire, out);
}

session_link room_read_link(const room_member *m) {
    const recipient *it = m->recipient;
    if (!it) return (session_link){.last_sent = -1, .last_seen = -1};
    return (session_link){
        .round_trip_us = rewind_round_trip_us(&it->rewind),
        .jitter_us = rewind_jitter_us(&it->rewind),
        .loss = it->delivery.loss,
        .limit_bytes_per_s = congestion_limit(&it->congestion),
        .last_sent = it->delivery.last_sent,
        .last_seen = it->delivery.last_seen,
        .window_ticks = it->window_ticks,
        .active_tick = it->inputs.active_tick,
    };
}

uint32_t room_narrow_links(const room *r) {
    return r->narrow_links < r->seated.count ? r->narrow_links : r->seated.count;
}

// ---- To clients

static void prepare_views(room *r, const world *w) {
    recipient_list *seated = &r->seated;
    bool fits = visibility_begin(&r->culler, world_settings(w));
    for (uint32_t i = 0; i < seated->count; i++)
        if (!fits || !view_follow(&seated->items[i]->view, &r->shown, w))
            recipient_close_without_memory(seated->items[i]);
    unseat_closed(seated);
    for (uint32_t i = 0; i < seated->count; i++)
        visibility_add(&r->culler, &seated->items[i]->view);
}

void room_publish(room *r, const world *w, int64_t now_us) {
    const recipient_list *seated = &r->seated;
    if (seated->count == 0) {
        event_batch_clear(&r->events);
        return;
    }
    if (!event_batch_collect(&r->events, w)) // a player must not silently miss an event
        for (uint32_t i = 0; i < seated->count; i++)
            recipient_close_without_memory(seated->items[i]);
    if (!shown_world_advance(&r->shown, w, now_us, &r->hub->counters)) return;

    prepare_views(r, w);
    roster_publish(&r->roster, *seated, w);
    event_batch_resolve(&r->events, &r->shown);
    r->narrow_links = 0;
    for (uint32_t i = 0; i < seated->count; i++) {
        recipient *to = seated->items[i];
        if (i + 1 < seated->count) recipient_prefetch_snapshot(seated->items[i + 1], &r->shown);
        event_batch_prefetch(&r->events, to);
        visibility_cull(&r->culler, &to->view);
        event_batch_route(&r->events, &r->shown, to, backlog_is_swamped(&r->reserve, to));
        r->narrow_links += congestion_is_narrow(&to->congestion);
        if (!recipient_plan_snapshot(to)) continue;
        compose_snapshot(to, &r->shown, w, &r->candidates);
        recipient_end_snapshot(to);
    }
    event_batch_clear(&r->events);
    backlog_enforce(&r->reserve, *seated, w);
}
