// The stray datagram that a listener has in hand, and what it can do about that datagram's address.
#ifndef TRANSPORT_DETOUR_H
#define TRANSPORT_DETOUR_H

#include "admission.h"

typedef struct detour {
    ENetPeer *peer; // that the datagram names
    slot *slot;
    udp_route route;
    transport_stray stray;
} detour;

// Takes an arrival that admission found stray. The event's bytes are the arrival's.
void detour_take(detour *d, admission *a, udp_arrival *arrival, transport_event *event);

// As transport_probe, transport_divert and transport_settle.
void detour_probe(const detour *d, admission *a, uint64_t token, int64_t now_us);
bool detour_divert(const detour *d, admission *a);
void detour_settle(const detour *d, int64_t now_us);

#endif
