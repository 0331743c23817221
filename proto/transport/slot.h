// What the transport keeps beside the ENet peer of the same index.
#ifndef TRANSPORT_SLOT_H
#define TRANSPORT_SLOT_H

#include <enet/enet.h>

#include "base/token_bucket.h"
#include "udp.h"
#include "window.h"

typedef enum slot_state {
    SLOT_FREE,    // or half-open: the caller has not heard of it
    SLOT_OPEN,    // the caller knows it
    SLOT_ENDED,   // the caller is yet to hear that it closed
    SLOT_CLOSING, // the caller closed it, and its last messages are on their way
} slot_state;

typedef struct slot {
    slot_state state;
    transport_cause cause;  // SLOT_ENDED
    bool answered;          // half-open, and heard from since its connect
    bool heard;             // half-open, and heard from since the last sweep, if only its connect
    bool vouched;           // open, and not to be displaced
    bool busy;              // open, and ENet may have something to send to it
    bool diverted;          // ENet has an address that is on trial, and `home` is the peer's own
    uint16_t follower;      // the peer that was sent to after it, the last time
    enet_uint32 local_host; // the address that it called
    int64_t began_us;       // when it began to connect
    int64_t since_us;       // when it began to connect or to close; when open, when it last spoke
    size_t queued_bytes, queued_burst_bytes; // of ordinary messages, and of very large ones
    uint64_t round;                          // the last in which it was sent a message
    token_bucket datagrams, bytes;
    window window;
    udp_route home;
} slot;

#endif
