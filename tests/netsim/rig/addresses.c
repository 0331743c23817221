#include "addresses.h"

#include <stdlib.h>
#include <string.h>

#include "arena/strays.h"
#include "netsim.h"

enum { CHANNEL_PROBE = CHANNEL_COUNT }; // of a parcel that holds a token

static const faults perfect;

static bool same_route(route a, route b) {
    return a.ip == b.ip && a.port == b.port;
}

void player_move(player *p, bool same_ip) {
    p->address.port++;
    p->address.ip += !same_ip;
}

static void send_copy(player *p, unsigned channel, const uint8_t *bytes, size_t size,
                      int64_t delay_us) {
    lane *l = &p->connection->where.copies;
    rng unused = {0};
    l->address = p->copier.at;
    lane_send(l, &perfect, &unused, channel, bytes, size, p->net->now_us + delay_us);
}

void addresses_send_up(player *p, unsigned channel, const uint8_t *bytes, size_t size) {
    netsim *n = p->net;
    p->connection->up.address = p->spoofed.ip ? p->spoofed : p->address;
    lane_send(&p->connection->up, &p->faults, &n->rng, channel, bytes, size, n->now_us);
    if (p->copier.at.ip && channel == CHANNEL_PLAY)
        send_copy(p, channel, bytes, size, p->copier.delay_us);
}

static void send_down_to(netsim *n, connection *c, route to, unsigned channel, const uint8_t *bytes,
                         size_t size) {
    player *p = c->player;
    if (!p) return;
    bool to_copier = same_route(to, p->copier.at);
    if (to_copier || same_route(to, p->spoofed)) {
        c->where.probes_elsewhere += channel == CHANNEL_PROBE;
        c->where.bytes_elsewhere += channel == CHANNEL_PROBE ? 0 : size;
        if (to_copier && p->copier.answers && channel == CHANNEL_PROBE)
            send_copy(p, channel, bytes, size, MS(1));
        if (channel != CHANNEL_CONTROL) return;
    }
    c->down.address = to;
    c->down.behind_bottleneck = true;
    lane_send(&c->down, &p->faults, &n->rng, channel, bytes, size, n->now_us);
}

void addresses_send_down(netsim *n, connection *c, unsigned channel, const uint8_t *bytes,
                         size_t size) {
    send_down_to(n, c, c->where.target, channel, bytes, size);
}

typedef struct stray_in_hand {
    netsim *net;
    connection *connection;
    route from;
} stray_in_hand;

static void probe(void *context, uint64_t token) {
    const stray_in_hand *s = context;
    send_down_to(s->net, s->connection, s->from, CHANNEL_PROBE, (const uint8_t *)&token,
                 sizeof token);
}

static bool divert(void *context) {
    const stray_in_hand *s = context;
    s->connection->where.target = s->from;
    return true;
}

static void settle(void *context) {
    const stray_in_hand *s = context;
    whereabouts *where = &s->connection->where;
    where->home = where->target;
    where->home_heard_us = s->net->now_us;
    const player *p = s->connection->player;
    if (p && (same_route(where->home, p->copier.at) || same_route(where->home, p->spoofed)))
        netsim_fail(s->net, "a session was moved to where its client is not");
}

static void deliver(netsim *n, connection *c, const parcel *got) {
    uint32_t number = (uint32_t)(c - n->connections);
    bool is_echo = got->channel == CHANNEL_PROBE;
    if (got->channel == CHANNEL_CONTROL || same_route(got->address, c->where.home)) {
        c->where.target = c->where.home;
        c->where.home_heard_us = n->now_us;
        if (!is_echo)
            host_received(n->host, number, (uint8_t)got->channel, got->bytes, got->size, n->now_us);
        return;
    }
    stray s = {.from = got->address,
               .home_heard_us = c->where.home_heard_us,
               .channel = got->channel,
               .bytes = got->bytes,
               .size = is_echo ? 0 : got->size};
    if (is_echo) memcpy(&s.echo, got->bytes, sizeof s.echo);
    stray_in_hand in_hand = {n, c, got->address};
    host_take_stray(n->host, number, &s, &(stray_handler){&in_hand, probe, divert, settle},
                    n->now_us);
}

// ENet repeats a reliable message until it gets through, so one waits while the two ends disagree.
void addresses_serve(netsim *n, connection *c) {
    const player *p = c->player;
    c->up.reliable_waits = p && !same_route(p->address, c->where.home);
    parcel *got;
    while ((got = lane_receive(&c->where.copies, &perfect, n->now_us)) ||
           (got = lane_receive(&c->up, p ? &p->faults : &perfect, n->now_us))) {
        if (c->open) deliver(n, c, got);
        free(got);
    }
}

parcel *addresses_receive(player *p) {
    connection *c = p->connection;
    c->down.reliable_waits = !same_route(p->address, c->where.target);
    for (parcel *got; (got = lane_receive(&c->down, &p->faults, p->net->now_us)); free(got)) {
        if (got->channel == CHANNEL_CONTROL) return got;
        if (!same_route(got->address, p->address)) continue;
        if (got->channel == CHANNEL_PLAY) return got;
        addresses_send_up(p, CHANNEL_PROBE, got->bytes, got->size);
    }
    return NULL;
}
