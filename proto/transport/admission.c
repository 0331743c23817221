#include "admission.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "address.h"
#include "datagram.h"

enum {
    CONNECTS_PER_S = 64, // from one address; a connect costs a scan of every slot
    ALL_CONNECTS_PER_S = 4096,
    STRAYS_PER_S = 1024, // from one address; a stray costs the check of one seal
    ALL_STRAYS_PER_S = 16384,
    ANSWERED_PATIENCE = 4, // times half_open_ms, for a connect whose last step is being lost
    SESSION_NUMBERS = 4,   // two bits of ENet's header
    STEPS_A_BYTE = 8,      // of ENet's searches, as they count against a peer's bytes
};

transport_limits transport_default_limits(void) {
    return (transport_limits){
        .per_address = 32,
        .half_open = 256,
        .half_open_per_address = 8,
        .half_open_ms = 3000, // ENet's fourth reply would go out at 3.5 s
        .datagrams_per_s = 1000,
        .bytes_per_s = 128 << 10,
        .queued_bytes = 1 << 20,
    };
}

bool admission_listen(admission *a) {
    a->connects = calloc(ADDRESS_BUCKETS, sizeof *a->connects);
    a->strays = calloc(ADDRESS_BUCKETS, sizeof *a->strays);
    a->salt = a->host->randomSeed;
    return a->connects && a->strays;
}

void admission_free(admission *a) {
    free(a->connects);
    free(a->strays);
}

transport_cause admission_word_cause(uint32_t word) {
    return word <= TRANSPORT_FULL ? (transport_cause)word : TRANSPORT_PEER_LEFT;
}

static ruling drop(admission *a, transport_drop why) {
    a->counters->dropped[why]++;
    return (ruling){0};
}

static bool is_exempt(const transport_limits *limits, transport_address address) {
    if (!limits->limit_loopback && transport_is_loopback(address)) return true;
    for (uint32_t i = 0; i < limits->allowed_count; i++)
        if ((address.ip & limits->allowed[i].mask) == limits->allowed[i].ip) return true;
    return false;
}

// A disconnect that holds no slot. It is a fifth of the size of a connect, so it amplifies nothing.
static void turn_away(admission *a, udp_route to, unsigned header, transport_cause cause) {
    uint8_t bytes[2 + sizeof(ENetProtocolDisconnect)] = {(uint8_t)(header >> 8), (uint8_t)header};
    ENetProtocolDisconnect command = {
        .header.command = ENET_PROTOCOL_COMMAND_DISCONNECT | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED,
        .header.channelID = 0xff,
        .data = ENET_HOST_TO_NET_32((uint32_t)cause),
    };
    memcpy(bytes + 2, &command, sizeof command);
    ENetBuffer buffer = {.data = bytes, .dataLength = sizeof bytes};
    udp_send(a->udp, &(udp_departure){to, &buffer, 1}, 1);
}

static bool is_half_open(const ENetPeer *peer) {
    return peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT;
}

static slot *slot_of(admission *a, const ENetPeer *peer) {
    return &a->slots[peer->incomingPeerID];
}

void admission_expire(admission *a, ENetPeer *peer, int64_t now_us) {
    const slot *s = slot_of(a, peer);
    int64_t patience_us = a->limits->half_open_ms * (s->answered ? ANSWERED_PATIENCE : 1LL) * 1000;
    if (!is_half_open(peer) || now_us - s->since_us < patience_us) return;
    enet_peer_reset(peer);
    drop(a, TRANSPORT_DROP_HALF_OPEN);
}

// Connected, but either it has yet to earn its slot, or it has been closed.
static bool is_unproven(admission *a, const ENetPeer *peer) {
    const slot *s = slot_of(a, peer);
    return s->state == SLOT_CLOSING || (s->state == SLOT_OPEN && !s->vouched);
}

// From the product's high bits, which alone depend on the whole address.
static size_t bucket_of(const admission *a, uint32_t ip) {
    uint32_t product = (ip ^ a->salt) * 0x9e3779b1U;
    return product / (UINT32_MAX / ADDRESS_BUCKETS + 1);
}

// A diverted peer counts at both of its addresses, since it may end up at either.
static bool counts_at(admission *a, const ENetPeer *peer, enet_uint32 host) {
    const slot *s = slot_of(a, peer);
    return peer->address.host == host || (s->diverted && s->home.remote.host == host);
}

typedef struct census {
    ENetPeer *repeated; // if this very connect already has a slot
    unsigned sessions;  // a bit for each session number that is being sent to this very port
    uint32_t half_open, unproven, same_address, same_address_half_open;
    ENetPeer *first_free;
} census;

static census take_census(admission *a, const ENetAddress *from, uint32_t connect_id) {
    census c = {0};
    for (ENetPeer *peer = a->host->peers; peer < a->host->peers + a->host->peerCount; peer++) {
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            if (!c.first_free) c.first_free = peer;
            continue;
        }
        if (peer->address.host == from->host) {
            if (peer->address.port == from->port) {
                if (peer->connectID == connect_id) c.repeated = peer;
                c.sessions |= 1U << peer->outgoingSessionID % SESSION_NUMBERS;
            }
            c.same_address_half_open += is_half_open(peer);
        }
        c.same_address += counts_at(a, peer, from->host);
        c.half_open += is_half_open(peer);
        c.unproven += is_unproven(a, peer);
    }
    return c;
}

