#include <assert.h>
#include <enet/enet.h>
#include <enet/time.h>
#include <stdlib.h>
#include <string.h>

#include "address.h"
#include "admission.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/prefetch.h"
#include "detour.h"
#include "enet_host.h"
#include "engine.h"
#include "express.h"

_Static_assert((int)TRANSPORT_DATAGRAM_BYTES == UDP_MAX_BYTES, "a carrier has room for any");

const name_list transport_drop_names = NAME_LIST(TRANSPORT_DROPS);

enum {
    SOCKET_BUFFER_BYTES = 4 << 20,
    // Above the protocol's limit, so that a session sees a message that is a little too long and
    // can say so.
    LISTENER_MESSAGE_BYTES = 2 * MAX_CLIENT_MESSAGE_BYTES,
    LISTENER_WAITING_BYTES = 32 << 10,
    SERVER_MESSAGE_BYTES = 4 << 20,
    QUEUED_OVERHEAD_BYTES = 256, // what ENet allocates beside each message

    // A message this large is a spectator's tick of mass splash. Several come in a row, faster than
    // any link takes them, so they have room of their own: this many times the limit.
    BURST_MESSAGE_BYTES = 128 << 10,
    BURST_LIMITS = 4,

    MIN_DRAIN_DATAGRAMS = 2048,
    // Datagrams a read. A client rarely finds more than one.
    LISTENER_BATCH = 32,
    CLIENT_BATCH = TRANSPORT_MOST_DELIVERED,
    USUAL_ARRIVAL_BYTES = 192,

    SWEEP_US = 100000,
    CLOSING_US = 2000000,
    SILENCE_MS = 120000, // a backstop: sealed traffic decides much sooner whether a peer is alive
    MAX_RESEND_WAIT_MS = 400,
};

struct transport {
    ENetHost *host; // its `peers` run parallel to `slots`
    udp udp;
    engine engine;
    admission admission;
    detour detour; // of the last TRANSPORT_STRAY
    bool listening;
    express *express;
    uint32_t last_addressee;
    uint64_t round; // from 1; each flush starts another
    transport_limits limits;
    transport_counters counters;
    int64_t now_us, sweep_due_us;

    bool drained;     // the socket is empty, or this drain has read all that it may
    uint32_t read;    // datagrams, in this drain
    uint32_t ended;   // how many slots are SLOT_ENDED
    ENetPacket *lent; // behind the last event's bytes
    slot slots[];
};

const char *transport_cause_text(transport_cause cause) {
    switch (cause) {
    case TRANSPORT_PEER_LEFT: return "the other end closed the connection";
    case TRANSPORT_TIMED_OUT: return "the connection timed out";
    case TRANSPORT_BACKLOG: return "too much was waiting to be read";
    case TRANSPORT_CROWDED: return "the server has too many connections from this address";
    case TRANSPORT_FULL: return "the server is full";
    }
    return "unknown";
}

static transport *create(const ENetAddress *address, uint32_t capacity, lockon_error *cause) {
    if (enet_initialize() != 0) { // Windows counts these, so each has its enet_deinitialize
        error_set(cause, "the system's sockets did not start");
        return NULL;
    }
    transport *t = calloc(1, sizeof *t + capacity * sizeof(slot));
    if (t) t->host = enet_host_create(address, capacity, TRANSPORT_CHANNELS, 0, 0);
    if (!t || !t->host ||
        !udp_open(&t->udp, t->host->socket, address && address->host == ENET_HOST_ANY,
                  address ? LISTENER_BATCH : CLIENT_BATCH, &t->counters)) {
        udp_explain_failure(cause);
        if (t) enet_host_destroy(t->host);
        free(t);
        enet_deinitialize();
        return NULL;
    }
    engine_start(&t->engine, t->host, &t->udp);
    t->express = express_create(&t->udp);
    t->limits = transport_default_limits();
    t->sweep_due_us = INT64_MIN;
    t->round = 1;
    t->admission = (admission){.host = t->host,
                               .slots = t->slots,
                               .udp = &t->udp,
                               .limits = &t->limits,
                               .counters = &t->counters};
    enet_socket_set_option(t->udp.socket, ENET_SOCKOPT_BROADCAST, 0);
    return t;
}

