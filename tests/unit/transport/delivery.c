#include "rig.h"

static const uint8_t payload[300000];

static void listen_for_four(void) {
    rig_listen(4, transport_default_limits());
}

TestSuite(delivery, .init = listen_for_four, .fini = rig_close);

Test(delivery, an_unreliable_message_is_one_datagram_or_is_refused) {
    end *client = rig_connect();
    size_t limit = transport_message_limit(server.t, 0);
    uint64_t before = transport_read_counters(server.t)->datagrams_out;
    cr_assert_not(transport_send(server.t, 0, 1, payload, limit + 1, false));
    cr_assert(transport_send(server.t, 0, 1, payload, limit, false));
    rig_run(2000000);
    cr_assert(client->messages == 1 && client->size == limit);
    cr_assert_eq(transport_read_counters(server.t)->datagrams_out, before + 1, "and no pings");
}

Test(delivery, a_listener_sends_long_messages_and_accepts_none) {
    end *client = rig_connect();
    cr_assert(transport_send(server.t, 0, 0, payload, sizeof payload, true));
    rig_run(1000000);
    cr_assert_eq(client->size, sizeof payload);
    cr_assert_eq(transport_queued_bytes(server.t, 0), 0);
    cr_assert(transport_send(client->t, 0, 0, payload, 5000, true));
    rig_run(100000);
    cr_assert(server.messages == 0 && rig_dropped(TRANSPORT_DROP_OVERSIZED) > 0);
}

Test(delivery, a_message_of_4_mib_arrives_and_a_longer_one_is_not_sent) {
    static const uint8_t longest[(4 << 20) + 1];
    end *client = rig_connect();
    cr_assert(transport_send(server.t, 0, 0, longest, sizeof longest - 1, true));
    for (int i = 0; i < 5000 && transport_queued_bytes(server.t, 0); i++) rig_run(STEP_US);
    cr_assert(client->messages == 1 && client->size == sizeof longest - 1);
    cr_assert_not(transport_send(server.t, 0, 0, longest, sizeof longest, true));
}

Test(delivery, the_last_message_comes_before_the_close_even_in_one_batch) {
    end *client = rig_connect();
    transport_send(client->t, 0, 0, payload, 10, true);
    transport_destroy(client->t);
    client->t = NULL;
    rig_run(STEP_US);
    cr_assert(server.closed == 1 && server.messages_at_close == 1);
    cr_assert_eq(server.cause, TRANSPORT_PEER_LEFT);
}

Test(delivery, a_closed_peer_gets_its_messages_and_frees_its_slot_even_if_deaf) {
    end *awake = rig_connect(), *deaf = rig_connect();
    deaf->deaf = true;
    for (uint32_t peer = 0; peer < 2; peer++) {
        transport_send(server.t, peer, 0, payload, 10, true);
        transport_close(server.t, peer);
    }
    rig_run(100000);
    cr_assert(awake->closed == 1 && awake->messages_at_close == 1);
    cr_assert_eq(transport_closing_count(server.t), 1);
    rig_run(2200000);
    cr_assert(transport_closing_count(server.t) == 0 && server.closed == 0);
    deaf->deaf = false;
    rig_run(STEP_US);
    cr_assert(deaf->closed == 1 && deaf->messages_at_close == 1);
}

Test(delivery, a_burst_of_large_messages_has_room_of_its_own_and_a_limit) {
    end *deaf = rig_connect(), *awake = rig_connect();
    deaf->deaf = true;
    for (int i = 0; i < 8; i++) {
        cr_assert(transport_send(server.t, 1, 0, payload, sizeof payload, true));
        cr_assert(transport_send(server.t, 1, 0, payload, 1000, true));
    }
    size_t taken = 0;
    while (transport_send(server.t, 0, 0, payload, sizeof payload, true)) taken++;
    cr_assert_eq(taken, 4 * transport_default_limits().queued_bytes / sizeof payload);
    for (int i = 0; i < 5000 && awake->messages < 16; i++) rig_run(STEP_US);
    cr_assert(awake->messages == 16 && !awake->closed);
}

Test(delivery, a_peer_that_stops_reading_is_dropped_at_the_cap_and_nobody_else_notices) {
    end *deaf = rig_connect(), *awake = rig_connect();
    deaf->deaf = true;
    uint32_t sent = 0;
    for (; !server.closed; sent++) {
        transport_send(server.t, 0, 0, payload, 10000, true);
        cr_assert(transport_send(server.t, 1, 0, payload, 10000, true));
        cr_assert_leq(transport_queued_bytes(server.t, 0),
                      transport_default_limits().queued_bytes + 256);
        rig_run(STEP_US);
    }
    cr_assert(server.cause == TRANSPORT_BACKLOG && rig_dropped(TRANSPORT_DROP_BACKLOG) == 1);
    cr_assert_eq(transport_queued_bytes(server.t, 0), 0);
    rig_run(100000);
    cr_assert(awake->messages == sent && !awake->closed);
}

Test(delivery, resends_do_not_back_off) {
    rig_connect()->deaf = true;
    uint64_t before = transport_read_counters(server.t)->datagrams_out;
    transport_send(server.t, 0, 0, payload, 10, true);
    rig_run(20000000);
    uint64_t sent = transport_read_counters(server.t)->datagrams_out - before;
    cr_assert(sent >= 30 && sent <= 60, "%llu", (unsigned long long)sent);
    cr_assert_eq(server.closed, 0);
}

Test(delivery, a_silent_peer_times_out_in_the_end) {
    rig_connect()->deaf = true;
    now_us += 121000000;
    rig_run(STEP_US);
    cr_assert(server.closed == 1 && server.cause == TRANSPORT_TIMED_OUT);
}

Test(delivery, nothing_changes_when_uptime_passes_2_to_the_31_and_32_ms) {
    for (int bit = 31; bit <= 32; bit++) {
        now_us = ((INT64_C(1) << bit) - 3000) * 1000;
        end *client = rig_connect();
        uint32_t peer = server.peer, heard = server.messages;
        for (int i = 0; i < 600; i++) {
            server.deaf = i > 280 && i < 320; // so that resends fall due across the wrap
            cr_assert(transport_send(client->t, 0, i % 2, payload, 20, i % 2 == 0));
            cr_assert(transport_send(server.t, peer, i % 2, payload, 20, i % 2 == 0));
            rig_run(STEP_US);
        }
        rig_run(100000);
        cr_assert(client->messages == 600 && server.messages == heard + 600 && !client->closed);
        cr_assert_eq(transport_queued_bytes(server.t, peer), 0);
    }
}

Test(delivery, a_busy_port_is_named) {
    lockon_error error;
    transport_limits limits = transport_default_limits();
    cr_assert_null(transport_listen(transport_local_address(server.t), 1, &limits, &error));
    cr_assert(strstr(error.message, "127.0.0.1:") && strstr(error.message, "in use"));
}
