// The listening socket. libwebsockets could open it, but does not report a busy port or a wrong
// address; it only logs, and tries again later.
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/error.h"
#include "program/clock.h"
#include "server.h"

enum { ACCEPTS_AT_ONCE = 64, NO_DESCRIPTORS_PAUSE_US = 10000 };

static bool bind_and_listen(int fd, const struct addrinfo *where, uint16_t *port) {
    // Accepted sockets inherit the send buffer. Left to itself it grows to megabytes, which would
    // hide a stalled viewer for a minute.
    int on = 1, send_bytes = 2 * WRITE_BYTES;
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
        error_set(error, "cannot listen for HTTP on '%s': not a numeric address", address);
        return -1;
    }
    int fd = socket(where->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0 || !bind_and_listen(fd, where, port)) {
        error_set(error, "cannot listen for HTTP on %s:%s: %s", address, service, strerror(errno));
        if (fd >= 0) close(fd);
        fd = -1;
    }
    freeaddrinfo(where);
    return fd;
}

static int on_listener(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                       size_t size) {
    (void)user, (void)in, (void)size;
    if (reason == LWS_CALLBACK_ESTABLISHED) return -1; // a WebSocket that asked for it by name
    if (reason != LWS_CALLBACK_RAW_RX_FILE) return 0;
    for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
        int fd = accept4(lws_get_socket_fd(wsi), NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd < 0) {
            // The connection stays queued, so polling again at once would spin.
            if (errno == EMFILE || errno == ENFILE)
                clock_sleep_until(clock_monotonic_us() + NO_DESCRIPTORS_PAUSE_US);
            break;
        }
        // Past its limit on connections, the library closes the socket.
        if (!lws_adopt_socket_vhost(lws_get_vhost(wsi), fd)) {
            web *w = lws_context_user(lws_get_context(wsi));
            w->refused++;
        }
    }
    return 0;
}

const struct lws_protocols listener_protocol = {.name = "listener", .callback = on_listener};