transport *transport_listen(transport_address address, uint32_t capacity,
                            const transport_limits *limits, lockon_error *error) {
    if (capacity > ENET_PROTOCOL_MAXIMUM_PEER_ID) capacity = ENET_PROTOCOL_MAXIMUM_PEER_ID;
    ENetAddress local = address_to_enet(address);
    lockon_error cause;
    transport *t = create(&local, capacity, &cause);
    if (!t) {
        char text[TRANSPORT_ADDRESS_BYTES];
        error_set(error, "cannot listen on UDP %s: %s", transport_address_text(address, text),
                  cause.message);
        return NULL;
    }
    if (!t->express || !admission_listen(&t->admission)) {
        transport_destroy(t);
        error_set(error, "out of memory");
        return NULL;
    }
    t->listening = true;
    t->limits = *limits;
    t->host->maximumPacketSize = LISTENER_MESSAGE_BYTES;
    t->host->maximumWaitingData = LISTENER_WAITING_BYTES;
    enet_socket_set_option(t->udp.socket, ENET_SOCKOPT_RCVBUF, SOCKET_BUFFER_BYTES);
    enet_socket_set_option(t->udp.socket, ENET_SOCKOPT_SNDBUF, SOCKET_BUFFER_BYTES);
    return t;
}

transport *transport_connect(transport_address server, int64_t now_us, lockon_error *error) {
    if (server.port == 0) {
        error_set(error, "cannot connect to port 0");
        return NULL;
    }
    // A listener on every address answers from loopback.
    if (server.ip == 0) server.ip = 0x7f000001;
    lockon_error cause;
    transport *t = create(NULL, 1, &cause);
    if (!t) {
        error_set(error, "cannot open a UDP socket: %s", cause.message);
        return NULL;
    }
    t->host->maximumPacketSize = SERVER_MESSAGE_BYTES;
    t->host->maximumWaitingData = 2 * SERVER_MESSAGE_BYTES;
    ENetAddress remote = address_to_enet(server);
    if (!t->express || !enet_host_connect(t->host, &remote, TRANSPORT_CHANNELS, 0)) {
        transport_destroy(t);
        error_set(error, "out of memory");
        return NULL;
    }
    t->slots[0].since_us = now_us;
    transport_flush(t, now_us);
    return t;
}

bool transport_change_port(transport *t, lockon_error *error) {
    assert(!t->listening);
    // The old one is still open, so the system cannot give out its port again.
    ENetSocket socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (socket == ENET_SOCKET_NULL || enet_socket_bind(socket, NULL) != 0) {
        lockon_error cause;
        udp_explain_failure(&cause);
        error_set(error, "cannot open a UDP socket: %s", cause.message);
        enet_socket_destroy(socket);
        return false;
    }
    enet_socket_set_option(socket, ENET_SOCKOPT_NONBLOCK, 1);
    enet_socket_set_option(socket, ENET_SOCKOPT_RCVBUF, ENET_HOST_RECEIVE_BUFFER_SIZE);
    udp_replace_socket(&t->udp, socket);
    return true;
}

static void disconnect(transport *t, size_t peer, transport_cause cause) {
    engine_disconnect(&t->engine, &t->host->peers[peer], t->slots[peer].local_host, cause);
}

void transport_destroy(transport *t) {
    if (!t) return;
    enet_packet_destroy(t->lent);
    transport_flush(t, t->now_us);
    for (size_t i = 0; i < t->host->peerCount; i++) disconnect(t, i, TRANSPORT_PEER_LEFT);
    udp_close(&t->udp);
    enet_host_destroy(t->host);
    express_destroy(t->express);
    admission_free(&t->admission);
    free(t);
    enet_deinitialize();
}

void transport_set_limits(transport *t, const transport_limits *limits) {
    t->limits = *limits;
}

void transport_vouch(transport *t, uint32_t peer) {
    t->slots[peer].vouched = true;
}

const transport_stray *transport_read_stray(const transport *t) {
    return &t->detour.stray;
}

