// Makes a client of its parts, and hands each what the server, the clock and the game bring.
#include "client.h"

#include <stdlib.h>

#include "sized.h"

// False without memory.
static bool assemble(lockon_client *c, const client_plan *plan) {
    client_session *s = &c->session;
    c->inboxes.session = s;
    c->snapshot.session = s;
    c->walls.download = &c->download;
    c->inputs = (inputs){.session = s, .snapshot = &c->snapshot, .no_clock = plan->own_input_clock};
    c->others.snapshot = &c->snapshot;
    c->attempts =
        (attempts){.snapshot = &c->snapshot, .others = &c->others, .inboxes = &c->inboxes};
    c->prediction = (prediction){.session = s,
                                 .walls = &c->walls,
                                 .roster = &c->roster,
                                 .snapshot = &c->snapshot,
                                 .inputs = &c->inputs,
                                 .others = &c->others,
                                 .attempts = &c->attempts,
                                 .launches = plan->no_interpolation ? NULL : &c->launches,
                                 .through = -1};
    c->shots = (shots){.attempts = &c->attempts,
                       .launches = &c->launches,
                       .inboxes = &c->inboxes,
                       .timeline = &c->view.timeline,
                       .scene = {.others = &c->others, .walls = &c->walls}};
    c->warning.aliases = &c->shots.aliases;
    c->view = (view){.session = s,
                     .snapshot = &c->snapshot,
                     .prediction = &c->prediction,
                     .shots = &c->shots,
                     .no_interpolation = plan->no_interpolation};
    c->spectator = (spectator){.session = s,
                               .view = &c->view,
                               .walls = &c->walls,
                               .roster = &c->roster,
                               .inboxes = &c->inboxes,
                               .pose_due_us = s->now_us};
    if (!plan->no_prediction) {
        c->prediction.history = calloc(INPUT_HISTORY, sizeof *c->prediction.history);
        if (!c->prediction.history) return false;
    }
    return download_init(&c->download, s, plan->options.map_cache);
}

lockon_client *client_create(const client_plan *plan, int64_t now_us, lockon_error *error) {
    lockon_client *c = calloc(1, sizeof *c);
    if (!c) {
        error_set(error, "out of memory");
        return NULL;
    }
    if (session_prepare(&c->session, plan, now_us, error)) {
        if (assemble(c, plan)) return c;
        error_set(error, "out of memory");
    }
    client_free(c);
    return NULL;
}

void client_free(lockon_client *c) {
    view_free(&c->view);
    warning_free(&c->warning);
    spectator_free(&c->spectator);
    shots_free(&c->shots);
    prediction_free(&c->prediction);
    free(c->launches.items);
    attempts_free(&c->attempts);
    others_free(&c->others);
    if (c->snapshot.decoder) snapshot_decoder_destroy(c->snapshot.decoder);
    inboxes_free(&c->inboxes);
    client_roster_free(&c->roster);
    walls_free(&c->walls);
    download_free(&c->download);
    session_release(&c->session);
    free(c);
}

// ---- From the server

void client_connected(lockon_client *c, size_t packet_limit_bytes, int64_t now_us) {
    session_greet(&c->session, packet_limit_bytes, now_us);
}

void client_disconnected(lockon_client *c, const char *reason, const char *cause) {
    session_note_end(&c->session, reason, cause);
}

static bool take_welcome(lockon_client *c, pack_reader *r) {
    bool new_map;
    if (!session_take_welcome(&c->session, r, &new_map)) return false;
    const welcome_message *welcome = &c->session.welcome;
    if (!c->snapshot.decoder)
        c->snapshot.decoder = snapshot_decoder_create(welcome->tick_rate, welcome->snapshot_ticks);
    if (!c->snapshot.decoder) return false;
    if (new_map && !(c->spectator.tap && !welcome->player_id)) download_start(&c->download);
    return true;
}

static void count_snapshot(lockon_client *c, const snapshot_header *header, int64_t now_us) {
    lockon_client_status *status = &c->session.status;
    const snapshot_header *last = &c->snapshot.header;
    uint64_t ticks = (uint64_t)(header->tick - last->tick);
    uint64_t elapsed = status->snapshots_received ? ticks / c->session.welcome.snapshot_ticks : 1;
    status->snapshots_expected +=
        cadence_take(&c->view.cadence, elapsed, c->session.seal.received[CHANNEL_PLAY].next);
    status->snapshots_received++;
    status->tick = header->tick;

    const sent_input *echoed = inputs_find(&c->inputs, header->input_received);
    if (echoed && header->input_received > last->input_received)
        session_note_round_trip(&c->session, now_us - echoed->sent_us);
}

uint64_t client_skipped_snapshots(const lockon_client *c) {
    return c->view.cadence.skipped;
}

static bool take_events(lockon_client *c, const snapshot_header *header) {
    const bool predicts = c->prediction.history;
    if (predicts)
        shots_take_header(&c->shots, header, c->roster.match.phase == LOCKON_MATCH_PAUSED);
    lockon_event event;
    while (snapshot_next_event(c->snapshot.decoder, &event)) {
        if (predicts) shots_take_event(&c->shots, &event);
        if (!inboxes_keep_event(&c->inboxes, &event)) return false;
    }
    return true;
}