// Of the half-open peers or of the unproven, the oldest from the address that has most. So a few
// addresses displace only each other, and among many a real client gets in if it answers faster
// than they turn the slots over.
static ENetPeer *choose_to_displace(admission *a, bool half_open) {
    uint16_t crowds[ADDRESS_BUCKETS] = {0}, largest = 0;
    ENetPeer *chosen = NULL;
    for (int pass = 0; pass < 2; pass++) { // the first counts, and the second chooses
        for (ENetPeer *peer = a->host->peers; peer < a->host->peers + a->host->peerCount; peer++) {
            if (half_open ? !is_half_open(peer) : !is_unproven(a, peer)) continue;
            uint16_t *crowd = &crowds[bucket_of(a, peer->address.host)];
            if (pass == 0 && ++*crowd > largest) largest = *crowd;
            if (pass == 0 || *crowd < largest) continue;
            if (!chosen || slot_of(a, peer)->began_us < slot_of(a, chosen)->began_us) chosen = peer;
        }
    }
    assert(chosen);
    return chosen;
}

static void displace(admission *a, census *c, bool half_open, transport_drop why) {
    ENetPeer *peer = choose_to_displace(a, half_open);
    const slot *s = slot_of(a, peer);
    unsigned session = (unsigned)peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    turn_away(a, (udp_route){peer->address, s->local_host}, peer->outgoingPeerID | session,
              TRANSPORT_FULL);
    enet_peer_reset(peer);
    if (s->state != SLOT_CLOSING) drop(a, why); // or it has had its answer already
    if (!c->first_free || peer < c->first_free) c->first_free = peer;
}

// Anyone can forge a connect, so those displace each other once they are the greater number. Until
// then they are likely to be real, and the connections that sit and prove nothing go first.
static void make_room(admission *a, census *c, bool exempt) {
    bool too_many = !exempt && c->half_open > 0 && c->half_open >= a->limits->half_open;
    if (!c->first_free && c->half_open + c->unproven > 0) {
        bool half_open = c->half_open > c->unproven || too_many;
        displace(a, c, half_open, TRANSPORT_DROP_FULL);
    } else if (too_many) {
        displace(a, c, true, TRANSPORT_DROP_HALF_OPEN);
    }
}

// A flood from one address leaves the others alone, and a flood from many is bounded too.
static bool may_connect(admission *a, uint32_t ip, int64_t now_us) {
    return token_bucket_take(&a->connects[bucket_of(a, ip)], CONNECTS_PER_S, 1, 1, now_us) &&
           token_bucket_take(&a->all_connects, ALL_CONNECTS_PER_S, 1, 1, now_us);
}

// A client that crashed may come back on the same port while its old connection is still being sent
// to. Only the session number keeps that traffic from the new one, and ENet picks it by the slot:
// one more than the slot had last.
static void choose_session(ENetPeer *peer, unsigned taken) {
    for (int tries = 1; tries < SESSION_NUMBERS; tries++) {
        unsigned next = (peer->outgoingSessionID + 1U) % SESSION_NUMBERS;
        if (!(taken >> next & 1)) return;
        peer->outgoingSessionID = (enet_uint8)next;
    }
}

static ruling judge_connect(admission *a, const datagram *d, udp_route route, int64_t now_us) {
    const ENetAddress *from = &route.remote;
    if (!a->connects || from->port == 0) return drop(a, TRANSPORT_DROP_GARBAGE);
    bool exempt = is_exempt(a->limits, address_from_enet(*from));
    if (!exempt && !may_connect(a, from->host, now_us)) return drop(a, TRANSPORT_DROP_RATE);

    census c = take_census(a, from, d->word);
    if (c.repeated) {
        slot_of(a, c.repeated)->heard = true;
        return drop(a, TRANSPORT_DROP_REPEATED);
    }
    if (!exempt && c.same_address_half_open >= a->limits->half_open_per_address)
        return drop(a, TRANSPORT_DROP_HALF_OPEN); // a real client tries again
    if (!exempt && c.same_address >= a->limits->per_address) {
        turn_away(a, route, d->peer, TRANSPORT_CROWDED);
        return drop(a, TRANSPORT_DROP_PER_ADDRESS);
    }
    make_room(a, &c, exempt);
    if (!c.first_free) {
        turn_away(a, route, d->peer, TRANSPORT_FULL);
        return drop(a, TRANSPORT_DROP_FULL);
    }
    // ENet takes the first free slot too.
    choose_session(c.first_free, c.sessions);
    token_bucket full = {now_us * 1000};
    slot *s = slot_of(a, c.first_free);
    ruling admitted = {.peer = c.first_free, .displaced = s->state == SLOT_OPEN};
    *s = (slot){.local_host = route.local_host,
                .began_us = now_us,
                .since_us = now_us,
                .datagrams = full,
                .bytes = full};
    return admitted;
}

