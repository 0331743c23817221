#include "rewrite.h"

#include <string.h>

#include "wire/input.h"
#include "wire/welcome.h"

static bool rewrite_welcome(pack_reader *r, pack_writer *w) {
    static arena_summary summary;
    static uint8_t packed[MAX_WELCOME_BYTES];
    welcome_message welcome;
    if (!welcome_read(r, &welcome, &summary)) return false;
    pack_writer inner = pack_into(packed, sizeof packed);
    arena_summary_write(&inner, &summary);
    welcome_write(w, &welcome, (byte_span){packed, inner.size});
    return !inner.overflowed;
}

static bool rewrite_roster(pack_reader *r, pack_writer *w) {
    static lockon_player players[MAX_PLAYERS];
    const lockon_player *pointers[MAX_PLAYERS];
    lockon_id gone[MAX_PLAYERS];
    size_t count = 0, gone_count = 0;
    roster_message roster;
    if (!roster_read(r, &roster)) return false;
    for (; count < MAX_PLAYERS && read_left(&roster.players); count++) {
        roster_read_player(&roster.players, &players[count]);
        pointers[count] = &players[count];
    }
    while (gone_count < MAX_PLAYERS && read_left(&roster.gone))
        gone[gone_count++] = read_u32(&roster.gone);
    roster_write(w, roster.complete, pointers, count, gone, gone_count);
    return read_ok(r);
}

bool rewrite_message(unpacker *u, const uint8_t *bytes, size_t size, pack_writer *w) {
    union {
        hello_message hello;
        challenge_message challenge;
        close_message close;
        choose_command choice;
        input_message input;
        int64_t number;
        map_chunk_message chunk;
        match_message match;
        values_message values;
        game_message game;
        byte_span frames;
        stream_camera camera;
    } m;
    pack_reader r;
    message_type type = message_open(u, bytes, size, &r);
    switch (type) {
    case MESSAGE_HELLO:
        if (hello_read(&r, &m.hello)) hello_write(w, &m.hello);
        break;
    case MESSAGE_CHALLENGE:
        if (challenge_read(&r, &m.challenge)) challenge_write(w, &m.challenge);
        break;
    case MESSAGE_REFUSAL:
    case MESSAGE_GOODBYE:
        if (close_read(&r, &m.close)) close_write(w, type, m.close.reason, m.close.cause);
        break;
    case MESSAGE_JOIN:
        if (join_read(&r, &m.choice)) join_write(w, &m.choice);
        break;
    case MESSAGE_INPUT:
        if (input_read(&r, &m.input)) input_write(w, &m.input);
        break;
    case MESSAGE_PING:
    case MESSAGE_PONG:
    case MESSAGE_MAP_REQUEST:
        if (number_read(&r, &m.number)) number_write(w, type, m.number);
        break;
    case MESSAGE_MAP_CHUNK:
        if (map_chunk_read(&r, &m.chunk)) map_chunk_write(w, &m.chunk);
        break;
    case MESSAGE_MATCH:
        if (match_read(&r, &m.match)) match_write(w, &m.match);
        break;
    case MESSAGE_VALUES:
        if (values_read(&r, &m.values)) values_write(w, &m.values);
        break;
    case MESSAGE_PLAYER_DATA:
    case MESSAGE_GAME:
        if (game_read(&r, &m.game)) game_write(w, type, &m.game);
        break;
    case MESSAGE_STREAM:
        if (frames_read(&r, &m.frames)) frames_write(w, m.frames);
        break;
    case MESSAGE_CAMERA:
        if (camera_read(&r, &m.camera)) camera_write(w, &m.camera);
        break;
    case MESSAGE_PROOF: message_begin(w, type, 0); break;
    case MESSAGE_WELCOME: return rewrite_welcome(&r, w);
    case MESSAGE_ROSTER: return rewrite_roster(&r, w);
    case MESSAGE_SNAPSHOT:
    case MESSAGE_UNKNOWN: return false;
    }
    return read_ok(&r);
}

static bool is_same_input(const wire_input *a, const wire_input *b) {
    const lockon_claim *x = &a->claim, *y = &b->claim;
    return memcmp(a->fields, b->fields, sizeof a->fields) == 0 &&
           x->lock_target_id == y->lock_target_id && x->switch_seq == y->switch_seq &&
           x->lock_tick == y->lock_tick && x->view_tick == y->view_tick &&
           x->view_fraction == y->view_fraction && x->mark_seq == y->mark_seq;
}

bool input_readers_agree(unpacker *u, const uint8_t *bytes, size_t size) {
    input_message a, b;
    pack_reader r;
    if (!input_read_directly((byte_span){bytes, size}, &a)) return true;
    bool same = message_open(u, bytes, size, &r) == MESSAGE_INPUT && input_read(&r, &b) &&
                a.ack.seen_tick == b.ack.seen_tick && a.ack.kept == b.ack.kept &&
                a.ack.events == b.ack.events && a.newest == b.newest && a.count == b.count;
    for (uint32_t i = 0; same && i < a.count; i++) same = is_same_input(&a.inputs[i], &b.inputs[i]);
    return same;
}
