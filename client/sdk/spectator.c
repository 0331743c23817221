// A spectator's stream, turned into the same view, roster and events that a player has.
#include "state.h"
#include "stream/stream_frame.h"

enum { POSE_INTERVAL_US = 1000000 / 60 - 1000 }; // lets every frame of a 60 Hz game through

static bool take_state(lockon_client *c, lockon_tick tick, const stream_state *state) {
    const moment *last = timeline_newest(&c->timeline);
    if (last && tick <= last->tick) return true;
    lockon_tick gap = last ? tick - last->tick : 0;
    if (gap <= c->welcome.tick_rate) c->state_ticks = (uint32_t)gap;

    moment *m = timeline_add(&c->timeline, tick, state->actor_count, state->projectile_count);
    if (!m) return false;
    for (size_t i = 0; i < m->actor_count; i++) m->actors[i] = state->actors[i];
    for (size_t i = 0; i < m->projectile_count; i++)
        m->projectiles[i] = state->projectiles[i].projectile;
    c->view.current = false;
    c->status.tick = tick;
    c->status.snapshots_expected = ++c->status.snapshots_received;
    return true;
}

static bool take_match(lockon_client *c, lockon_tick tick, const stream_match *sent) {
    lockon_match match = sent->match;
    float ticks_left = sent->time_left_s * (float)c->welcome.tick_rate;
    match.ticks_left =
        ticks_left >= 0 && ticks_left < 1e15f ? (lockon_tick)(ticks_left + 0.5f) : -1;
    roster_unlist_all(&c->roster);
    for (size_t i = 0; i < sent->player_count; i++)
        if (!roster_put_player(&c->roster, &sent->players[i])) return false;
    return roster_put_match(&c->roster, tick, &match, sent->teams, sent->team_count);
}

static void take_frame(void *context, const stream_frame *frame) {
    lockon_client *c = context;
    bool kept = true;
    if (frame->kind == STREAM_STATE) kept = take_state(c, frame->tick, &frame->state);
    if (frame->kind == STREAM_MATCH) kept = take_match(c, frame->tick, &frame->match);
    if (frame->kind == STREAM_EVENT) kept = client_keep_event(c, &frame->event.event);
    if (!kept) client_fail(c, CLOSE_UNKNOWN, "out of memory for the stream");
}

bool spectator_take_frames(lockon_client *c, pack_reader *r) {
    byte_span frames;
    if (!frames_read(r, &frames)) return false;
    if (!c->tap)
        return stream_unpack((stream_bytes){frames.bytes, frames.size}, take_frame, c, NULL);
    c->tap(c->tap_context, frames.bytes, frames.size);
    return true;
}

void client_tap_stream(lockon_client *c, client_stream_tap tap, void *context) {
    c->tap = tap;
    c->tap_context = context;
}

void lockon_client_set_observer_pose(lockon_client *client, const lockon_observer_pose *pose,
                                     size_t size) {
    if (client->handshake.step != WELCOMED || client->welcome.player_id ||
        client->now_us < client->pose_due_us)
        return;
    client->pose_due_us = client->now_us + POSE_INTERVAL_US;
    lockon_observer_pose p;
    copy_sized(&p, sizeof p, pose, size);
    outgoing out;
    camera_write(outgoing_begin(&out),
                 &(stream_camera){p.position, p.forward, p.up, p.fov_deg, p.player_id});
    int64_t spoke_us = client->spoke_us;
    outgoing_send(client, &out, CHANNEL_PLAY);
    client->spoke_us = spoke_us; // a pose draws no answer, so pings must go on
}
