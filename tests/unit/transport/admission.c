#include "enet_host.h"
#include "math/random.h"
#include "rig.h"

TestSuite(admission, .fini = rig_close);

static transport_limits strict_limits(void) {
    transport_limits limits = transport_default_limits();
    limits.limit_loopback = true;
    limits.per_address = 2;
    return limits;
}

Test(admission, a_full_server_says_so_at_once) {
    rig_listen(1, transport_default_limits());
    cr_assert(rig_connect()->connected);
    int64_t before_us = now_us;
    cr_assert_eq(rig_connect()->cause, TRANSPORT_FULL);
    cr_assert(now_us - before_us < 100000 && rig_dropped(TRANSPORT_DROP_FULL) == 1);
}

Test(admission, an_address_has_a_limit_unless_it_is_allowed_or_loopback) {
    transport_limits limits = strict_limits();
    rig_listen(8, limits);
    cr_assert(rig_connect()->connected && rig_connect()->connected);
    cr_assert_eq(rig_connect()->cause, TRANSPORT_CROWDED);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_PER_ADDRESS), 1);

    cr_assert(transport_network_parse("127.0.0.9/24", &limits.allowed[0], NULL));
    limits.allowed_count = 1;
    transport_set_limits(server.t, &limits);
    cr_assert(rig_connect()->connected);

    limits.allowed_count = 0;
    limits.limit_loopback = false;
    transport_set_limits(server.t, &limits);
    cr_assert(rig_connect()->connected);
}

Test(admission, a_half_open_connect_draws_few_replies_and_is_reset) {
    rig_listen(1, transport_default_limits());
    rig_send_connect(2, 1, 1400);
    rig_run(3200000);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_HALF_OPEN), 1);
    rig_run(30000000);
    uint8_t reply[1500];
    size_t replies = 0;
    while (rig_receive_raw(2, reply)) replies++;
    cr_assert(replies >= 1 && replies <= 3 && server.connected == 0 && server.closed == 0);
}

// Connects, and then pings twice a second for so long, as a client does whose acknowledgements are
// all being lost. Returns how many times in 10 s it is asked for one.
static int count_verifications(int pings) {
    rig_listen(1, transport_default_limits());
    rig_send_connect(2, 1, 1400);
    rig_run(STEP_US);
    uint8_t reply[1500];
    cr_assert(rig_receive_raw(2, reply));
    const ENetProtocolVerifyConnect *verify = (const void *)(reply + sizeof(ENetProtocolHeader));
    unsigned peer = ENET_NET_TO_HOST_16(verify->outgoingPeerID) |
                    (unsigned)verify->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    const uint8_t ping[] = {
        (uint8_t)(peer >> 8), (uint8_t)peer, ENET_PROTOCOL_COMMAND_PING, 0xff, 0, 2};
    int count = 0;
    for (int i = 0; i < 20; i++) {
        if (i < pings) rig_send_raw(2, ping, sizeof ping);
        rig_run(500000);
        while (rig_receive_raw(2, reply)) count++;
    }
    return count;
}

Test(admission, a_client_whose_last_step_is_lost_is_asked_again_for_as_long_as_it_speaks) {
    cr_assert_geq(count_verifications(20), 12);
}

Test(admission, one_datagram_after_a_connect_draws_few_more_replies) {
    cr_assert_leq(count_verifications(1), 5);
}

// Of its first three seconds, as a client whose every answer is lost sends them.
static int count_answers_to_connects(int connects) {
    rig_listen(1, transport_default_limits());
    uint8_t reply[1500];
    int count = 0;
    for (int i = 0; i < 6; i++) {
        if (i < connects) rig_send_connect(2, 1, 1400);
        rig_run(490000);
        while (rig_receive_raw(2, reply)) count++;
    }
    return count;
}

Test(admission, each_repeat_of_a_connect_is_answered_once) {
    int answers = count_answers_to_connects(6);
    cr_assert(answers == 5 || answers == 6, "%d", answers);
}

Test(admission, one_repeat_of_a_connect_draws_at_most_one_more_reply) {
    cr_assert_leq(count_answers_to_connects(2), 4);
}

Test(admission, a_flood_of_half_open_connects_keeps_nobody_out) {
    rig_listen(8, transport_default_limits());
    end *playing = rig_connect();
    for (uint32_t id = 0; id < 100; id++) rig_send_connect(2, id, 1400);
    rig_run(STEP_US);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_FULL), 100 - 7);
    cr_assert(rig_connect()->connected && server.connected == 2 && !playing->closed);
}

