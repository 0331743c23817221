// Messages over UDP, on stock ENet, with limits on what a stranger can make a listener hold.
//
// A transport reads no clock: every call that needs the time takes monotonic microseconds. Each
// is used by one thread at a time, and different ones may be used at once.
#ifndef TRANSPORT_TRANSPORT_H
#define TRANSPORT_TRANSPORT_H

#include "base/names.h"

typedef struct transport transport;

// IPv4, which is all that ENet speaks. Both fields are in host byte order.
typedef struct transport_address {
    uint32_t ip;
    uint16_t port;
} transport_address;

typedef struct transport_network {
    uint32_t ip, mask;
} transport_network;

enum {
    TRANSPORT_ADDRESS_BYTES = 22,
    TRANSPORT_DEFAULT_PORT = 7777,
    TRANSPORT_MAX_ALLOWED = 32,
    TRANSPORT_CHANNELS = 4, // at most; a peer may open fewer
};

// Reads "HOST:PORT", or "HOST" with the default port. Blocks while it looks up a name.
bool transport_resolve(const char *text, uint16_t default_port, transport_address *out,
                       lockon_error *error);

// Writes "192.0.2.1:7777" and returns `out`.
const char *transport_address_text(transport_address address, char out[TRANSPORT_ADDRESS_BYTES]);

bool transport_is_loopback(transport_address address);

// Reads "192.0.2.1" or "192.0.2.0/24".
bool transport_network_parse(const char *text, transport_network *out, lockon_error *error);

typedef struct transport_limits {
    uint32_t per_address;                  // connections, half-open ones included
    uint32_t half_open;                    // in all; the oldest makes room for a new one
    uint32_t half_open_per_address;        // further connects from it wait their turn
    uint32_t half_open_ms;                 // how long a connect may take
    uint32_t datagrams_per_s, bytes_per_s; // from one peer, with a second's burst
    // Unacknowledged, to one peer; past this it is dropped. Messages of 128 KiB or more are counted
    // apart, against four times as much.
    uint32_t queued_bytes;
    bool limit_loopback;                              // otherwise loopback counts as allowed
    transport_network allowed[TRANSPORT_MAX_ALLOWED]; // exempt from the limits by address
    uint32_t allowed_count;
} transport_limits;

transport_limits transport_default_limits(void);

// Port 0 picks a free one. `capacity` counts every connection, so leave some beyond the seats:
// a client must connect before it can prove itself, or be told that the server is full. On
// 0.0.0.0, each peer is answered from the address that it called.
transport *transport_listen(transport_address address, uint32_t capacity,
                            const transport_limits *limits, lockon_error *error);

// One socket with one peer, number 0. Polling gives TRANSPORT_CONNECTED or TRANSPORT_CLOSED.
transport *transport_connect(transport_address server, int64_t now_us, lockon_error *error);

// Moves a client to a new source port and tells nobody, as a NAT does. What waited at the old port
// is lost. Call it between drains.
bool transport_change_port(transport *t, lockon_error *error);

// Sends what is queued, tells every peer once that the connection is over, and frees all.
void transport_destroy(transport *t);

void transport_set_limits(transport *t, const transport_limits *limits);

typedef enum transport_event_type {
    TRANSPORT_CONNECTED,
    TRANSPORT_MESSAGE,
    TRANSPORT_CLOSED,
    // A datagram in the name of a vouched peer, from another address than its own. ENet never sees
    // it. The event has its last whole message, if any, and transport_read_stray has the rest.
    TRANSPORT_STRAY,
} transport_event_type;

typedef enum transport_cause {
    TRANSPORT_PEER_LEFT,
    TRANSPORT_TIMED_OUT,
    TRANSPORT_BACKLOG, // it stopped reading, and queued_bytes ran out
    TRANSPORT_CROWDED, // to a client: the server has too many connections from its address
    TRANSPORT_FULL,    // the listener has no connection left, or gave this one to a newcomer
} transport_cause;

// The cause as part of a sentence.
const char *transport_cause_text(transport_cause cause);

typedef struct transport_event {
    transport_event_type type;
    uint32_t peer; // below the capacity; reused after TRANSPORT_CLOSED or transport_close
    unsigned channel;
    uint8_t *bytes; // the caller may overwrite them; valid until the next poll
    size_t size;
    transport_cause cause; // TRANSPORT_CLOSED
} transport_event;

