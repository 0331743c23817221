// Datagrams in a peer's name from another address, and what the caller can do about them.
#include "enet_host.h"
#include "rig.h"

TestSuite(strays, .fini = rig_close);

static const uint8_t message[24];

// Has the client speak, and polls the listener up to its next event. False if it has none.
static bool hear_from(end *client, transport_event *event) {
    cr_assert(transport_send(client->t, 0, 1, message, sizeof message, false));
    transport_flush(client->t, now_us += STEP_US);
    return transport_poll(server.t, now_us, event);
}

static void finish_drain(void) {
    for (transport_event event; transport_poll(server.t, now_us, &event);) {
    }
}

static uint32_t messages_that_reach(end *client) {
    uint32_t before = client->messages;
    cr_assert(transport_send(server.t, 0, 1, message, sizeof message, false));
    rig_run(2 * STEP_US);
    return client->messages - before;
}

// An unreliable message in the name of peer 0, from a plain socket at 127.0.0.`host`.
static void forge(uint8_t host) {
    uint8_t session = transport_enet_host(server.t)->peers[0].incomingSessionID;
    uint8_t bytes[34] = {(uint8_t)(session << 4), 0, 7, 1, 0, 0, 0xff, 0xff, 0, 24};
    rig_send_raw(host, bytes, sizeof bytes);
}

Test(strays, a_probe_is_echoed_and_the_peer_is_answered_from_the_address_that_it_called) {
    transport_limits limits = transport_default_limits();
    server.t = transport_listen((transport_address){0}, 2, &limits, NULL);
    end *client = rig_connect_to(3);
    cr_assert(transport_change_port(client->t, NULL));
    transport_event event;
    cr_assert(hear_from(client, &event) && event.type == TRANSPORT_STRAY);
    cr_assert(event.channel == 1 && event.size == sizeof message);
    cr_assert_eq(transport_read_stray(server.t)->local_ip, 0x7f000003);
    transport_probe(server.t, 0x0123456789abcdef);
    finish_drain();

    cr_assert_not(transport_poll(client->t, now_us, &event));
    cr_assert(transport_poll(server.t, now_us, &event) && event.type == TRANSPORT_STRAY);
    cr_assert_eq(transport_read_stray(server.t)->echo, 0x0123456789abcdef);
    cr_assert(transport_divert(server.t));
    finish_drain();
    cr_assert_eq(messages_that_reach(client), 1);

    cr_assert(hear_from(client, &event) && event.type == TRANSPORT_STRAY);
    transport_settle(server.t);
    finish_drain();
    cr_assert(hear_from(client, &event) && event.type == TRANSPORT_MESSAGE);
}

Test(strays, one_datagram_from_the_own_address_ends_a_diversion) {
    rig_listen(2, transport_default_limits());
    end *client = rig_connect();
    forge(9);
    transport_event event;
    cr_assert(transport_poll(server.t, now_us, &event) && transport_divert(server.t));
    finish_drain();
    cr_assert_eq(messages_that_reach(client), 0);
    cr_assert(hear_from(client, &event) && event.type == TRANSPORT_MESSAGE);
    finish_drain();
    cr_assert_eq(messages_that_reach(client), 1);
}

Test(strays, a_flood_from_one_address_costs_neither_the_peer_nor_another_address_its_turn) {
    transport_limits limits = transport_default_limits();
    limits.limit_loopback = true;
    rig_listen(2, limits);
    end *client = rig_connect();
    for (int i = 0; i < 1500; i++) {
        forge(9);
        finish_drain();
    }
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_STRAY), 1024);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_RATE), 1500 - 1024);
    forge(10);
    finish_drain();
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_STRAY), 1025);
    transport_event event;
    cr_assert(hear_from(client, &event) && event.type == TRANSPORT_MESSAGE);
}

Test(strays, a_peer_that_has_not_been_vouched_for_has_none) {
    rig_listen(2, transport_default_limits());
    server.wary = true;
    rig_connect();
    forge(9);
    rig_run(STEP_US);
    cr_assert(rig_dropped(TRANSPORT_DROP_STRAY) == 0 && rig_dropped(TRANSPORT_DROP_GARBAGE) == 1);
}

Test(strays, floods_from_many_addresses_share_one_allowance) {
    enum { EACH = 200, ADDRESSES = 100, ALLOWED = 16384 };
    transport_limits limits = transport_default_limits();
    limits.limit_loopback = true;
    rig_listen(2, limits);
    end *client = rig_connect();
    for (int i = 0; i < EACH * ADDRESSES; i++) {
        forge((uint8_t)(10 + i % ADDRESSES));
        finish_drain();
    }
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_STRAY), ALLOWED);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_RATE), EACH * ADDRESSES - ALLOWED);
    transport_event event;
    cr_assert(hear_from(client, &event) && event.type == TRANSPORT_MESSAGE);
}
