#if defined(__linux__)
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sendmmsg
#endif
#include "express.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_BYTES = offsetof(ENetProtocolHeader, sentTime), // which only reliable traffic has
    PREFIX_BYTES = HEADER_BYTES + sizeof(ENetProtocolSendUnreliable),
    INBOX_BYTES = 32 << 10,
    OUTBOX_BYTES = 16 << 10,
    OUTBOX_DATAGRAMS = 64,
};

// Stands before each message in the inbox.
typedef struct envelope {
    uint16_t peer, size;
    uint8_t channel;
} envelope;

struct express {
    ENetHost *host;
    transport_counters *counters;
    size_t inbox_size, inbox_read, outbox_size;
    unsigned waiting;
    ENetAddress addresses[OUTBOX_DATAGRAMS];
    ENetBuffer datagrams[OUTBOX_DATAGRAMS];
    uint8_t outbox[OUTBOX_BYTES], inbox[INBOX_BYTES];
};

express *express_create(ENetHost *host, transport_counters *counters) {
    express *e = calloc(1, sizeof *e);
    if (!e) return NULL;
    e->host = host;
    e->counters = counters;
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

bool express_take(express *e, ENetPeer *peer) {
    const uint8_t *bytes = e->host->receivedData;
    ENetProtocolSendUnreliable command;
    if (e->host->receivedDataLength < PREFIX_BYTES ||
        bytes[0] << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)
        return false;
    size_t size = e->host->receivedDataLength - PREFIX_BYTES;
    memcpy(&command, bytes + HEADER_BYTES, sizeof command);
    if (e->inbox_read == e->inbox_size) e->inbox_read = e->inbox_size = 0;
    ENetChannel *channel = channel_of(peer, command.header.channelID);
    if (command.header.command != ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE ||
        ENET_NET_TO_HOST_16(command.dataLength) != size || !channel ||
        !is_next(peer, channel, &command) || sizeof(envelope) + size > INBOX_BYTES - e->inbox_size)
        return false;

    channel->incomingUnreliableSequenceNumber =
        ENET_NET_TO_HOST_16(command.unreliableSequenceNumber);
    envelope head = {peer->incomingPeerID, (uint16_t)size, command.header.channelID};
    memcpy(e->inbox + e->inbox_size, &head, sizeof head);
    memcpy(e->inbox + e->inbox_size + sizeof head, bytes + PREFIX_BYTES, size);
    e->inbox_size += sizeof head + size;
    return true;
}

bool express_next(express *e, transport_event *event) {
    if (e->inbox_read == e->inbox_size) return false;
    envelope head;
    memcpy(&head, e->inbox + e->inbox_read, sizeof head);
    *event = (transport_event){.type = TRANSPORT_MESSAGE,
                               .peer = head.peer,
                               .channel = head.channel,
                               .bytes = e->inbox + e->inbox_read + sizeof head,
                               .size = head.size};
    e->inbox_read += sizeof head + head.size;
    return true;
}

bool express_send(express *e, ENetPeer *peer, unsigned channel, const void *bytes, size_t size) {
    ENetChannel *c = channel_of(peer, channel);
    // When the numbers run out, ENet starts them again by sending one message reliably.
    if (!c || c->outgoingUnreliableSequenceNumber == UINT16_MAX) return false;
    if (e->waiting == OUTBOX_DATAGRAMS || PREFIX_BYTES + size > OUTBOX_BYTES - e->outbox_size)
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
    e->addresses[e->waiting] = peer->address;
    e->datagrams[e->waiting++] = (ENetBuffer){.data = at, .dataLength = PREFIX_BYTES + size};
    e->outbox_size += PREFIX_BYTES + size;
    return true;
}

// Sends from `first` on, and returns how many went. Below 1, the first of them did not.
static int send_some(express *e, unsigned first) {
#if defined(__linux__)
    struct sockaddr_in names[OUTBOX_DATAGRAMS];
    struct iovec parts[OUTBOX_DATAGRAMS];
    struct mmsghdr messages[OUTBOX_DATAGRAMS];
    for (unsigned i = first; i < e->waiting; i++) {
        names[i] = (struct sockaddr_in){.sin_family = AF_INET,
                                        .sin_port = ENET_HOST_TO_NET_16(e->addresses[i].port),
                                        .sin_addr.s_addr = e->addresses[i].host};
        parts[i] = (struct iovec){e->datagrams[i].data, e->datagrams[i].dataLength};
        messages[i].msg_hdr = (struct msghdr){.msg_name = &names[i],
                                              .msg_namelen = sizeof names[i],
                                              .msg_iov = &parts[i],
                                              .msg_iovlen = 1};
    }
    return sendmmsg(e->host->socket, messages + first, e->waiting - first, MSG_NOSIGNAL);
#else
    return enet_socket_send(e->host->socket, &e->addresses[first], &e->datagrams[first], 1) > 0;
#endif
}

void express_flush(express *e) {
    for (unsigned next = 0; next < e->waiting;) {
        int sent = send_some(e, next);
        if (sent < 1) { // that one is lost, and the other peers' still go
            e->counters->dropped[TRANSPORT_DROP_SOCKET_ERROR]++;
            next++;
        }
        for (; sent > 0; sent--) {
            e->counters->datagrams_out++;
            e->counters->bytes_out += e->datagrams[next++].dataLength;
        }
    }
    e->waiting = 0;
    e->outbox_size = 0;
}
