// How much reliable data may be on its way to a peer. Left to itself ENet sends 64 KiB at once,
// which is four seconds of a 128 kbit/s link: snapshots wait behind it, and ENet takes the wait for
// loss and sends it all again. So the window follows the round trip, and keeps the queue short.
#ifndef TRANSPORT_WINDOW_H
#define TRANSPORT_WINDOW_H

#include <enet/enet.h>
#include <stdbool.h>
#include <stdint.h>

// All zero until the first acknowledgement.
typedef struct window {
    uint32_t bytes, most_bytes;
    uint16_t base_ms; // the round trip with no queue
    // Of this round, which lasts for a window's worth of acknowledgements from when it is full.
    uint16_t acknowledged, least_ms;
    bool filled;
} window;

// Call it before ENet sees a datagram with that many acknowledgements. The last of them returns
// `sent_ms`, the low bits of the time at which its command went out.
void window_follow(window *w, ENetPeer *peer, uint32_t count, uint16_t sent_ms, int64_t now_us);

#endif