Test(admission, one_address_holds_few_half_open_slots_and_all_hold_a_bounded_number) {
    transport_limits limits = strict_limits();
    limits.per_address = 100;
    limits.half_open = 12;
    rig_listen(100, limits);
    for (uint32_t id = 0; id < 20; id++) rig_send_connect(2, id, 1400);
    rig_run(STEP_US);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_HALF_OPEN), 20 - limits.half_open_per_address);
    for (uint8_t host = 3; host < 23; host++) rig_send_connect(host, 0, 1400);
    rig_run(STEP_US);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_HALF_OPEN), 40 - limits.half_open);
    for (uint32_t id = 0; id < 100; id++) rig_send_connect(2, id, 1400);
    rig_run(STEP_US);
    cr_assert_gt(rig_dropped(TRANSPORT_DROP_RATE), 0);
}

Test(admission, garbage_is_counted_and_hides_no_message_behind_it) {
    rig_listen(4, transport_default_limits());
    end *client = rig_connect();
    rng r = {1};
    uint8_t bytes[6000];
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 20; i++) {
            size_t size = i == 0 ? sizeof bytes : 1 + rng_below(&r, 200);
            for (size_t at = 0; at < size; at++) bytes[at] = (uint8_t)rng_next(&r);
            rig_send_raw(2, bytes, size);
        }
        transport_send(client->t, 0, 1, bytes, 40, false);
        rig_run(STEP_US);
        cr_assert_eq(server.messages, (uint32_t)round + 1);
    }
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_GARBAGE) + rig_dropped(TRANSPORT_DROP_OVERSIZED), 400);
    cr_assert_eq(rig_receive_raw(2, bytes), 0, "and it draws no reply");
}

Test(admission, a_disconnect_from_another_address_is_garbage) {
    rig_listen(4, transport_default_limits());
    rig_connect();
    for (uint8_t session = 0; session < 4; session++)
        rig_send_raw(2, (uint8_t[10]){(uint8_t)(session << 4), 0, 0x44, 0xff}, 10);
    rig_run(STEP_US);
    cr_assert(server.closed == 0 && rig_dropped(TRANSPORT_DROP_GARBAGE) == 4);
}

Test(admission, a_peer_past_its_rate_loses_the_excess_and_recovers) {
    transport_limits limits = transport_default_limits();
    limits.datagrams_per_s = 50;
    rig_listen(4, limits);
    end *client = rig_connect();
    rig_run(1000000);
    for (int i = 0; i < 80; i++) {
        transport_send(client->t, 0, 1, "word", 4, false);
        transport_flush(client->t, now_us);
    }
    rig_run(100000);
    cr_assert(server.messages == 50 && rig_dropped(TRANSPORT_DROP_RATE) == 30);
    transport_send(client->t, 0, 1, "word", 4, false);
    rig_run(STEP_US);
    cr_assert_eq(server.messages, 51);
}

Test(admission, the_message_limit_follows_a_small_mtu_and_not_a_large_one) {
    rig_listen(2, transport_default_limits());
    rig_send_connect(2, 1, 576);
    rig_send_connect(2, 2, 4096);
    rig_run(STEP_US);
    cr_assert_eq(transport_message_limit(server.t, 0), 548);
    cr_assert_leq(transport_message_limit(server.t, 1), 1372);
}

// ENet searches all the messages that wait for an earlier one, for each that arrives.
Test(admission, messages_that_come_too_early_use_up_the_rate_by_the_work_that_they_make) {
    enum { MESSAGES = 100, DATAGRAMS = 80, MESSAGE_BYTES = 12 };
    rig_listen(4, transport_default_limits());
    end *client = rig_connect();
    ENetHost *host = transport_enet_host(client->t);
    uint8_t bytes[2 + MESSAGES * MESSAGE_BYTES] = {(uint8_t)(host->peers->outgoingSessionID << 4)};
    for (int sent = 0, number = 0xffff; sent < DATAGRAMS; sent++) {
        for (uint8_t *at = bytes + 2; at < bytes + sizeof bytes; at += MESSAGE_BYTES, number--) {
            // Unreliable, on channel 1, and after a reliable message that never comes.
            memcpy(at, (uint8_t[]){7, 1, 0, 1, (uint8_t)(number >> 8), (uint8_t)number, 0, 4}, 8);
        }
        ENetBuffer buffer = {.data = bytes, .dataLength = sizeof bytes};
        enet_socket_send((ENetSocket)transport_socket(client->t), &host->peers->address, &buffer,
                         1);
        rig_run(STEP_US);
    }
    ENetChannel *channel = &transport_enet_host(server.t)->peers->channels[1];
    size_t waiting = enet_list_size(&channel->incomingUnreliableCommands);
    cr_assert(waiting > 500 && waiting < 2500, "%zu wait", waiting);
    cr_assert_gt(rig_dropped(TRANSPORT_DROP_RATE), DATAGRAMS / 2);

    rig_run(1000000);
    transport_send(client->t, 0, 0, "word", 4, true);
    rig_run(STEP_US);
    cr_assert_eq(server.messages, 1);
}
