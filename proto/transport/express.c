#include "express.h"

#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"

// This file reads and writes the sequence numbers inside ENet's peers and channels, which ENet does
// not promise to keep. Before you widen the range, compare its protocol.c and peer.c with what is
// done here, and run the transport's tests against it.
#if ENET_VERSION < ENET_VERSION_CREATE(1, 3, 17) || ENET_VERSION > ENET_VERSION_CREATE(1, 3, 18)
#error "Lockon needs ENet 1.3.17 or 1.3.18"
#endif

enum {
    HEADER_BYTES = offsetof(ENetProtocolHeader, sentTime), // which only reliable traffic has
    PREFIX_BYTES = HEADER_BYTES + sizeof(ENetProtocolSendUnreliable),
    OUTBOX_BYTES = 16 << 10,
    SHORT_BYTES = 96, // a datagram with an input or two
};

struct express {
    udp *udp;
    size_t outbox_size, waiting;
    udp_departure datagrams[UDP_MAX_BATCH];
    ENetBuffer parts[UDP_MAX_BATCH];
    uint8_t outbox[OUTBOX_BYTES];
};

express *express_create(udp *u) {
    express *e = calloc(1, sizeof *e);
    if (e) e->udp = u;
    return e;
}

void express_destroy(express *e) {
    free(e);
}

static ENetChannel *channel_of(ENetPeer *peer, unsigned index) {
    bool open = peer->state == ENET_PEER_STATE_CONNECTED && index < peer->channelCount;
    return open ? &peer->channels[index] : NULL;
}

// Whether ENet would deliver it at once, with nothing ahead of it.
static bool is_next(ENetPeer *peer, ENetChannel *channel, const ENetProtocolSendUnreliable *c) {
    return ENET_NET_TO_HOST_16(c->header.reliableSequenceNumber) ==
               channel->incomingReliableSequenceNumber &&
           ENET_NET_TO_HOST_16(c->unreliableSequenceNumber) >
               channel->incomingUnreliableSequenceNumber &&
           enet_list_empty(&channel->incomingUnreliableCommands) &&
           enet_list_empty(&peer->dispatchedCommands);
}

bool express_take(ENetPeer *peer, udp_arrival *arrival, transport_event *event) {
    uint8_t *bytes = arrival->bytes;
    ENetProtocolSendUnreliable command;
    if (arrival->size < PREFIX_BYTES || bytes[0] << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)
        return false;
    size_t size = arrival->size - PREFIX_BYTES;
    memcpy(&command, bytes + HEADER_BYTES, sizeof command);
    ENetChannel *channel = channel_of(peer, command.header.channelID);
    if (command.header.command != ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE ||
        ENET_NET_TO_HOST_16(command.dataLength) != size || !channel ||
        !is_next(peer, channel, &command))
        return false;

    channel->incomingUnreliableSequenceNumber =
        ENET_NET_TO_HOST_16(command.unreliableSequenceNumber);
    *event = (transport_event){.type = TRANSPORT_MESSAGE,
                               .peer = peer->incomingPeerID,
                               .channel = command.header.channelID,
                               .bytes = bytes + PREFIX_BYTES,
                               .size = size};
    return true;
}

bool express_send(express *e, ENetPeer *peer, enet_uint32 local_host, unsigned channel,
                  const void *bytes, size_t size) {
    ENetChannel *c = channel_of(peer, channel);
    // When the numbers run out, ENet starts them again by sending one message reliably.
    if (!c || c->outgoingUnreliableSequenceNumber == UINT16_MAX) return false;
    if (e->waiting == UDP_MAX_BATCH || PREFIX_BYTES + size > OUTBOX_BYTES - e->outbox_size)
        express_flush(e);

    c->outgoingUnreliableSequenceNumber++;
    uint16_t header = ENET_HOST_TO_NET_16(
        peer->outgoingPeerID | peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
    ENetProtocolSendUnreliable command = {
        .header.command = ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE,
        .header.channelID = (enet_uint8)channel,
        .header.reliableSequenceNumber = ENET_HOST_TO_NET_16(c->outgoingReliableSequenceNumber),
        .unreliableSequenceNumber = ENET_HOST_TO_NET_16(c->outgoingUnreliableSequenceNumber),
        .dataLength = ENET_HOST_TO_NET_16((uint16_t)size),
    };
    uint8_t *at = e->outbox + e->outbox_size;
    memcpy(at, &header, HEADER_BYTES);
    memcpy(at + HEADER_BYTES, &command, sizeof command);
    memcpy(at + PREFIX_BYTES, bytes, size);
    ENetBuffer *part = &e->parts[e->waiting];
    *part = (ENetBuffer){.data = at, .dataLength = PREFIX_BYTES + size};
    e->datagrams[e->waiting++] = (udp_departure){{peer->address, local_host}, part, 1};
    e->outbox_size += PREFIX_BYTES + size;
    return true;
}

void express_flush(express *e) {
    udp_send(e->udp, e->datagrams, e->waiting);
    e->waiting = 0;
    e->outbox_size = 0;
}

void express_prefetch(const express *e) {
    prefetch(e, offsetof(express, datagrams[1]));
    prefetch(e->parts, sizeof *e->parts);
    prefetch(e->outbox, SHORT_BYTES);
}
