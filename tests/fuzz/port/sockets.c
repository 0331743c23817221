#include "sockets.h"

#include <enet/enet.h>
#include <errno.h>
#include <string.h>

#include "fuzz.h"

static const packet *offered;
static transport_address offered_from;
static enet_uint32 clock_ms;

static size_t stored_bytes(const packet *p) {
    return p->size < sizeof p->bytes ? p->size : sizeof p->bytes;
}

void packet_copy(packet *to, const packet *from) {
    to->size = from->size;
    memcpy(to->bytes, from->bytes, stored_bytes(from));
}

void sockets_offer(const packet *p, transport_address from) {
    offered = p;
    offered_from = from;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names, see CMakeLists.txt

int __wrap_recvmmsg(int socket, struct mmsghdr *messages, unsigned count, int flags,
                    struct timespec *timeout) {
    (void)socket, (void)count, (void)flags, (void)timeout;
    errno = EAGAIN;
    if (!offered) return -1;
    struct msghdr *first = &messages->msg_hdr;
    REQUIRE(first->msg_iov->iov_len >= stored_bytes(offered));
    memcpy(first->msg_iov->iov_base, offered->bytes, stored_bytes(offered));
    *(struct sockaddr_in *)first->msg_name = (struct sockaddr_in){
        AF_INET, htons(offered_from.port), .sin_addr.s_addr = htonl(offered_from.ip)};
    first->msg_controllen = 0;
    messages->msg_len = (unsigned)offered->size;
    offered = NULL;
    return 1;
}

int __wrap_sendmmsg(int socket, struct mmsghdr *messages, unsigned count, int flags) {
    (void)flags;
    for (unsigned i = 0; i < count; i++) {
        const struct msghdr *m = &messages[i].msg_hdr;
        static packet p;
        p.size = 0;
        for (const struct iovec *part = m->msg_iov; part < m->msg_iov + m->msg_iovlen; part++) {
            REQUIRE(p.size + part->iov_len <= TRANSPORT_DATAGRAM_BYTES);
            memcpy(p.bytes + p.size, part->iov_base, part->iov_len);
            p.size += part->iov_len;
        }
        const struct sockaddr_in *to = m->msg_name;
        sockets_carry(socket, (transport_address){ntohl(to->sin_addr.s_addr), ntohs(to->sin_port)},
                      &p);
    }
    return (int)count;
}

ENetHost *__real_enet_host_create(const ENetAddress *address, size_t peers, size_t channels,
                                  enet_uint32 incoming, enet_uint32 outgoing);

ENetHost *__wrap_enet_host_create(const ENetAddress *address, size_t peers, size_t channels,
                                  enet_uint32 incoming, enet_uint32 outgoing) {
    ENetHost *host = __real_enet_host_create(address, peers, channels, incoming, outgoing);
    if (host) host->randomSeed = 1;
    return host;
}

// NOLINTEND(bugprone-reserved-identifier)

// These take the place of the shared library's own, whose clock runs on after it is set.
#define EXPORTED __attribute__((visibility("default")))

EXPORTED void enet_time_set(enet_uint32 now_ms) {
    clock_ms = now_ms;
}

EXPORTED enet_uint32 enet_time_get(void) {
    return clock_ms;
}
