// What ENet would get wrong if it had the socket to itself.
#include <sys/socket.h>

#include "rig.h"

static const uint8_t zeros[65507];

TestSuite(socket, .fini = rig_close);

static void listen_everywhere(uint32_t capacity) {
    transport_limits limits = transport_default_limits();
    server.t = transport_listen((transport_address){0}, capacity, &limits, NULL);
    cr_assert(server.t);
}

// One drain must find every message, and count every stranger's datagram between them.
static void expect_no_delay(end *from, end *to) {
    static const size_t sizes[] = {0, 0, 1, 3, 4, 1400, 4095, 4096, 4097, 4098, 9000, sizeof zeros};
    const transport_counters *counted = transport_read_counters(to->t);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        transport_counters before = *counted;
        for (unsigned channel = 0; channel < 2; channel++) {
            rig_send_raw_to(to, 2, zeros, sizes[i]);
            cr_assert(transport_send(from->t, 0, channel, "word", 4, channel == 0));
            transport_flush(from->t, now_us);
        }
        uint32_t messages = 0;
        for (transport_event event; transport_poll(to->t, now_us, &event);) messages++;
        cr_assert_eq(messages, 2, "behind %zu bytes", sizes[i]);
        transport_drop why = sizes[i] > 4096 ? TRANSPORT_DROP_OVERSIZED : TRANSPORT_DROP_GARBAGE;
        cr_assert_eq(counted->dropped[why], before.dropped[why] + 2, "%zu bytes", sizes[i]);
        cr_assert_eq(counted->datagrams_in, before.datagrams_in + 4);
        cr_assert_gt(counted->bytes_in, before.bytes_in + 2 * sizes[i]);
        rig_run(2 * STEP_US);
    }
}

Test(socket, no_size_of_datagram_delays_a_listener_or_goes_uncounted) {
    rig_listen(4, transport_default_limits());
    expect_no_delay(rig_connect(), &server);
}

Test(socket, no_size_of_datagram_delays_a_client_or_goes_uncounted) {
    rig_listen(4, transport_default_limits());
    expect_no_delay(&server, rig_connect());
}

Test(socket, a_long_run_of_empty_datagrams_takes_one_drain) {
    rig_listen(4, transport_default_limits());
    end *client = rig_connect();
    for (int i = 0; i < 200; i++) rig_send_raw(2, zeros, 0);
    transport_send(client->t, 0, 1, "word", 4, false);
    rig_run(STEP_US);
    cr_assert(server.messages == 1 && rig_dropped(TRANSPORT_DROP_GARBAGE) == 200);
}

Test(socket, what_the_receive_buffer_had_no_room_for_is_counted) {
    rig_listen(4, transport_default_limits());
    int bytes = 8192;
    setsockopt((int)transport_socket(server.t), SOL_SOCKET, SO_RCVBUF, &bytes, sizeof bytes);
    for (int i = 0; i < 100; i++) rig_send_raw(2, zeros, 1000);
    rig_run(STEP_US);
    rig_send_raw(2, zeros, 1000); // the system reports its losses with the next that fits
    rig_run(STEP_US);
    cr_assert_gt(rig_dropped(TRANSPORT_DROP_OVERFLOW), 0);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_OVERFLOW) + rig_dropped(TRANSPORT_DROP_GARBAGE), 101);
}

// A client ignores whatever comes from an address that it did not call.
Test(socket, each_peer_is_answered_from_the_address_that_it_called) {
    listen_everywhere(3);
    for (uint8_t host = 1; host <= 3; host++) cr_assert(rig_connect_to(host)->connected);
    cr_assert_eq(rig_connect_to(4)->cause, TRANSPORT_FULL);
    for (uint32_t peer = 0; peer < 3; peer++) {
        cr_assert(transport_send(server.t, peer, 1, zeros, 40, false));
        cr_assert(transport_send(server.t, peer, 1, zeros, 40, false));
        cr_assert(transport_send(server.t, peer, 0, zeros, 5000, true));
    }
    rig_run(5 * STEP_US);
    transport_close(server.t, 1);
    rig_run(5 * STEP_US);
    transport_destroy(server.t);
    server.t = NULL;
    rig_run(STEP_US);
    for (end *c = clients; c < clients + 3; c++) {
        cr_assert(c->messages == 3 && c->closed == 1);
        cr_assert_eq(transport_read_counters(c->t)->dropped[TRANSPORT_DROP_GARBAGE], 0);
    }
}
