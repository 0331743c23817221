// libwebsockets could open the socket, but does not report a busy port or a wrong address: it only
// logs, and tries again later. And once it is full, it stops accepting.
#include "listener.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/error.h"
#include "os/clock.h"

enum { MOST_ACCEPTS_AT_ONCE = LISTENER_OVERSHOOT / 3 };

enum { NO_DESCRIPTORS_PAUSE_US = 10000 };

// Accepted sockets inherit it. Left to itself it grows to megabytes, which would hide a stalled
// spectator for a minute.
enum { SEND_BUFFER_BYTES = 256 << 10 };

// A connection's place in one of the lists, or in neither once it has been displaced.
typedef struct place {
    lws_dll2_t link;
    int socket;
} place;

static bool bind_and_listen(int fd, const struct addrinfo *where, uint16_t *port) {
    int on = 1, send_bytes = SEND_BUFFER_BYTES;
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {.v6 = {0}};
    socklen_t size = sizeof bound;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        setsockopt(fd, SOL_SOCKET, SO_SNDBUF, &send_bytes, sizeof send_bytes) != 0 ||
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
        bind(fd, where->ai_addr, where->ai_addrlen) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, &bound.any, &size) != 0)
        return false;
    *port = ntohs(where->ai_family == AF_INET ? bound.v4.sin_port : bound.v6.sin6_port);
    return true;
}

int listener_open(const char *address, uint16_t *port, lockon_error *error) {
    char service[8];
    snprintf(service, sizeof service, "%u", *port);
    struct addrinfo *where;
    struct addrinfo hints = {.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV,
                             .ai_socktype = SOCK_STREAM};
    if (getaddrinfo(address, service, &hints, &where) != 0) {
        error_set(error, "not a numeric address");
        return -1;
    }
    int fd = socket(where->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0 || !bind_and_listen(fd, where, port)) {
        error_set(error, "%s", strerror(errno));
        if (fd >= 0) close(fd);
        fd = -1;
    }
    freeaddrinfo(where);
    return fd;
}

// Asked to close it, the library would first wait to send what it holds. Shown a dead socket, it
// lets go at once.
static bool displace_one(listener *l) {
    lws_dll2_t *first = lws_dll2_get_head(&l->yielding);
    if (!first) return false;
    lws_dll2_remove(first);
    shutdown(lws_container_of(first, place, link)->socket, SHUT_RDWR);
    return true;
}

static void adopt(listener *l, struct lws_vhost *host, int socket) {
    place *p = calloc(1, sizeof *p);
    if (!p) {
        close(socket);
        return;
    }
    struct lws *connection = lws_adopt_socket_vhost(host, socket); // closes it on failure
    if (!connection) {
        free(p);
        return;
    }
    p->socket = socket;
    lws_set_opaque_user_data(connection, p);
    lws_dll2_add_tail(&p->link, &l->yielding);
}

void listener_accept(listener *l, struct lws *socket) {
    // Far fewer than may wait, so that a newcomer's request is read long before its turn to go.
    uint32_t most = 1 + (l->capacity - l->kept.count) / 8;
    for (uint32_t i = 0; i < most && i < MOST_ACCEPTS_AT_ONCE; i++) {
        int fd = accept4(lws_get_socket_fd(socket), NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0) {
            // Without a descriptor the connection stays queued, so polling again would spin. Linux
            // says the same when none is queued, which only the first try rules out.
            if (i == 0 && (errno == EMFILE || errno == ENFILE) && !displace_one(l))
                clock_sleep_until(clock_monotonic_us() + NO_DESCRIPTORS_PAUSE_US);
            return;
        }
        if (l->yielding.count + l->kept.count >= l->capacity) displace_one(l);
        adopt(l, lws_get_vhost(socket), fd);
    }
}

void listener_place(listener *l, struct lws *connection, bool kept) {
    place *p = lws_get_opaque_user_data(connection);
    if (!p || !p->link.owner) return;
    lws_dll2_remove(&p->link);
    lws_dll2_add_tail(&p->link, kept ? &l->kept : &l->yielding);
}

void listener_forget(struct lws *connection) {
    place *p = lws_get_opaque_user_data(connection);
    if (!p) return;
    lws_set_opaque_user_data(connection, NULL);
    lws_dll2_remove(&p->link);
    free(p);
}
