#include "window.h"

enum {
    FIRST_DATAGRAMS = 6,
    LEAST_DATAGRAMS = 2,
    QUEUE_MS = 100, // that it aims for
    MAX_GROWTH = 4, // in one round
};

static uint32_t within(const window *w, const ENetPeer *peer, uint64_t bytes) {
    if (bytes > w->most_bytes) return w->most_bytes;
    return bytes < LEAST_DATAGRAMS * peer->mtu ? LEAST_DATAGRAMS * peer->mtu : (uint32_t)bytes;
}

// A full window takes one round trip to deliver, which gives the link's rate.
static void resize(window *w, const ENetPeer *peer) {
    uint32_t queue_ms = (uint32_t)w->least_ms - w->base_ms;
    if (queue_ms <= QUEUE_MS / 2) {
        w->bytes =
            within(w, peer, (uint64_t)w->bytes * (queue_ms <= QUEUE_MS / 4 ? MAX_GROWTH : 2));
        return;
    }
    // What the least window does not cure is a longer route, or somebody else's queue.
    if (w->bytes <= LEAST_DATAGRAMS * peer->mtu) w->base_ms += (uint16_t)(queue_ms / 2);
    w->bytes = within(w, peer, (uint64_t)w->bytes * (w->base_ms + QUEUE_MS) / w->least_ms);
}

void window_follow(window *w, ENetPeer *peer, uint32_t count, uint16_t sent_ms, int64_t now_us) {
    uint16_t round_trip_ms = (uint16_t)(now_us / 1000 - sent_ms);
    if (!w->bytes) {
        *w =
            (window){.most_bytes = peer->windowSize, .base_ms = UINT16_MAX, .least_ms = UINT16_MAX};
        w->bytes = within(w, peer, (uint64_t)FIRST_DATAGRAMS * peer->mtu);
    }
    if (round_trip_ms < w->base_ms) w->base_ms = round_trip_ms;
    w->filled |= peer->reliableDataInTransit + peer->mtu > w->bytes;
    uint32_t round = w->bytes / peer->mtu;
    // A round begins once the window is full. Earlier messages say nothing of what that would meet.
    if (w->filled) w->acknowledged += (uint16_t)count;
    // The start of a burst meets no queue, so only the end of a round counts.
    if (4 * w->acknowledged > 3 * round && round_trip_ms < w->least_ms) w->least_ms = round_trip_ms;
    if (w->filled && w->acknowledged >= round) {
        resize(w, peer);
        w->acknowledged = 0;
        w->least_ms = UINT16_MAX;
        w->filled = false;
    }
    peer->windowSize = w->bytes; // each time, since a peer can have ENet change it
}
