// The server's end of one connection: handshake, sealing, limits and inputs. A session takes bytes
// and the time as arguments, and knows no socket. One thread only.
//
//   session_receive gives SESSION_ADMIT  -> room_admit, or session_close with the reason
//   session_receive gives SESSION_JOIN   -> COMMAND_JOIN and room_seat; later ones, COMMAND_CHOOSE
//   each tick                            -> session_take_input, world_step, room_publish
//   now and then                         -> session_check
//   once session_is_closed               -> end the connection, and session_destroy
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "auth/ticket.h"
#include "rules/network.h"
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

// Of all the sessions of a hub, since its creation.
typedef struct session_counters {
    uint64_t dropped[SESSION_DROP_COUNT];
    uint64_t closed[CLOSE_REASON_COUNT]; // refusals included
    uint64_t tickets[NAME_LIST_COUNT(TICKET_RESULTS)];
    uint64_t snapshots, snapshot_bytes;
    uint64_t inputs_applied, inputs_missing; // ticks with a fresh input, and without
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
} session_hub;

// Zeroes what the host is to set. False without memory.
bool session_hub_init(session_hub *hub);
void session_hub_free(session_hub *hub);

typedef struct session session;

// `packet_limit_bytes` is the largest unreliable message that the connection carries. NULL without
// memory.
session *session_create(session_hub *hub, uint32_t connection, size_t packet_limit_bytes,
                        int64_t now_us);

// Leaves its room, if it has one. Sends nothing.
void session_destroy(session *s);

typedef enum session_request_type {
    SESSION_NOTHING,
    SESSION_ADMIT,  // the client has proved session_identity
    SESSION_JOIN,   // an admitted player wants its seat or, if it has it, other choices
    SESSION_CAMERA, // from an admitted spectator; the host decides whether it may direct
} session_request_type;

typedef struct session_request {
    session_request_type type;
    union {
        choose_command choice; // its class is any index, or COMMAND_ANY
        stream_camera camera;
    };
} session_request;

// Safe on any bytes. Inputs, pings, map requests and game messages are dealt with inside.
session_request session_receive(session *s, unsigned channel, const uint8_t *bytes, size_t size,
                                int64_t now_us);

// From SESSION_ADMIT on. Without a ticket only `name` (which may be empty), `spectator` and `arena`
// are set, as the hello gave them.
const ticket_claims *session_identity(const session *s);
bool session_has_ticket(const session *s);

// This tick's input for a seated player. Call it once a tick, with the tick that is about to run.
// False until its first input has arrived.
bool session_take_input(session *s, lockon_tick tick, command *out);

// Spectator frames, as the feed gives them.
void session_send_stream(session *s, const uint8_t *frames, size_t size);

// Closes a session whose handshake is overdue or whose peer has fallen silent. A few times a second
// is enough.
void session_check(session *s, int64_t now_us);

// Tells the client why, by a refusal or a goodbye, and counts it. From then on the session sends
// and accepts nothing. Only the first call counts.
void session_close(session *s, close_reason reason, const char *cause);

// session_receive, session_check, session_send_stream and room_publish can all close a session.
bool session_is_closed(const session *s);

// Why it closed. The cause can be the client's own text.
const close_message *session_ending(const session *s);

typedef struct session_link {
    int32_t round_trip_us; // the recent least, from snapshot to acknowledgement; 0 until measured
    int32_t jitter_us;
    float loss;              // the share of recent snapshots that it did not receive
    int32_t window_ticks;    // granted to its latest attack
    lockon_tick active_tick; // when its input last moved, turned or pressed anything
} session_link;

session_link session_read_link(const session *s);

#endif
