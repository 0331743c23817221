#include "relay.h"

#include <poll.h>
#include <time.h>

int64_t clock_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

bool relay_open(relay *r, uint16_t server_port, int64_t round_trip_us) {
    struct sockaddr_in own = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof own;
    r->server = own;
    r->server.sin_port = htons(server_port);
    r->one_way_us = round_trip_us / 2;
    r->socket = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (r->socket < 0 || bind(r->socket, (struct sockaddr *)&own, size) != 0 ||
        getsockname(r->socket, (struct sockaddr *)&own, &size) != 0)
        return false;
    r->port = ntohs(own.sin_port);
    return true;
}

static void take_arrivals(relay *r) {
    while (r->end - r->first < RELAY_DATAGRAMS) {
        struct held *it = &r->held[r->end % RELAY_DATAGRAMS];
        struct sockaddr_in from = {0};
        socklen_t from_size = sizeof from;
        ssize_t size = recvfrom(r->socket, it->bytes, sizeof it->bytes, 0, (struct sockaddr *)&from,
                                &from_size);
        if (size < 0) return;
        it->size = (size_t)size;
        it->due_us = clock_us() + r->one_way_us;
        it->to_server = from.sin_port != r->server.sin_port;
        if (it->to_server) r->client = from;
        r->end++;
    }
}

static void send_due(relay *r) {
    for (; r->first < r->end && r->held[r->first % RELAY_DATAGRAMS].due_us <= clock_us();
         r->first++) {
        const struct held *it = &r->held[r->first % RELAY_DATAGRAMS];
        const struct sockaddr_in *to = it->to_server ? &r->server : &r->client;
        sendto(r->socket, it->bytes, it->size, 0, (const struct sockaddr *)to, sizeof *to);
    }
}

void relay_run(relay *r, int64_t until_us) {
    do {
        ppoll(&(struct pollfd){r->socket, POLLIN, 0}, 1, &(struct timespec){.tv_nsec = 500000},
              NULL);
        take_arrivals(r);
        send_due(r);
    } while (clock_us() < until_us);
}