// Call until it returns false, on a timer and just before a tick. Each such drain reads a bounded
// number of datagrams, so a flood cannot hold the caller, and no datagram ends it early.
bool transport_poll(transport *t, int64_t now_us, transport_event *event);

// Only for speed: the peer that a datagram names, which has been read and is `ahead` places after
// the next to be handled. Nothing has been checked. UINT32_MAX if there is none.
uint32_t transport_upcoming_peer(const transport *t, uint32_t ahead);

// Says that a listener's peer has earned its connection. Until then it may have to give way to a
// newcomer, when no connection is left.
void transport_vouch(transport *t, uint32_t peer);

// The calls below act on the TRANSPORT_STRAY event that was just polled, and on the address that it
// came from. The caller decides whether that is the peer's new one.
typedef struct transport_stray {
    transport_address from;
    uint32_t local_ip;     // which of this machine's addresses it called, or 0
    uint64_t echo;         // the token of the probe that it answers, or 0
    int64_t home_heard_us; // when a datagram last came from the peer's own address
} transport_stray;

const transport_stray *transport_read_stray(const transport *t);

// Sends a token there, which any ENet client echoes by itself, in fewer bytes than a sealed
// message.
void transport_probe(transport *t, uint64_t token);

// Sends all of the peer's traffic there, until a datagram comes from its own address again. What
// comes from there is still stray. False if that address has no room for the connection.
bool transport_divert(transport *t);

// Makes the address that the peer is diverted to its own.
void transport_settle(transport *t);

// Copies and queues a message. False if it was dropped: the peer is gone or past queued_bytes
// (a poll then reports it), or an unreliable message is above transport_message_limit.
bool transport_send(transport *t, uint32_t peer, unsigned channel, const void *bytes, size_t size,
                    bool reliable);

// Sends what is queued. Some unreliable messages may have gone already.
void transport_flush(transport *t, int64_t now_us);

// Ends a connection once its queued messages have arrived, or after a short wait. No further event
// names it.
void transport_close(transport *t, uint32_t peer);

// How many closed connections are still delivering their last messages.
uint32_t transport_closing_count(const transport *t);

// The largest unreliable message that fits the peer's MTU: 548 bytes or more.
size_t transport_message_limit(const transport *t, uint32_t peer);
size_t transport_queued_bytes(const transport *t, uint32_t peer);
transport_address transport_peer_address(const transport *t, uint32_t peer);

transport_address transport_local_address(const transport *t);

// For poll(2) and its kin; only the transport may read it.
intptr_t transport_socket(const transport *t);

// Returns when a datagram waits, a signal arrives or the time is up.
void transport_wait(transport *t, uint32_t timeout_ms);

// What the system granted of the 4 MiB that a listener asks for.
size_t transport_receive_buffer_bytes(const transport *t);

// clang-format off
#define TRANSPORT_DROPS(X) \
    X(TRANSPORT_DROP_GARBAGE, "garbage") \
    X(TRANSPORT_DROP_OVERSIZED, "oversized") \
    X(TRANSPORT_DROP_RATE, "rate") \
    X(TRANSPORT_DROP_HALF_OPEN, "halfOpen") \
    X(TRANSPORT_DROP_PER_ADDRESS, "perAddress") \
    X(TRANSPORT_DROP_FULL, "full") \
    X(TRANSPORT_DROP_BACKLOG, "backlog") \
    X(TRANSPORT_DROP_SOCKET_ERROR, "socketError") \
    X(TRANSPORT_DROP_OVERFLOW, "overflow") \
    X(TRANSPORT_DROP_REPEATED, "repeated") \
    X(TRANSPORT_DROP_STRAY, "stray")
typedef enum transport_drop { TRANSPORT_DROPS(LOCKON_ENUMERATOR) TRANSPORT_DROP_COUNT } transport_drop;
// clang-format on
extern const name_list transport_drop_names;

// Since creation. Bytes are UDP payload.
typedef struct transport_counters {
    uint64_t datagrams_in, datagrams_out, bytes_in, bytes_out;
    uint64_t dropped[TRANSPORT_DROP_COUNT]; // datagrams, connects or peers, by cause
} transport_counters;

const transport_counters *transport_read_counters(transport *t);

#endif