void transport_probe(transport *t, uint64_t token) {
    detour_probe(&t->detour, &t->admission, token, t->now_us);
}

bool transport_divert(transport *t) {
    return detour_divert(&t->detour, &t->admission);
}

void transport_settle(transport *t) {
    detour_settle(&t->detour, t->now_us);
}

// Has the next poll report an open peer as closed, after the messages that it has already sent.
static void close_later(transport *t, slot *s, transport_cause cause) {
    if (s->state != SLOT_OPEN) return;
    s->state = SLOT_ENDED;
    s->cause = cause;
    t->ended++;
}

static void set_state(transport *t, slot *s, slot_state state) {
    if (s->state == SLOT_ENDED) t->ended--;
    s->state = state;
    s->since_us = t->now_us;
}

// ENet doubles its wait after each loss, without end: at 20% loss, some messages take many seconds.
static void limit_backoff(ENetPeer *peer) {
    enet_uint32 round_trip_ms = peer->roundTripTime + 4 * peer->roundTripTimeVariance;
    enet_uint32 limit_ms = round_trip_ms > MAX_RESEND_WAIT_MS ? round_trip_ms : MAX_RESEND_WAIT_MS;
    ENetList *sent = &peer->sentReliableCommands;
    for (ENetListIterator i = enet_list_begin(sent); i != enet_list_end(sent); i = i->next) {
        ENetOutgoingCommand *command = (ENetOutgoingCommand *)i;
        if (command->roundTripTimeout > limit_ms) command->roundTripTimeout = limit_ms;
        enet_uint32 due_ms = command->sentTime + command->roundTripTimeout;
        if (ENET_TIME_LESS(due_ms, peer->nextTimeout)) peer->nextTimeout = due_ms;
    }
}

static void sweep(transport *t) {
    t->sweep_due_us = t->now_us + SWEEP_US;
    for (size_t i = 0; i < t->host->peerCount; i++) {
        ENetPeer *peer = &t->host->peers[i];
        slot *s = &t->slots[i];
        int64_t age_us = t->now_us - s->since_us;
        if (s->state == SLOT_FREE && t->listening) {
            // A client that repeats its connect, or whose last acknowledgement was lost, waits to
            // be asked again. A silent one may be a forged address, so its replies thin out.
            if (s->heard && peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT)
                limit_backoff(peer);
            s->heard = false;
            admission_expire(&t->admission, peer, t->now_us);
        } else if (s->state == SLOT_CLOSING && age_us >= CLOSING_US) {
            disconnect(t, i, TRANSPORT_PEER_LEFT);
            set_state(t, s, SLOT_FREE);
        } else if (s->state == SLOT_OPEN && age_us >= SILENCE_MS * 1000LL) {
            close_later(t, s, TRANSPORT_TIMED_OUT);
        } else {
            limit_backoff(peer);
        }
    }
}

static void open_peer(transport *t, ENetPeer *peer, slot *s) {
    enet_peer_throttle_configure(peer, 5000, 2, 0); // or a rising round trip drops snapshots
    enet_peer_timeout(peer, 0, SILENCE_MS, SILENCE_MS);
    enet_peer_ping_interval(peer,
                            UINT32_MAX); // a ping proves nothing, and its answer is a datagram
    set_state(t, s, SLOT_OPEN);
    s->busy = true;
}

static bool is_known(const slot *s) {
    return s->state == SLOT_OPEN || s->state == SLOT_ENDED;
}

// False for an event that the caller is not to see.
static bool translate(transport *t, const ENetEvent *from, transport_event *event) {
    *event = (transport_event){.peer = from->peer->incomingPeerID, .channel = from->channelID};
    slot *s = &t->slots[event->peer];
    bool known = is_known(s);
    if (from->type == ENET_EVENT_TYPE_CONNECT) {
        event->type = TRANSPORT_CONNECTED;
        open_peer(t, from->peer, s);
        return true;
    }
    if (from->type == ENET_EVENT_TYPE_RECEIVE) {
        event->type = TRANSPORT_MESSAGE;
        event->bytes = from->packet->data;
        event->size = from->packet->dataLength;
        if (known) t->lent = from->packet;
        if (!known) enet_packet_destroy(from->packet);
        return known;
    }
    bool connecting = !t->listening && s->state == SLOT_FREE;
    event->type = TRANSPORT_CLOSED;
    event->cause = admission_word_cause(from->data);
    if (connecting && from->data == 0) event->cause = TRANSPORT_TIMED_OUT;
    if (s->state == SLOT_ENDED) event->cause = s->cause;
    set_state(t, s, SLOT_FREE);
    return known || connecting;
}

