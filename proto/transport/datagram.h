// Reading an ENet datagram before ENet does, to keep from it what it would waste memory on.
#ifndef DATAGRAM_H
#define DATAGRAM_H

#include <stddef.h>
#include <stdint.h>

typedef enum datagram_kind {
    DATAGRAM_GARBAGE,
    DATAGRAM_OVERSIZED, // holds or begins a message above the limit
    DATAGRAM_CONNECT,
    DATAGRAM_DISCONNECT, // and nothing else
    DATAGRAM_TRAFFIC,
} datagram_kind;

typedef struct datagram {
    datagram_kind kind;
    uint16_t peer;     // the receiver's number for the sender; in a connect, the sender's own
    uint8_t session;   // two bits that tell one use of that number from the next
    uint32_t commands; // of traffic: its messages, acknowledgements and the like
    uint32_t word;     // connect: its id, as ENet stores it; disconnect: its data

    // Of traffic: where its last whole message is, which has no size if there is none.
    uint8_t channel;
    uint16_t message_at, message_size;
    uint16_t acknowledgements, sent_ms; // how many, and the time that the last one returns
    uint64_t echo;                      // the token of the probe that it answers, or 0
} datagram;

datagram datagram_read(const uint8_t *bytes, size_t size, size_t message_limit);

// A probe is four of ENet's pings, whose sequence numbers spell a token. They are on a channel that
// no connection has, so ENet acknowledges them and keeps nothing of them.
enum { PROBE_PINGS = 4, PROBE_BYTES = 4 + 4 * PROBE_PINGS };

// `header` is the receiver's peer and session numbers, as ENet packs them.
void datagram_write_probe(uint8_t out[PROBE_BYTES], unsigned header, uint64_t token,
                          int64_t now_us);

#endif
