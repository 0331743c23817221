// A transport sends and takes single unreliable messages past ENet's queues.
#include "enet_host.h"
#include "rig.h"

static void open_rig(void) {
    transport_limits limits = transport_default_limits();
    limits.datagrams_per_s = limits.bytes_per_s = 1 << 30;
    rig_listen(RIG_CLIENTS, limits);
}

TestSuite(express, .init = open_rig, .fini = rig_close);

static void send_number(end *from, uint32_t peer, uint32_t number, bool reliable, size_t size) {
    uint32_t words[256] = {number};
    cr_assert(transport_send(from->t, peer, 1, words, size, reliable));
}

static void expect_in_order(end *at, uint32_t *next) {
    for (transport_event event; transport_poll(at->t, now_us, &event); ++*next) {
        cr_assert_eq(event.type, TRANSPORT_MESSAGE);
        cr_assert_arr_eq(event.bytes, next, sizeof *next, "message %u", *next);
    }
}

static void expect_no_loss_as_the_numbers_wrap(end *client) {
    uint32_t at_server = 0, at_client = 0;
    for (uint32_t number = 0; number < 66000; number++, now_us += 100) {
        send_number(&server, server.peer, number, false, 4);
        transport_flush(server.t, now_us);
        expect_in_order(client, &at_client);
        send_number(client, 0, number, false, 4);
        transport_flush(client->t, now_us);
        expect_in_order(&server, &at_server);
    }
    cr_assert(at_server == 66000 && at_client == 66000);
}

Test(express, nothing_is_lost_with_a_stock_client_when_the_sequence_numbers_wrap) {
    end *client = rig_connect();
    transport_leave_all_to_enet(client->t);
    expect_no_loss_as_the_numbers_wrap(client);
}

Test(express, nothing_is_lost_with_a_stock_server_when_the_sequence_numbers_wrap) {
    end *client = rig_connect();
    transport_leave_all_to_enet(server.t);
    expect_no_loss_as_the_numbers_wrap(client);
}

Test(express, messages_keep_their_order_among_reliable_ones_on_the_same_channel) {
    end *client = rig_connect();
    transport_leave_all_to_enet(client->t);
    uint32_t sent = 0, received = 0;
    for (unsigned pattern = 0; pattern < 16; pattern++) {
        for (int i = 0; i < 4; i++) send_number(&server, server.peer, sent++, pattern >> i & 1, 4);
        if (pattern % 2) transport_flush(server.t, now_us);
        expect_in_order(&server, &(uint32_t){0});
        expect_in_order(client, &received);
    }
    cr_assert_eq(received, sent);
}

Test(express, a_burst_of_long_messages_all_arrives) {
    end *client = rig_connect();
    for (uint32_t number = 0; number < 60; number++) {
        send_number(client, 0, number, false, 1000);
        transport_flush(client->t, now_us);
    }
    rig_run(STEP_US);
    cr_assert_eq(server.messages, 60);
}

Test(express, a_peer_that_is_closed_between_two_of_its_messages_is_heard_no_more) {
    end *client = rig_connect();
    for (uint32_t number = 0; number < 2; number++) {
        send_number(client, 0, number, false, 4);
        transport_flush(client->t, now_us);
    }
    transport_event event;
    cr_assert(transport_poll(server.t, now_us, &event));
    send_number(&server, event.peer, 7, false, 4);
    transport_close(server.t, event.peer);
    cr_assert_not(transport_poll(server.t, now_us, &event));
    rig_run(10 * STEP_US);
    cr_assert(client->closed == 1 && client->messages_at_close == 1);
}
