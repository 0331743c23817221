#if defined(__linux__)
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for recvmmsg, sendmmsg and IP_PKTINFO
#endif
#include "udp.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static ENetAddress address_of(const struct sockaddr_in *name) {
    return (ENetAddress){name->sin_addr.s_addr, ENET_NET_TO_HOST_16(name->sin_port)};
}

#if defined(__linux__)

#include <pthread.h>
#include <unistd.h>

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

// Returns how many arrivals it filled.
static uint32_t read_some(udp *u) {
    struct sockaddr_in names[UDP_MAX_BATCH];
    notes said[UDP_MAX_BATCH];
    struct iovec parts[UDP_MAX_BATCH];
    struct mmsghdr messages[UDP_MAX_BATCH];
    for (uint32_t i = 0; i < u->capacity; i++) {
        names[i] = (struct sockaddr_in){0};
        parts[i] = (struct iovec){u->arrivals[i].bytes, sizeof u->arrivals[i].bytes};
        messages[i].msg_hdr = (struct msghdr){.msg_name = &names[i],
                                              .msg_namelen = sizeof names[i],
                                              .msg_iov = &parts[i],
                                              .msg_iovlen = 1,
                                              .msg_control = &said[i],
                                              .msg_controllen = sizeof said[i]};
    }
    int count = recvmmsg(u->socket, messages, u->capacity, MSG_TRUNC, NULL);
    if (count < 0) {
        if (errno != EAGAIN) u->counters->dropped[TRANSPORT_DROP_SOCKET_ERROR]++;
        return 0;
    }
    assert((uint32_t)count <= u->capacity);
    for (int i = 0; i < count; i++) {
        u->arrivals[i].size = messages[i].msg_len;
        u->arrivals[i].route = (udp_route){.remote = address_of(&names[i])};
        read_notes(u, &messages[i].msg_hdr, &u->arrivals[i].route);
    }
    u->emptied = (uint32_t)count < u->capacity;
    return (uint32_t)count;
}

// An arrival has left its socket, so ENet reads a byte from this pair instead. Every read follows a
// write, so all of a process's transports can share it, from any thread.
static struct {
    pthread_mutex_t lock;
    uint32_t users;
    int ends[2];
} bell = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool start_reading(void) {
    pthread_mutex_lock(&bell.lock);
    bool open = bell.users > 0 ||
                socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, bell.ends) == 0;
    bell.users += open;
    pthread_mutex_unlock(&bell.lock);
    return open;
}

static void stop_reading(void) {
    pthread_mutex_lock(&bell.lock);
    if (--bell.users == 0) {
        close(bell.ends[0]);
        close(bell.ends[1]);
    }
    pthread_mutex_unlock(&bell.lock);
}

