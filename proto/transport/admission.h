// Which datagrams reach ENet: who may connect, and how much a peer may send.
#ifndef TRANSPORT_ADMISSION_H
#define TRANSPORT_ADMISSION_H

#include "slot.h"
#include "udp.h"

enum { ADDRESS_BUCKETS = 4096 };

// The first five are the transport's, and are borrowed.
typedef struct admission {
    ENetHost *host;
    slot *slots;
    udp *udp;
    const transport_limits *limits;
    transport_counters *counters;
    token_bucket all_connects, all_strays;
    token_bucket *connects, *strays; // one for each bucket of addresses; NULL unless it listens
    uint32_t salt;
} admission;

// Lets it take connects. False without memory.
bool admission_listen(admission *a);
void admission_free(admission *a);

typedef struct ruling {
    ENetPeer *peer; // whose datagram it is; NULL if it was dropped, or has been dealt with
    bool displaced; // it is a connect, and has taken the slot of a peer that the caller knew
    uint32_t commands;
    slot *leaving; // it is this open peer's disconnect, which ENet is not to see
    transport_cause cause;
    bool stray; // it names a vouched peer, from another address than that peer's own
} ruling;

// No slot may be SLOT_ENDED, since a connect could take it before its end is reported.
ruling admission_judge(admission *a, const udp_arrival *arrival, int64_t now_us);

// Whether the peer may be sent to there, within the limits by address.
bool admission_has_room(admission *a, const ENetPeer *peer, ENetAddress at);

// Counts against the peer's rate what ENet will spend on a datagram of that many commands.
void admission_charge_for_searches(admission *a, ENetPeer *peer, uint32_t commands, int64_t now_us);

// Resets the peer if it is half-open and out of time.
void admission_expire(admission *a, ENetPeer *peer, int64_t now_us);

// A disconnect carries its cause as ENet's data word.
transport_cause admission_word_cause(uint32_t word);

#endif
