// What each of the server's messages does.
#include <string.h>

#include "shared.h"
#include "view.h"

// A game that never reads has MAX_UNREAD kept for it. One that does may be sent all the hits of a
// volley between two frames, so recent events have room for twice 256 shells on 256 players.
enum { MAX_UNREAD = 4096, MAX_RECENT_EVENTS = 1 << 17, RECENT_S = 30 };

static void note_round_trip(lockon_client *c, int64_t sample_us) {
    if (sample_us < 0) return;
    float sample_ms = (float)sample_us / 1000, *mean_ms = &c->status.round_trip_ms;
    *mean_ms += *mean_ms > 0 ? (sample_ms - *mean_ms) / 8 : sample_ms;
}

static void count_snapshot(lockon_client *c, const snapshot_header *header, int64_t now_us) {
    lockon_client_status *status = &c->status;
    lockon_tick ticks = header->tick - c->header.tick;
    status->snapshots_expected +=
        status->snapshots_received ? (uint64_t)ticks / c->welcome.snapshot_ticks : 1;
    status->snapshots_received++;
    status->tick = header->tick;

    int64_t echoed = header->input_received;
    if (echoed > c->header.input_received && echoed <= c->inputs.newest &&
        echoed > c->inputs.newest - INPUT_HISTORY)
        note_round_trip(c, now_us - c->inputs.sent[echoed % INPUT_HISTORY].sent_us);
}

static bool has_room_for_event(const lockon_client *c, lockon_tick tick) {
    if (c->events.count < MAX_UNREAD) return true;
    const lockon_event *oldest = inbox_oldest(&c->events);
    return c->events.count < MAX_RECENT_EVENTS &&
           tick - oldest->tick <= RECENT_S * (lockon_tick)c->welcome.tick_rate;
}

bool client_keep_event(lockon_client *c, const lockon_event *event) {
    for (; !has_room_for_event(c, event->tick); c->status.events_dropped++)
        inbox_drop_oldest(&c->events);
    lockon_event *kept = inbox_add(&c->events, sizeof *event);
    if (kept) *kept = *event;
    return kept != NULL;
}

static bool take_snapshot(lockon_client *c, pack_reader *r, int64_t now_us) {
    snapshot_header header;
    snapshot_result result = snapshot_decode(c->decoder, r, &header);
    if (result != SNAPSHOT_APPLIED) return result == SNAPSHOT_STALE;
    count_snapshot(c, &header, now_us);
    c->header = header;
    inputs_take_feedback(c);

    lockon_event event;
    while (snapshot_next_event(c->decoder, &event))
        if (!client_keep_event(c, &event)) return false;
    snapshot_own(c->decoder, &c->own);
    if (!view_take_snapshot(c)) return false;
    prediction_reconcile(c);
    return true;
}

static bool take_game_message(lockon_client *c, pack_reader *r) {
    game_message message;
    if (!game_read(r, &message)) return false;
    for (; c->messages.count >= MAX_UNREAD; c->status.messages_dropped++)
        inbox_drop_oldest(&c->messages);
    lockon_message *kept = inbox_add(&c->messages, sizeof *kept + message.bytes.size);
    if (!kept) return false;
    *kept = (lockon_message){message.player_id, message.team_only, kept + 1, message.bytes.size};
    if (message.bytes.size) memcpy(kept + 1, message.bytes.bytes, message.bytes.size);
    return true;
}

static bool take_goodbye(lockon_client *c, pack_reader *r) {
    close_message goodbye;
    if (!close_read(r, &goodbye)) return false;
    client_disconnected(c, name_of(&close_reason_names, goodbye.reason), goodbye.cause);
    return true;
}

static bool take_pong(lockon_client *c, pack_reader *r, int64_t now_us) {
    int64_t sent_us;
    if (!number_read(r, &sent_us)) return false;
    note_round_trip(c, now_us - c->created_us - sent_us);
    return true;
}

// False if it is malformed.
static bool take(lockon_client *c, message_type type, pack_reader *r, int64_t now_us) {
    if (type == MESSAGE_GOODBYE) return take_goodbye(c, r);
    if (type == MESSAGE_WELCOME) return handshake_take_welcome(c, r);
    if (type == MESSAGE_UNKNOWN) return read_ok(r);
    switch (c->handshake.step == WELCOMED ? type : MESSAGE_UNKNOWN) {
    case MESSAGE_SNAPSHOT: return c->welcome.player_id && take_snapshot(c, r, now_us);
    case MESSAGE_PONG: return take_pong(c, r, now_us);
    case MESSAGE_MAP_CHUNK: return download_take_chunk(c, r);
    case MESSAGE_MATCH: return roster_take_match(&c->roster, r);
    case MESSAGE_ROSTER: return roster_take_players(&c->roster, r);
    case MESSAGE_PLAYER_DATA: return roster_take_data(&c->roster, r);
    case MESSAGE_GAME: return take_game_message(c, r);
    case MESSAGE_STREAM: return !c->welcome.player_id && spectator_take_frames(c, r);
    default: c->ignored++; return true;
    }
}

// Until the welcome, a sealed message starts with the zero of a small counter, and no array does.
static bool is_unsealed(const lockon_client *c, const uint8_t *bytes, size_t size) {
    handshake_step step = c->handshake.step;
    return step == AWAIT_CHALLENGE || (step == AWAIT_WELCOME && size > 0 && bytes[0] != 0);
}

void client_received(lockon_client *c, unsigned channel, const uint8_t *bytes, size_t size,
                     int64_t now_us) {
    if (client_is_closed(c) || c->handshake.step == AWAIT_CONNECTION) return;
    c->status.bytes_received += size;
    if (is_unsealed(c, bytes, size)) {
        handshake_take_unsealed(c, bytes, size);
        if (c->handshake.step == AWAIT_WELCOME && !c->ignored) c->heard_us = now_us;
        return;
    }
    uint8_t *body = shared_scratch(c->plan.shared, size);
    size_t body_size;
    if (!body || seal_open(&c->seal, channel, bytes, size, body, &body_size) != SEAL_OK) {
        c->ignored++;
        return;
    }
    c->heard_us = now_us;
    pack_reader r;
    message_type type = message_open(shared_unpacker(c->plan.shared), body, body_size, &r);
    if (!take(c, type, &r, now_us))
        client_fail(c, CLOSE_MALFORMED, "cannot use the server's %s message",
                    name_of(&message_type_names, type));
    client_note_state(c);
}

const lockon_event *lockon_client_next_event(lockon_client *client) {
    return inbox_take(&client->events);
}

const lockon_message *lockon_client_next_message(lockon_client *client) {
    return inbox_take(&client->messages);
}
