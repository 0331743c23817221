#include "spectator.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "stream/stream_frame.h"

enum { POSE_INTERVAL_US = 1000000 / 60 - 1000 }; // lets every frame of a 60 Hz game through

void spectator_free(spectator *s) {
    free(s->marks);
}

const lockon_mark *spectator_mark(const spectator *s, lockon_id actor_id, size_t index) {
    for (size_t i = 0; i < s->mark_count; i++)
        if (s->marks[i].actor_id == actor_id && index-- == 0) return &s->marks[i].mark;
    return NULL;
}

static bool take_marks(spectator *s, const stream_state *state) {
    s->mark_count = 0;
    for (size_t i = 0; i < state->actor_count; i++) {
        const stream_actor *a = &state->actors[i];
        if (!ARRAY_RESERVE(s->marks, s->mark_capacity, s->mark_count + a->mark_count)) return false;
        for (size_t j = 0; j < a->mark_count; j++)
            s->marks[s->mark_count++] = (seen_mark){a->actor.id, a->marks[j]};
    }
    return true;
}

static bool take_state(spectator *s, lockon_tick tick, const stream_state *state) {
    const moment *last = timeline_newest(&s->view->timeline);
    if (last && tick <= last->tick) return true;
    moment *m = view_add_state(s->view, tick, state->actor_count, state->projectile_count,
                               state->object_count);
    if (!m) return false;
    for (size_t i = 0; i < m->actor_count; i++) m->actors[i] = state->actors[i].actor;
    for (size_t i = 0; i < m->projectile_count; i++)
        m->projectiles[i] = state->projectiles[i].projectile;
    for (size_t i = 0; i < m->object_count; i++) m->objects[i] = state->objects[i];
    s->session->status.tick = tick;
    s->session->status.snapshots_expected = ++s->session->status.snapshots_received;
    return take_marks(s, state) &&
           walls_take_objects(s->walls, state->objects, state->object_count);
}

static bool take_match(spectator *s, lockon_tick tick, const stream_match *sent) {
    lockon_match match = sent->match;
    float ticks_left = sent->time_left_s * (float)s->session->welcome.tick_rate;
    match.ticks_left =
        ticks_left >= 0 && ticks_left < 1e15f ? (lockon_tick)(ticks_left + 0.5f) : -1;
    roster_unlist_all(s->roster);
    for (size_t i = 0; i < sent->player_count; i++)
        if (!roster_put_player(s->roster, &sent->players[i])) return false;
    return roster_put_values(s->roster, true, sent->values, sent->value_count) &&
           roster_put_match(s->roster, tick, &match, sent->teams, sent->team_count);
}

static void take_frame(void *context, const stream_frame *frame) {
    spectator *s = context;
    bool kept = true;
    if (frame->kind == STREAM_STATE) kept = take_state(s, frame->tick, &frame->state);
    if (frame->kind == STREAM_MATCH) kept = take_match(s, frame->tick, &frame->match);
    if (frame->kind == STREAM_EVENT) kept = inboxes_keep_event(s->inboxes, &frame->event.event);
    if (!kept) session_fail(s->session, CLOSE_UNKNOWN, "out of memory for the stream");
}

bool spectator_take_frames(spectator *s, pack_reader *r) {
    byte_span frames;
    if (!frames_read(r, &frames)) return false;
    if (!s->tap)
        return stream_unpack((stream_bytes){frames.bytes, frames.size}, take_frame, s, NULL);
    s->tap(s->tap_context, frames.bytes, frames.size);
    return true;
}

void spectator_send_pose(spectator *s, const lockon_observer_pose *p) {
    if (!session_is_welcomed(s->session) || s->session->welcome.player_id ||
        s->session->now_us < s->pose_due_us)
        return;
    s->pose_due_us = s->session->now_us + POSE_INTERVAL_US;
    outgoing out;
    camera_write(outgoing_begin(&out),
                 &(stream_camera){p->position, p->forward, p->up, p->fov_deg, p->player_id});
    int64_t spoke_us = s->session->spoke_us;
    outgoing_send(s->session, &out, CHANNEL_PLAY);
    s->session->spoke_us = spoke_us; // a pose draws no answer, so pings must go on
}