static bool take_snapshot(lockon_client *c, pack_reader *r, int64_t now_us) {
    snapshot_header header;
    snapshot_result result = snapshot_decode(c->snapshot.decoder, r, &header);
    if (result != SNAPSHOT_APPLIED) return result == SNAPSHOT_STALE;
    count_snapshot(c, &header, now_us);
    if (!take_events(c, &header)) return false;

    newest_take(&c->snapshot, &header);
    c->warning.current = c->others.current = false;
    inputs_take_snapshot(&c->inputs);
    if (!view_take_snapshot(&c->view) || !walls_take_snapshot(&c->walls, &c->snapshot))
        return false;
    float miss_m = prediction_reconcile(&c->prediction);
    if (c->prediction.history) shots_take_snapshot(&c->shots);
    if (miss_m != 0) {
        c->session.status.corrections++;
        c->session.status.correction_m = miss_m;
    }
    return true;
}

// False if it is malformed.
static bool take(lockon_client *c, message_type type, pack_reader *r, int64_t now_us) {
    client_session *s = &c->session;
    if (type == MESSAGE_GOODBYE) return session_take_goodbye(s, r);
    if (type == MESSAGE_WELCOME) return take_welcome(c, r);
    if (type == MESSAGE_UNKNOWN) return read_ok(r);
    switch (session_is_welcomed(s) ? type : MESSAGE_UNKNOWN) {
    case MESSAGE_SNAPSHOT: return s->welcome.player_id && take_snapshot(c, r, now_us);
    case MESSAGE_PONG: return session_take_pong(s, r, now_us);
    case MESSAGE_MAP_CHUNK: return download_take_chunk(&c->download, r);
    case MESSAGE_MATCH: return roster_take_match(&c->roster, r);
    case MESSAGE_VALUES: return roster_take_values(&c->roster, r);
    case MESSAGE_ROSTER: return roster_take_players(&c->roster, r);
    case MESSAGE_PLAYER_DATA: return roster_take_data(&c->roster, r);
    case MESSAGE_GAME: return inboxes_take_message(&c->inboxes, r);
    case MESSAGE_STREAM: return !s->welcome.player_id && spectator_take_frames(&c->spectator, r);
    default: s->ignored++; return true;
    }
}

void client_received(lockon_client *c, unsigned channel, const uint8_t *bytes, size_t size,
                     int64_t now_us) {
    client_session *s = &c->session;
    message_type type;
    pack_reader r;
    if (!session_unseal(s, channel, bytes, size, now_us, &type, &r)) return;
    if (!take(c, type, &r, now_us))
        session_fail(s, CLOSE_MALFORMED, "cannot use the server's %s message",
                     name_of(&message_type_names, type));
    if (session_has_ended(s) || !session_is_welcomed(s)) return;
    bool waiting = c->download.bytes || (s->welcome.player_id && !s->status.snapshots_received);
    s->status.state = waiting ? LOCKON_CLIENT_LOADING : LOCKON_CLIENT_ACTIVE;
}

// ---- From the clock

// Each input is predicted as it goes, so that a snapshot can be held against what was foreseen.
static void predict_sent_inputs(lockon_client *c) {
    if (!c->prediction.history) return;
    prediction_outlook(&c->prediction);
    shots_take_launches(&c->shots);
}

void client_advance(lockon_client *c, int64_t now_us) {
    client_session *s = &c->session;
    int64_t elapsed_us = now_us > s->now_us ? now_us - s->now_us : 0;
    s->now_us += elapsed_us;
    if (!session_has_ended(s)) session_check_silence(s);
    if (session_has_ended(s)) return;
    if (inputs_run_clock(&c->inputs)) predict_sent_inputs(c);
    session_keep_alive(s);
    prediction_fade(&c->prediction, elapsed_us);
    view_advance(&c->view, elapsed_us);
    shots_advance(&c->shots, elapsed_us);
    c->warning.current = false;
}

// ---- From the game

int64_t client_send_input(lockon_client *c, const lockon_input *input, const lockon_claim *claim) {
    if (!inputs_are_wanted(&c->inputs)) return 0;
    lockon_claim honest = view_claim(&c->view);
    inputs_send(&c->inputs, input, claim ? claim : &honest);
    predict_sent_inputs(c);
    view_outdate(&c->view);
    return c->inputs.last;
}

void lockon_client_set_input(lockon_client *client, const lockon_input *input, size_t size) {
    lockon_input controls;
    copy_sized(&controls, sizeof controls, input, size);
    lockon_claim claim = controls.pressed ? view_claim(&client->view) : (lockon_claim){0};
    if (controls.pressed & LOCKON_BUTTON_ATTACK) attempts_note_press(&client->attempts);
    inputs_set_controls(&client->inputs, &controls, &claim);
}

bool lockon_client_choose(lockon_client *client, const lockon_preferences *preferences, size_t size,
                          const char *class_name) {
    return session_choose(&client->session, preferences, size, class_name);
}

bool lockon_client_send_message(lockon_client *client, const void *bytes, size_t size,
                                bool team_only) {
    bool playing =
        client->session.status.state == LOCKON_CLIENT_ACTIVE && client->session.status.player_id;
    if (!playing || size > MAX_GAME_MESSAGE_BYTES) return false;
    game_message message = {.bytes = {bytes, size}, .team_only = team_only};
    outgoing out;
    game_write(outgoing_begin(&out), MESSAGE_GAME, &message);
    outgoing_send(&client->session, &out, CHANNEL_CONTROL);
    return true;
}

void lockon_client_set_observer_pose(lockon_client *client, const lockon_observer_pose *pose,
                                     size_t size) {
    lockon_observer_pose whole;
    copy_sized(&whole, sizeof whole, pose, size);
    spectator_send_pose(&client->spectator, &whole);
}

void client_tap_stream(lockon_client *c, client_stream_tap tap, void *context) {
    c->spectator.tap = tap;
    c->spectator.tap_context = context;
}
