// The server's end of one connection: handshake, sealing, limits and inputs. A session takes bytes
// and the time as arguments, and knows no socket, room or world. One thread only.
#ifndef CONNECTION_SESSION_H
#define CONNECTION_SESSION_H

#include "auth/ticket.h"
#include "rules/network.h"
#include "wire/input.h"
#include "wire/messages.h"

// clang-format off
// What a session can throw away; docs/protocol.md says when. None of them ends a connection.
#define SESSION_DROPS(X) \
    X(DROP_OVERSIZED, "oversized") \
    X(DROP_RATE, "rate") \
    X(DROP_FORGED, "forged") \
    X(DROP_REPLAYED, "replayed") \
    X(DROP_MALFORMED, "malformed") \
    X(DROP_UNEXPECTED, "unexpected") \
    X(DROP_BAD_ACK, "badAck") \
    X(DROP_GAME_MESSAGE, "gameMessage") \
    X(DROP_SKIPPED_INPUT, "skippedInput") \
    X(DROP_EXPIRED_PRESS, "expiredPress") \
    X(DROP_SHED_EVENT, "shedEvent") \
    X(DROP_NO_SPACE, "noSpace") \
    X(DROP_NO_SLOT, "noSlot") \
    X(DROP_HELD_ATTACK, "heldAttack")
typedef enum session_drop { SESSION_DROPS(LOCKON_ENUMERATOR) SESSION_DROP_COUNT } session_drop;
// clang-format on
extern const name_list session_drop_names;

// clang-format off
// What can come of a new address at which a client has proved its key.
#define MOVE_RESULTS(X) \
    X(MOVE_FOLLOWED, "followed") \
    X(MOVE_BANNED, "banned") \
    X(MOVE_CROWDED, "crowded") \
    X(MOVE_TOO_OFTEN, "tooOften")
typedef enum move_result { MOVE_RESULTS(LOCKON_ENUMERATOR) MOVE_RESULT_COUNT } move_result;
// clang-format on
extern const name_list move_result_names;

// Of all the sessions of a hub, since its creation.
typedef struct session_counters {
    uint64_t dropped[SESSION_DROP_COUNT];
    uint64_t closed[CLOSE_REASON_COUNT]; // refusals included
    uint64_t tickets[NAME_LIST_COUNT(TICKET_RESULTS)];
    uint64_t moves[MOVE_RESULT_COUNT];
    uint64_t snapshots, snapshot_bytes;
    uint64_t snapshots_narrowed, snapshots_skipped; // for a narrow link: sent, and not
    uint64_t inputs_applied, inputs_missing;        // ticks with a fresh input, and without
    uint64_t events_sent, events_resent;
    uint64_t sight_rays;
} session_counters;

// What the sessions of one thread share. The host sets the first four, and may change them at any
// time; snapshot_rate counts only when a room is created.
typedef struct session_hub {
    network_settings settings;
    ticket_verifier verifier; // with no secrets, tickets are not read; keep `now_s` current
    bool open_spectators;     // with secrets, spectators without a ticket still reach SESSION_ADMIT
    struct {
        void *context;
        // CHANNEL_CONTROL is reliable, CHANNEL_PLAY is not. It must not call back into a session.
        void (*send)(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                     size_t size);
    } network;
    session_counters counters;
    unpacker *unpacker;
    uint8_t *outbox; // the message that is being written
    size_t outbox_capacity;
    uint8_t inbox[MAX_CLIENT_MESSAGE_BYTES]; // the last that was opened
} session_hub;

// Zeroes what the host is to set. False without memory.
bool session_hub_init(session_hub *hub);
void session_hub_free(session_hub *hub);

typedef struct session session;

// `packet_limit_bytes` is the largest unreliable message that the connection carries. NULL without
// memory.
session *session_create(session_hub *hub, uint32_t connection, size_t packet_limit_bytes,
                        int64_t now_us);

// Sends nothing.
void session_destroy(session *s);

typedef enum session_request_type {
    SESSION_NOTHING,
    SESSION_ADMIT,  // the client has proved session_identity
    SESSION_JOIN,   // it wants its seat or, if it has it, other choices
    SESSION_CAMERA, // it wants to direct the overlay
    SESSION_INPUT,
    SESSION_MAP_CHUNK,
    SESSION_GAME_MESSAGE,
} session_request_type;

// A message that is the client's own and well formed. Whether it may ask that is yet to be judged.
typedef struct session_request {
    session_request_type type;
    union {
        choose_command choice; // its class is any index, or COMMAND_ANY
        stream_camera camera;
        input_message input;
        int64_t chunk_index;
        game_message game; // its bytes last until the hub's next message
    };
} session_request;

// Safe on any bytes. The handshake, pings and goodbyes are dealt with inside.
void session_receive(session *s, unsigned channel, const uint8_t *bytes, size_t size,
                     int64_t now_us, session_request *out);

// Whether the bytes are a message that only the holder of the ticket's key can have made, and its
// latest so far. It changes nothing.
bool session_is_newest(session *s, unsigned channel, const uint8_t *bytes, size_t size);

// Whether a game message of that size is within the client's allowance, which it then uses.
bool session_allow_game_message(session *s, size_t size, int64_t now_us);

void session_count_drop(session *s, session_drop drop);

// Only for speed: what receiving or sending will touch.
void session_prefetch_receiving(const session *s);
void session_prefetch_sending(const session *s);

// From SESSION_ADMIT on. Without a ticket only `name` (which may be empty), `spectator` and `arena`
// are set, as the hello gave them.
const ticket_claims *session_identity(const session *s);
bool session_has_ticket(const session *s);
uint32_t session_features(const session *s);

// The most that a snapshot may have, before sealing.
size_t session_snapshot_bytes(const session *s);

// All that it has sent, as if each message were a datagram, headers included.
uint64_t session_sent_bytes(const session *s);

// A writer for a message of at most that size, in the hub's outbox, with room for its seal. Without
// memory it has overflowed already.
pack_writer session_compose(session *s, size_t capacity);

// Seals and sends what was composed. A message that overflowed closes the session.
void session_send(session *s, unsigned channel, const pack_writer *w);

// Sends, reliably, a copy of a message that several sessions get.
void session_send_copy(session *s, const pack_writer *w);

// Spectator frames, as the feed gives them.
void session_send_stream(session *s, const uint8_t *frames, size_t size);

// Closes a session whose handshake is overdue or whose peer has fallen silent. A few times a second
// is enough.
void session_check(session *s, int64_t now_us);

// Tells the client why, by a refusal or a goodbye, and counts it. From then on the session sends
// and accepts nothing. Only the first call counts.
void session_close(session *s, close_reason reason, const char *cause);

// Receiving, checking and sending can all close a session.
bool session_is_closed(const session *s);

// Why it closed. The cause can be the client's own text.
const close_message *session_ending(const session *s);

#endif