ENetSocket udp_readable_socket(udp *u) {
    if (send(bell.ends[0], "", 1, MSG_NOSIGNAL) != 1)
        u->counters->dropped[TRANSPORT_DROP_SOCKET_ERROR]++;
    return bell.ends[1];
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

#if defined(_WIN32)
#include <mswsock.h>
#endif

static void ask_for_notes(ENetSocket socket, bool on_every_address) {
    (void)socket, (void)on_every_address;
#if defined(_WIN32)
    // Otherwise each datagram that bounces off a closed port, or expires on its way, fails a read.
    BOOL report = FALSE;
    DWORD size;
    WSAIoctl(socket, SIO_UDP_CONNRESET, &report, sizeof report, NULL, 0, &size, NULL, NULL);
    WSAIoctl(socket, _WSAIOW(IOC_VENDOR, 15), // SIO_UDP_NETRESET, which mingw's headers lack
             &report, sizeof report, NULL, 0, &size, NULL, NULL);
#endif
}

static bool start_reading(void) {
    return true;
}

static void stop_reading(void) {}

// One at a time, and it stays in the socket until the next, in case ENet is to read it.
static uint32_t read_some(udp *u) {
    char first;
    if (u->peeked) recv(u->socket, &first, sizeof first, 0);
    udp_arrival *out = u->arrivals;
    struct sockaddr_in name = {0};
    socklen_t name_size = sizeof name;
    long size = recvfrom(u->socket, (char *)out->bytes, sizeof out->bytes, MSG_PEEK,
                         (struct sockaddr *)&name, &name_size);
#if defined(_WIN32)
    // These stand in the queue as a datagram does, until they are read.
    int failure = size < 0 ? WSAGetLastError() : 0;
    if (failure == WSAEMSGSIZE) size = sizeof out->bytes;
    if (failure == WSAECONNRESET || failure == WSAENETRESET) size = 0;
#endif
    u->peeked = size >= 0;
    if (size < 0) return 0;
    out->size = (size_t)size;
    out->route = (udp_route){.remote = address_of(&name)};
    return 1;
}

ENetSocket udp_readable_socket(udp *u) {
    assert(u->peeked);
    u->peeked = false;
    return u->socket;
}

static int send_some(udp *u, const udp_departure *first, size_t count) {
    (void)count;
    return enet_socket_send(u->socket, &first->route.remote, first->parts, first->part_count) > 0;
}

#endif

bool udp_open(udp *u, ENetSocket socket, bool on_every_address, uint32_t batch,
              transport_counters *counters) {
    assert(batch > 0 && batch <= UDP_MAX_BATCH);
    *u = (udp){.socket = socket, .counters = counters, .capacity = batch};
    u->arrivals = malloc(batch * sizeof *u->arrivals);
    if (!u->arrivals || !start_reading()) {
        free(u->arrivals);
        return false;
    }
    ask_for_notes(socket, on_every_address);
    return true;
}

void udp_explain_failure(lockon_error *cause) {
#if defined(_WIN32)
    error_set(cause, "Winsock error %d", WSAGetLastError());
#else
    error_set(cause, "%s", strerror(errno));
#endif
}

void udp_close(udp *u) {
    stop_reading();
    enet_socket_destroy(u->socket);
    free(u->arrivals);
}

void udp_replace_socket(udp *u, ENetSocket socket) {
    enet_socket_destroy(u->socket);
    *u = (udp){.socket = socket,
               .counters = u->counters,
               .capacity = u->capacity,
               .arrivals = u->arrivals};
    ask_for_notes(socket, false);
}

void udp_add_arrival(udp *u, ENetAddress from, const uint8_t *bytes, size_t size) {
    assert(u->next == 0 && u->count < u->capacity && !u->emptied);
    udp_arrival *arrival = &u->arrivals[u->count++];
    arrival->route = (udp_route){.remote = from};
    arrival->size = size;
    memcpy(arrival->bytes, bytes, size < sizeof arrival->bytes ? size : sizeof arrival->bytes);
}

udp_arrival *udp_receive(udp *u, bool may_read) {
    if (u->next == u->count) {
        bool reads = may_read && !u->emptied;
        u->emptied = false;
        u->next = 0;
        u->count = reads ? read_some(u) : 0;
        if (u->count == 0) return NULL;
    }
    udp_arrival *arrival = &u->arrivals[u->next++];
    u->counters->datagrams_in++;
    u->counters->bytes_in += arrival->size;
    return arrival;
}

static void count_sent(udp *u, const udp_departure *d) {
    u->counters->datagrams_out++;
    for (size_t i = 0; i < d->part_count; i++) u->counters->bytes_out += d->parts[i].dataLength;
}

static int send_to_outlet(udp *u, const udp_departure *d) {
    size_t size = 0;
    for (size_t i = 0; i < d->part_count; i++) size += d->parts[i].dataLength;
    uint8_t *room = u->outlet(u->outlet_context, size);
    for (const ENetBuffer *part = d->parts; part < d->parts + d->part_count; part++) {
        memcpy(room, part->data, part->dataLength);
        room += part->dataLength;
    }
    return 1;
}

void udp_send(udp *u, const udp_departure *datagrams, size_t count) {
    assert(count <= UDP_MAX_BATCH);
    for (size_t next = 0; next < count;) {
        int sent = u->outlet ? send_to_outlet(u, &datagrams[next])
                             : send_some(u, datagrams + next, count - next);
        if (sent < 1) {
            u->counters->dropped[TRANSPORT_DROP_SOCKET_ERROR]++;
            next++;
        }
        for (; sent > 0; sent--) count_sent(u, &datagrams[next++]);
    }
}