static void close_ended(transport *t, transport_event *event) {
    uint32_t peer = 0;
    while (t->slots[peer].state != SLOT_ENDED) peer++;
    slot *s = &t->slots[peer];
    *event = (transport_event){.type = TRANSPORT_CLOSED, .peer = peer, .cause = s->cause};
    disconnect(t, peer, s->cause);
    set_state(t, s, SLOT_FREE);
}

// The peer that a datagram names, which is yet to be checked, or UINT32_MAX.
static uint32_t named_peer(const transport *t, const udp_arrival *arrival) {
    if (arrival->size < 2) return UINT32_MAX;
    uint32_t peer = (arrival->bytes[0] << 8 | arrival->bytes[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    return peer < t->host->peerCount ? peer : UINT32_MAX;
}

uint32_t transport_upcoming_peer(const transport *t, uint32_t ahead) {
    const udp *u = &t->udp;
    return ahead < u->count - u->next ? named_peer(t, &u->arrivals[u->next + ahead]) : UINT32_MAX;
}

static void prefetch_peer(const transport *t, uint32_t index) {
    const ENetPeer *peer = &t->host->peers[index];
    prefetch(&t->slots[index], sizeof(slot));
    prefetch(peer, offsetof(ENetPeer, incomingBandwidth));
    prefetch(&peer->mtu, sizeof peer->mtu);
}

static void prefetch_channels(const ENetPeer *peer) {
    prefetch(peer->channels, peer->channelCount * sizeof *peer->channels);
}

// A server goes through its peers in the same order in every tick.
static void prefetch_followers(transport *t, uint32_t peer) {
    t->slots[t->last_addressee].follower = (uint16_t)peer;
    t->last_addressee = peer;
    uint32_t next = t->slots[peer].follower;
    prefetch_channels(&t->host->peers[next]);
    prefetch_peer(t, t->slots[next].follower);
}

// Of the batch that was just read.
static void prefetch_senders(const transport *t) {
    for (uint32_t i = 0; i < t->udp.count; i++) {
        uint32_t named = named_peer(t, &t->udp.arrivals[i]);
        if (named == UINT32_MAX) continue;
        const ENetPeer *peer = &t->host->peers[named];
        prefetch_peer(t, named);
        prefetch(&peer->dispatchedCommands, sizeof peer->dispatchedCommands);
        prefetch_channels(peer);
    }
}

// Most open peers have only express traffic, and ENet need not look at those.
static void send_queued(transport *t) {
    if (t->express) express_flush(t->express); // before ENet sends what came after it
    for (size_t i = 0; i < t->host->peerCount; i++) {
        ENetPeer *peer = &t->host->peers[i];
        slot *s = &t->slots[i];
        if (s->state == SLOT_OPEN ? !s->busy : peer->state == ENET_PEER_STATE_DISCONNECTED)
            continue;
        engine_send(&t->engine, peer, s->local_host, t->now_us);
        s->busy = !enet_list_empty(&peer->sentReliableCommands);
    }
}

// True if it gave an event.
static bool take_arrival(transport *t, udp_arrival *arrival, transport_event *event) {
    assert(t->ended == 0);
    ruling admitted = admission_judge(&t->admission, arrival, t->now_us);
    if (admitted.leaving) close_later(t, admitted.leaving, admitted.cause);
    if (admitted.stray) detour_take(&t->detour, &t->admission, arrival, event);
    ENetPeer *peer = admitted.peer;
    slot *s = peer ? &t->slots[peer->incomingPeerID] : NULL;
    if (!peer || (t->express && s->state == SLOT_OPEN && express_take(peer, arrival, event)))
        return peer || admitted.stray;
    if (t->listening)
        admission_charge_for_searches(&t->admission, peer, admitted.commands, t->now_us);
    s->busy = true;
    ENetEvent from;
    if (engine_receive(&t->engine, arrival, t->now_us, &from)) return translate(t, &from, event);
    *event = (transport_event){
        .type = TRANSPORT_CLOSED, .peer = peer->incomingPeerID, .cause = TRANSPORT_FULL};
    return admitted.displaced;
}

// Reads one datagram, or else ends the drain. True if that gave an event.
static bool read_next(transport *t, transport_event *event) {
    if (t->read == 0 && t->now_us >= t->sweep_due_us) sweep(t);
    if (t->ended) return false;
    udp_arrival *arrival =
        udp_receive(&t->udp, t->read++ < MIN_DRAIN_DATAGRAMS + 2 * t->host->peerCount);
    if (arrival == t->udp.arrivals && t->listening) prefetch_senders(t);
    if (arrival) return take_arrival(t, arrival, event);
    send_queued(t);
    t->drained = true;
    return false;
}

bool transport_poll(transport *t, int64_t now_us, transport_event *event) {
    enet_packet_destroy(t->lent);
    t->lent = NULL;
    t->now_us = now_us;
    for (;;) {
        ENetEvent from;
        if (enet_host_check_events(t->host, &from) > 0) {
            if (translate(t, &from, event)) return true;
        } else if (t->ended) {
            close_ended(t, event);
            return true;
        } else if (t->drained) {
            break;
        } else if (read_next(t, event)) {
            return true;
        }
    }
    t->drained = false;
    t->read = 0;
    return false;
}

static size_t *queue_for(slot *s, size_t size) {
    return size < BURST_MESSAGE_BYTES ? &s->queued_bytes : &s->queued_burst_bytes;
}

static bool has_room(const transport *t, slot *s, size_t size) {
    size_t limits = size < BURST_MESSAGE_BYTES ? 1 : BURST_LIMITS;
    return *queue_for(s, size) + size <= limits * t->limits.queued_bytes;
}

static void on_delivered(ENetPacket *packet) {
    slot *s = packet->userData;
    *queue_for(s, packet->dataLength) -= packet->dataLength + QUEUED_OVERHEAD_BYTES;
}

bool transport_send(transport *t, uint32_t peer, unsigned channel, const void *bytes, size_t size,
                    bool reliable) {
    slot *s = &t->slots[peer];
    if (s->state != SLOT_OPEN || (!reliable && size > transport_message_limit(t, peer)))
        return false;
    if (reliable && !has_room(t, s, size)) {
        t->counters.dropped[TRANSPORT_DROP_BACKLOG]++;
        close_later(t, s, TRANSPORT_BACKLOG);
        return false;
    }
    // After a peer's first message of a round, ENet takes them, and packs them together in order.
    bool first = s->round != t->round;
    s->round = t->round;
    if (first && t->listening) prefetch_followers(t, peer);
    if (first && !reliable && t->express &&
        express_send(t->express, &t->host->peers[peer], s->local_host, channel, bytes, size))
        return true;
    ENetPacket *packet = enet_packet_create(bytes, size, reliable ? ENET_PACKET_FLAG_RELIABLE : 0);
    if (!packet) return false;
    if (reliable) {
        *queue_for(s, size) += size + QUEUED_OVERHEAD_BYTES;
        packet->userData = s;
        packet->freeCallback = on_delivered;
    }
    // ENet has one limit for both directions, and a listener sends far more than it accepts.
    size_t receive_limit = t->host->maximumPacketSize;
    t->host->maximumPacketSize = SERVER_MESSAGE_BYTES;
    bool queued = enet_peer_send(&t->host->peers[peer], (enet_uint8)channel, packet) == 0;
    t->host->maximumPacketSize = receive_limit;
    s->busy = true;
    if (!queued) enet_packet_destroy(packet);
    return queued;
}

void transport_flush(transport *t, int64_t now_us) {
    t->now_us = now_us;
    t->round++;
    send_queued(t);
}

void transport_close(transport *t, uint32_t peer) {
    slot *s = &t->slots[peer];
    if (!is_known(s)) return;
    if (t->express) express_flush(t->express);
    if (s->state == SLOT_ENDED) {
        disconnect(t, peer, s->cause);
    } else if (t->host->peers[peer].state != ENET_PEER_STATE_CONNECTED) {
        disconnect(t, peer, TRANSPORT_PEER_LEFT); // it is leaving already
    } else {
        enet_peer_disconnect_later(&t->host->peers[peer], TRANSPORT_PEER_LEFT);
    }
    bool gone = t->host->peers[peer].state == ENET_PEER_STATE_DISCONNECTED;
    set_state(t, s, gone ? SLOT_FREE : SLOT_CLOSING);
}

uint32_t transport_closing_count(const transport *t) {
    uint32_t count = 0;
    for (size_t i = 0; i < t->host->peerCount; i++) count += t->slots[i].state == SLOT_CLOSING;
    return count;
}

size_t transport_message_limit(const transport *t, uint32_t peer) {
    size_t mtu = t->host->peers[peer].mtu; // the client's choice, which ENet lets go up to 4,096
    if (mtu > t->host->mtu) mtu = t->host->mtu;
    return mtu - sizeof(ENetProtocolHeader) - sizeof(ENetProtocolSendFragment);
}

size_t transport_queued_bytes(const transport *t, uint32_t peer) {
    return t->slots[peer].queued_bytes + t->slots[peer].queued_burst_bytes;
}

transport_address transport_peer_address(const transport *t, uint32_t peer) {
    return address_from_enet(t->host->peers[peer].address);
}

transport_address transport_local_address(const transport *t) {
    ENetAddress address = {0};
    enet_socket_get_address(t->udp.socket, &address);
    return address_from_enet(address);
}

void transport_set_outlet(transport *t, transport_outlet *outlet, void *context) {
    assert(!t->listening);
    t->udp.outlet = outlet;
    t->udp.outlet_context = context;
}

void transport_deliver(transport *t, const uint8_t *bytes, size_t size) {
    assert(!t->listening);
    udp_add_arrival(&t->udp, t->host->peers->address, bytes, size);
}

void transport_note_empty(transport *t) {
    t->udp.emptied = true;
}

void transport_prefetch(const transport *t, int depth) {
    if (depth == 0) {
        prefetch(t, offsetof(transport, limits));
        prefetch(&t->counters, offsetof(transport, slots[1]) - offsetof(transport, counters));
    } else if (depth == 1) {
        prefetch(t->host, offsetof(ENetHost, commands));
        prefetch(&t->host->maximumPacketSize, sizeof t->host->maximumPacketSize);
        prefetch(t->udp.arrivals, USUAL_ARRIVAL_BYTES);
        if (t->express) express_prefetch(t->express);
    } else {
        const ENetPeer *peer = t->host->peers;
        prefetch(peer, offsetof(ENetPeer, incomingUnsequencedGroup));
        prefetch(peer->channels, peer->channelCount * sizeof *peer->channels);
    }
}

ENetHost *transport_enet_host(const transport *t) {
    return t->host;
}

void transport_leave_all_to_enet(transport *t) {
    express_flush(t->express);
    express_destroy(t->express);
    t->express = NULL;
}

intptr_t transport_socket(const transport *t) {
    return (intptr_t)t->udp.socket;
}

void transport_wait(transport *t, uint32_t timeout_ms) {
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE | ENET_SOCKET_WAIT_INTERRUPT;
    enet_socket_wait(t->udp.socket, &condition, timeout_ms);
}

size_t transport_receive_buffer_bytes(const transport *t) {
    int bytes = 0;
    socklen_t size = sizeof bytes;
    getsockopt(t->udp.socket, SOL_SOCKET, SO_RCVBUF, (char *)&bytes, &size);
#if defined(__linux__)
    bytes /= 2; // it reports twice what it granted, the rest being for its own records
#endif
    return (size_t)bytes;
}

const transport_counters *transport_read_counters(transport *t) {
    return &t->counters;
}
