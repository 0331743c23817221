#include "rig.h"

#include <arpa/inet.h>
#include <unistd.h>

end server, clients[RIG_CLIENTS];
int64_t now_us = 1000000;
static size_t client_count;
static int raw_sockets[256];

void rig_listen(uint32_t capacity, transport_limits limits) {
    lockon_error error;
    server.t = transport_listen((transport_address){INADDR_LOOPBACK, 0}, capacity, &limits, &error);
    cr_assert(server.t, "%s", error.message);
}

end *rig_connect_to(uint8_t host) {
    end *client = &clients[client_count++];
    transport_address to = {0x7f000000U | host, transport_local_address(server.t).port};
    client->t = transport_connect(to, now_us, NULL);
    cr_assert(client->t);
    for (int i = 0; i < 200 && !client->connected && !client->closed; i++) rig_run(STEP_US);
    rig_run(3 * STEP_US);
    return client;
}

end *rig_connect(void) {
    return rig_connect_to(1);
}

static void serve(end *e) {
    if (!e->t || e->deaf) return;
    transport_event event;
    while (transport_poll(e->t, now_us, &event)) {
        e->peer = event.peer;
        e->connected += event.type == TRANSPORT_CONNECTED;
        if (event.type == TRANSPORT_CONNECTED && !e->wary) transport_vouch(e->t, event.peer);
        e->messages += event.type == TRANSPORT_MESSAGE;
        if (event.type == TRANSPORT_MESSAGE) e->size = event.size;
        if (event.type != TRANSPORT_CLOSED) continue;
        e->closed++;
        e->cause = event.cause;
        e->messages_at_close = e->messages;
    }
    transport_flush(e->t, now_us);
}

void rig_run(int64_t duration_us) {
    for (int64_t end_us = now_us + duration_us; now_us < end_us; now_us += STEP_US) {
        for (size_t i = 0; i < client_count; i++) serve(&clients[i]);
        serve(&server);
    }
}

void rig_close(void) {
    for (size_t i = 0; i < client_count; i++) transport_destroy(clients[i].t);
    transport_destroy(server.t);
    for (size_t i = 0; i < 256; i++)
        if (raw_sockets[i]) close(raw_sockets[i]);
}

uint64_t rig_dropped(transport_drop why) {
    return transport_read_counters(server.t)->dropped[why];
}

static struct sockaddr_in loopback(uint8_t host, uint16_t port) {
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons(port),
                                .sin_addr.s_addr = htonl(0x7f000000U | host)};
}

void rig_send_raw_to(const end *e, uint8_t host, const void *bytes, size_t size) {
    struct sockaddr_in from = loopback(host, 0);
    struct sockaddr_in to = loopback(1, transport_local_address(e->t).port);
    if (!raw_sockets[host]) {
        raw_sockets[host] = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
        cr_assert_eq(bind(raw_sockets[host], (struct sockaddr *)&from, sizeof from), 0);
    }
    cr_assert_eq(sendto(raw_sockets[host], bytes, size, 0, (struct sockaddr *)&to, sizeof to),
                 (ssize_t)size);
}

void rig_send_raw(uint8_t host, const void *bytes, size_t size) {
    rig_send_raw_to(&server, host, bytes, size);
}

void rig_send_connect(uint8_t host, uint32_t id, uint16_t mtu) {
    uint8_t bytes[52] = {0x8f, 0xff, 0, 0, 0x82, 0xff, 0, 1, 0, 0, 0xff, 0xff};
    bytes[14] = (uint8_t)(mtu >> 8);
    bytes[15] = (uint8_t)mtu;
    bytes[23] = 2; // channels
    memcpy(bytes + 44, &id, sizeof id);
    rig_send_raw(host, bytes, sizeof bytes);
}

size_t rig_receive_raw(uint8_t host, uint8_t bytes[1500]) {
    ssize_t size = recv(raw_sockets[host], bytes, 1500, 0);
    return size > 0 ? (size_t)size : 0;
}
