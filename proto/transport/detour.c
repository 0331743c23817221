#include "detour.h"

#include <assert.h>

#include "address.h"
#include "datagram.h"

void detour_take(detour *d, admission *a, udp_arrival *arrival, transport_event *event) {
    datagram read = datagram_read(arrival->bytes, arrival->size, a->host->maximumPacketSize);
    assert(read.kind == DATAGRAM_TRAFFIC && read.peer < a->host->peerCount);
    *d = (detour){.peer = &a->host->peers[read.peer],
                  .slot = &a->slots[read.peer],
                  .route = arrival->route,
                  .stray = {.from = address_from_enet(arrival->route.remote),
                            .local_ip = ENET_NET_TO_HOST_32(arrival->route.local_host),
                            .echo = read.echo,
                            .home_heard_us = a->slots[read.peer].since_us}};
    *event = (transport_event){.type = TRANSPORT_STRAY,
                               .peer = read.peer,
                               .channel = read.channel,
                               .bytes = arrival->bytes + read.message_at,
                               .size = read.message_size};
}

void detour_probe(const detour *d, admission *a, uint64_t token, int64_t now_us) {
    unsigned session = (unsigned)d->peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    uint8_t bytes[PROBE_BYTES];
    datagram_write_probe(bytes, d->peer->outgoingPeerID | session, token, now_us);
    ENetBuffer buffer = {.data = bytes, .dataLength = sizeof bytes};
    udp_send(a->udp, &(udp_departure){d->route, &buffer, 1}, 1);
}

bool detour_divert(const detour *d, admission *a) {
    slot *s = d->slot;
    if (s->state != SLOT_OPEN || !admission_has_room(a, d->peer, d->route.remote)) return false;
    if (!s->diverted) s->home = (udp_route){d->peer->address, s->local_host};
    s->diverted = true;
    s->local_host = d->route.local_host;
    d->peer->address = d->route.remote;
    return true;
}

void detour_settle(const detour *d, int64_t now_us) {
    assert(d->slot->diverted);
    d->slot->diverted = false;
    if (d->slot->state == SLOT_OPEN) d->slot->since_us = now_us;
}
