// What the transport's files share.
#ifndef STATE_H
#define STATE_H

#include <enet/enet.h>

#include "base/token_bucket.h"
#include "engine.h"
#include "express.h"

typedef enum slot_state {
    SLOT_FREE,    // or half-open: the caller has not heard of it
    SLOT_OPEN,    // the caller knows it
    SLOT_DOOMED,  // the caller is yet to hear that it closed
    SLOT_CLOSING, // the caller closed it, and its last messages are on their way
} slot_state;

// What the transport keeps beside the ENet peer of the same index.
typedef struct slot {
    slot_state state;
    transport_cause cause;  // SLOT_DOOMED
    bool answered;          // half-open, and heard from since its connect
    bool vouched;           // open, and not to be displaced
    bool busy;              // open, and ENet may have something to send to it
    enet_uint32 local_host; // the address that it called
    int64_t began_us;       // when it began to connect
    int64_t since_us;       // when it began to connect or to close; when open, when it last spoke
    size_t queued_bytes, queued_burst_bytes; // of ordinary messages, and of very large ones
    uint64_t round;                          // the last in which it was sent a message
    token_bucket datagrams, bytes;
} slot;

enum { ADDRESS_BUCKETS = 4096 };

struct transport {
    ENetHost *host; // its `peers` run parallel to `slots`
    udp udp;
    engine engine;
    bool listening;
    express *express; // of a listener
    uint64_t round;   // from 1; each flush starts another
    transport_limits limits;
    transport_counters counters;
    int64_t now_us, sweep_due_us;
    token_bucket all_connects, *connects; // of a listener, which has one for each bucket
    uint32_t salt;

    bool drained;        // the socket is empty, or this drain has read all that it may
    uint32_t read;       // datagrams, in this drain
    uint32_t doomed;     // how many slots are
    ENetPacket *lent;    // behind the last event's bytes
    udp_arrival arrival; // the datagram in hand
    slot slots[];
};

transport_address address_from_enet(ENetAddress address);
ENetAddress address_to_enet(transport_address address);

// Has the next poll report an open peer as closed, after the messages that it has already sent.
void transport_doom(transport *t, slot *s, transport_cause cause);

typedef struct admission {
    ENetPeer *peer; // whose datagram it is; NULL if it was dropped, or has been dealt with
    bool displaced; // it is a connect, and has taken the slot of a peer that the caller knew
    uint32_t commands;
} admission;

// Judges the datagram in hand. No slot may be doomed.
admission admission_judge(transport *t);

// Counts against the peer's rate what ENet will spend on a datagram of that many commands.
void admission_charge_for_searches(transport *t, ENetPeer *peer, uint32_t commands);

// Resets the peer if it is half-open and out of time.
void admission_expire(transport *t, ENetPeer *peer);

// A disconnect carries its cause as ENet's data word.
transport_cause admission_word_cause(uint32_t word);

#endif
