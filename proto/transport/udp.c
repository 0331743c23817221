#if defined(__linux__)
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for sendmmsg and IP_PKTINFO
#endif
#include "udp.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

static ENetAddress address_of(const struct sockaddr_in *name) {
    return (ENetAddress){name->sin_addr.s_addr, ENET_NET_TO_HOST_16(name->sin_port)};
}

#if defined(__linux__)

// What the system says beside a datagram, or is told beside one.
typedef struct notes {
    _Alignas(struct cmsghdr) char bytes[CMSG_SPACE(sizeof(struct in_pktinfo)) +
                                        CMSG_SPACE(sizeof(uint32_t))];
} notes;

static void ask_for_notes(ENetSocket socket, bool on_every_address) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_RXQ_OVFL, &on, sizeof on);
    if (on_every_address) setsockopt(socket, IPPROTO_IP, IP_PKTINFO, &on, sizeof on);
}

static void read_notes(udp *u, struct msghdr *message, udp_route *route) {
    for (struct cmsghdr *note = CMSG_FIRSTHDR(message); note; note = CMSG_NXTHDR(message, note)) {
        if (note->cmsg_level == IPPROTO_IP && note->cmsg_type == IP_PKTINFO) {
            struct in_pktinfo called;
            memcpy(&called, CMSG_DATA(note), sizeof called);
            route->local_host = called.ipi_spec_dst.s_addr;
        } else if (note->cmsg_level == SOL_SOCKET && note->cmsg_type == SO_RXQ_OVFL) {
            uint32_t overflows;
            memcpy(&overflows, CMSG_DATA(note), sizeof overflows);
            // Two processors can queue their datagrams out of the count's order.
            if (overflows - u->overflows > INT32_MAX) continue;
            u->counters->dropped[TRANSPORT_DROP_OVERFLOW] += overflows - u->overflows;
            u->overflows = overflows;
        }
    }
}

static bool peek(udp *u, udp_arrival *out) {
    struct sockaddr_in name;
    notes said;
    struct msghdr message = {.msg_name = &name,
                             .msg_namelen = sizeof name,
                             .msg_iov = &(struct iovec){out->bytes, sizeof out->bytes},
                             .msg_iovlen = 1,
                             .msg_control = &said,
                             .msg_controllen = sizeof said};
    ssize_t size = recvmsg(u->socket, &message, MSG_PEEK | MSG_TRUNC);
    if (size < 0) {
        if (errno != EAGAIN) u->counters->dropped[TRANSPORT_DROP_SOCKET_ERROR]++;
        return false;
    }
    out->size = (size_t)size;
    out->route = (udp_route){.remote = address_of(&name)};
    read_notes(u, &message, &out->route);
    return true;
}

static void name_source(struct msghdr *message, notes *told, enet_uint32 local_host) {
    struct in_pktinfo source = {.ipi_spec_dst.s_addr = local_host};
    *told = (notes){0};
    message->msg_control = told;
    message->msg_controllen = CMSG_SPACE(sizeof source);
    struct cmsghdr *note = CMSG_FIRSTHDR(message);
    *note = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof source), .cmsg_level = IPPROTO_IP, .cmsg_type = IP_PKTINFO};
    memcpy(CMSG_DATA(note), &source, sizeof source);
}

// Returns how many went. Below 1, the first of them did not.
static int send_some(udp *u, const udp_departure *datagrams, size_t count) {
    struct sockaddr_in names[UDP_MAX_BATCH];
    notes told[UDP_MAX_BATCH];
    struct mmsghdr messages[UDP_MAX_BATCH];
    for (size_t i = 0; i < count; i++) {
        const udp_route *route = &datagrams[i].route;
        names[i] = (struct sockaddr_in){.sin_family = AF_INET,
                                        .sin_port = ENET_HOST_TO_NET_16(route->remote.port),
                                        .sin_addr.s_addr = route->remote.host};
        // ENet lays its buffers out as the system's own.
        messages[i].msg_hdr = (struct msghdr){.msg_name = &names[i],
                                              .msg_namelen = sizeof names[i],
                                              .msg_iov = (struct iovec *)datagrams[i].parts,
                                              .msg_iovlen = datagrams[i].part_count};
        if (route->local_host) name_source(&messages[i].msg_hdr, &told[i], route->local_host);
    }
    return sendmmsg(u->socket, messages, (unsigned)count, MSG_NOSIGNAL);
}

#else // enough for a client

static void ask_for_notes(ENetSocket socket, bool on_every_address) {
    (void)socket, (void)on_every_address;
}

static bool peek(udp *u, udp_arrival *out) {
    struct sockaddr_in name = {0};
    socklen_t name_size = sizeof name;
    long size = recvfrom(u->socket, (char *)out->bytes, sizeof out->bytes, MSG_PEEK,
                         (struct sockaddr *)&name, &name_size);
#if defined(_WIN32)
    // These stand in the queue as a datagram does, until they are read.
    if (size < 0 && WSAGetLastError() == WSAEMSGSIZE) size = sizeof out->bytes;
    if (size < 0 && WSAGetLastError() == WSAECONNRESET) size = 0;
#endif
    if (size < 0) return false;
    out->size = (size_t)size;
    out->route = (udp_route){.remote = address_of(&name)};
    return true;
}

static int send_some(udp *u, const udp_departure *first, size_t count) {
    (void)count;
    return enet_socket_send(u->socket, &first->route.remote, first->parts, first->part_count) > 0;
}

#endif

udp udp_adopt(ENetSocket socket, bool on_every_address, transport_counters *counters) {
    ask_for_notes(socket, on_every_address);
    return (udp){.socket = socket, .counters = counters};
}

bool udp_peek(udp *u, udp_arrival *out) {
    if (!peek(u, out)) return false;
    u->counters->datagrams_in++;
    u->counters->bytes_in += out->size;
    return true;
}

void udp_discard(udp *u) {
    char first;
    recv(u->socket, &first, sizeof first, 0);
}

static void count_sent(udp *u, const udp_departure *d) {
    u->counters->datagrams_out++;
    for (size_t i = 0; i < d->part_count; i++) u->counters->bytes_out += d->parts[i].dataLength;
}

void udp_send(udp *u, const udp_departure *datagrams, size_t count) {
    assert(count <= UDP_MAX_BATCH);
    for (size_t next = 0; next < count;) {
        int sent = send_some(u, datagrams + next, count - next);
        if (sent < 1) {
            u->counters->dropped[TRANSPORT_DROP_SOCKET_ERROR]++;
            next++;
        }
        for (; sent > 0; sent--) count_sent(u, &datagrams[next++]);
    }
}