static bool is_same_address(ENetAddress a, ENetAddress b) {
    return a.host == b.host && a.port == b.port;
}

bool admission_has_room(admission *a, const ENetPeer *peer, ENetAddress at) {
    uint32_t others = 0;
    for (const ENetPeer *it = a->host->peers; it < a->host->peers + a->host->peerCount; it++) {
        if (it == peer || it->state == ENET_PEER_STATE_DISCONNECTED) continue;
        // The client that is there would take this connection's traffic for its own.
        if (is_same_address(it->address, at) && it->outgoingPeerID == peer->outgoingPeerID)
            return false;
        others += counts_at(a, it, at.host);
    }
    return others < a->limits->per_address || counts_at(a, peer, at.host) ||
           is_exempt(a->limits, address_from_enet(at));
}

// The peer that the datagram says it is from, or NULL.
static ENetPeer *find_named(const ENetHost *host, const datagram *d) {
    if (d->kind == DATAGRAM_GARBAGE || d->peer >= host->peerCount) return NULL;
    ENetPeer *peer = &host->peers[d->peer];
    bool known =
        peer->state != ENET_PEER_STATE_DISCONNECTED &&
        (peer->state == ENET_PEER_STATE_CONNECTING || peer->incomingSessionID == d->session);
    return known ? peer : NULL;
}

// Strays are not charged to the peer that they name, or anyone could use up its allowance.
static ruling judge_stray(admission *a, const slot *s, const datagram *d, ENetAddress from,
                          int64_t now_us) {
    bool telling = d->kind == DATAGRAM_TRAFFIC && (d->message_size || d->echo);
    if (!telling || !a->strays || s->state != SLOT_OPEN || !s->vouched || from.port == 0)
        return drop(a, TRANSPORT_DROP_GARBAGE);
    bool allowed =
        is_exempt(a->limits, address_from_enet(from)) ||
        token_bucket_take(&a->strays[bucket_of(a, from.host)], STRAYS_PER_S, 1, 1, now_us);
    if (!allowed || !token_bucket_take(&a->all_strays, ALL_STRAYS_PER_S, 1, 1, now_us))
        return drop(a, TRANSPORT_DROP_RATE);
    drop(a, TRANSPORT_DROP_STRAY);
    return (ruling){.stray = true};
}

static void end_diversion(ENetPeer *peer, slot *s) {
    peer->address = s->home.remote;
    s->local_host = s->home.local_host;
    s->diverted = false;
}

// For each command, ENet may search all the messages that wait for an earlier one or for their
// acknowledgement. A peer can make those thousands, and so hold up the tick with few bytes.
void admission_charge_for_searches(admission *a, ENetPeer *peer, uint32_t commands,
                                   int64_t now_us) {
    size_t waiting = enet_list_size(&peer->sentReliableCommands);
    for (size_t i = 0; i < peer->channelCount; i++)
        waiting += enet_list_size(&peer->channels[i].incomingReliableCommands) +
                   enet_list_size(&peer->channels[i].incomingUnreliableCommands);
    slot *s = slot_of(a, peer);
    token_bucket_charge(&s->bytes, a->limits->bytes_per_s, commands * waiting / STEPS_A_BYTE,
                        now_us);
}

ruling admission_judge(admission *a, const udp_arrival *arrival, int64_t now_us) {
    if (arrival->size > UDP_MAX_BYTES) return drop(a, TRANSPORT_DROP_OVERSIZED);
    datagram d = datagram_read(arrival->bytes, arrival->size, a->host->maximumPacketSize);
    if (d.kind == DATAGRAM_CONNECT) return judge_connect(a, &d, arrival->route, now_us);
    ENetPeer *peer = find_named(a->host, &d);
    if (!peer) return drop(a, TRANSPORT_DROP_GARBAGE);
    slot *s = slot_of(a, peer);
    if (!is_same_address(arrival->route.remote, s->diverted ? s->home.remote : peer->address))
        return judge_stray(a, s, &d, arrival->route.remote, now_us);
    if (d.kind == DATAGRAM_OVERSIZED) return drop(a, TRANSPORT_DROP_OVERSIZED);

    if (d.kind == DATAGRAM_DISCONNECT && s->state == SLOT_OPEN) {
        // ENet would throw away the messages that came just before, and those say why.
        return (ruling){.leaving = s, .cause = admission_word_cause(d.word)};
    }
    if (a->connects &&
        !(token_bucket_take(&s->datagrams, a->limits->datagrams_per_s, 1, 1, now_us) &&
          token_bucket_take(&s->bytes, a->limits->bytes_per_s, 1, arrival->size, now_us)))
        return drop(a, TRANSPORT_DROP_RATE);
    if (s->state == SLOT_OPEN) s->since_us = now_us;
    if (s->diverted) end_diversion(peer, s);
    if (a->connects && d.acknowledgements)
        window_follow(&s->window, peer, d.acknowledgements, d.sent_ms, now_us);
    s->answered = s->heard = true;
    return (ruling){.peer = peer, .commands = d.commands};
}
