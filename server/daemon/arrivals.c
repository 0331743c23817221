#include "arrivals.h"

#include "arena/admin.h"
#include "arena/strays.h"

static close_reason reason_for(transport_cause cause) {
    if (cause == TRANSPORT_PEER_LEFT) return CLOSE_LEFT;
    if (cause == TRANSPORT_FULL) return CLOSE_FULL;
    return cause == TRANSPORT_BACKLOG ? CLOSE_BACKLOG : CLOSE_TIMED_OUT;
}

static void probe(void *context, uint64_t token) {
    transport_probe(context, token);
}

static bool divert(void *context) {
    return transport_divert(context);
}

static void settle(void *context) {
    transport_settle(context);
}

static void take_stray(transport *t, host *h, const transport_event *e, int64_t now_us) {
    const transport_stray *read = transport_read_stray(t);
    stray s = {.from = {read->from.ip, read->local_ip, read->from.port},
               .echo = read->echo,
               .home_heard_us = read->home_heard_us,
               .channel = e->channel,
               .bytes = e->bytes,
               .size = e->size};
    host_take_stray(h, e->peer, &s, &(stray_handler){t, probe, divert, settle}, now_us);
}

void arrivals_take(transport *t, host *h, int64_t now_us) {
    for (transport_event e; transport_poll(t, now_us, &e);) {
        switch (e.type) {
        case TRANSPORT_CONNECTED:
            host_connected(h, e.peer, transport_peer_address(t, e.peer).ip,
                           transport_message_limit(t, e.peer), now_us);
            break;
        case TRANSPORT_MESSAGE:
            host_expect(h, transport_upcoming_peer(t, 0), transport_upcoming_peer(t, 1));
            host_received(h, e.peer, (uint8_t)e.channel, e.bytes, e.size, now_us);
            if (e.channel == CHANNEL_CONTROL && host_is_admitted(h, e.peer)) {
                transport_vouch(t, e.peer);
            }
            break;
        case TRANSPORT_STRAY: take_stray(t, h, &e, now_us); break;
        case TRANSPORT_CLOSED:
            host_disconnected(h, e.peer, reason_for(e.cause), transport_cause_text(e.cause));
            break;
        }
    }
}
