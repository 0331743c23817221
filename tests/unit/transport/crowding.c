// Who gives way when no connection is left.
#include <enet/enet.h>

#include "rig.h"

enum { CAPACITY = 40, CROWDS = 5, CROWD_PEERS = 16 };

static ENetHost *crowds[CROWDS];

static void open_rig(void) {
    transport_limits limits = transport_default_limits();
    limits.limit_loopback = true;
    rig_listen(CAPACITY, limits);
    for (uint32_t i = 0; i < CROWDS; i++) {
        ENetAddress from = {.host = ENET_HOST_TO_NET_32(0x7f00000aU + i)};
        crowds[i] = enet_host_create(&from, CROWD_PEERS, 2, 0, 0);
        cr_assert(crowds[i]);
    }
}

static void close_rig(void) {
    for (int i = 0; i < CROWDS; i++) enet_host_destroy(crowds[i]);
    rig_close();
}

TestSuite(crowding, .init = open_rig, .fini = close_rig);

static void serve_crowds(void) {
    for (int i = 0; i < CROWDS; i++)
        for (ENetEvent event; enet_host_service(crowds[i], &event, 0) > 0;) {
        }
    rig_run(2 * STEP_US);
}

// Stock ENet hosts that connect and say nothing, and come back as soon as they are turned away.
static void press(int steps) {
    ENetAddress to = {ENET_HOST_TO_NET_32(0x7f000001U), transport_local_address(server.t).port};
    for (; steps > 0; steps--) {
        for (int i = 0; i < CROWDS; i++) enet_host_connect(crowds[i], &to, 2, 0);
        serve_crowds();
    }
    for (int i = 0; i < 2; i++) serve_crowds(); // so that none is left half-open
}

Test(crowding, silent_connections_displace_each_other_and_not_a_slow_newcomer) {
    end *playing = rig_connect();
    server.wary = true;
    press(30);
    cr_assert_gt(rig_dropped(TRANSPORT_DROP_FULL), 0);

    end *slow = &clients[RIG_CLIENTS - 1];
    slow->t = transport_connect(transport_local_address(server.t), now_us, NULL);
    uint64_t before = rig_dropped(TRANSPORT_DROP_FULL);
    transport_event event;
    press(20); // while it is half-open
    cr_assert(transport_poll(slow->t, now_us, &event) && event.type == TRANSPORT_CONNECTED);
    cr_assert_not(transport_poll(slow->t, now_us, &event));
    press(20); // while it has yet to prove itself
    cr_assert_not(transport_poll(slow->t, now_us, &event));
    cr_assert_gt(rig_dropped(TRANSPORT_DROP_FULL) - before, 2 * CAPACITY, "the slots turned over");
    cr_assert_not(playing->closed);
    cr_assert_leq(server.connected - server.closed, CAPACITY, "each displaced one is reported");
    transport_destroy(slow->t);
}

Test(crowding, forged_connects_do_not_displace_a_handshake_that_is_under_way) {
    server.wary = true;
    end *client = rig_connect();
    for (uint8_t host = 20; host < 220; host++) rig_send_connect(host, 0, 1400);
    rig_run(2 * STEP_US);
    cr_assert(rig_dropped(TRANSPORT_DROP_FULL) > 100 && !client->closed);
}

Test(crowding, a_flood_of_connects_does_not_use_up_the_turns_of_its_neighbour) {
    for (uint32_t id = 0; id < 200; id++) rig_send_connect(2, id, 1400);
    rig_send_connect(3, 0, 1400);
    rig_run(STEP_US);
    cr_assert_gt(rig_dropped(TRANSPORT_DROP_RATE), 100);
    cr_assert_gt(rig_receive_raw(3, (uint8_t[1500]){0}), 0);
}

Test(crowding, a_refused_connection_that_lingers_keeps_nobody_out) {
    press(20);
    cr_assert_eq(rig_connect()->cause, TRANSPORT_FULL);
    transport_close(server.t, 7); // and its crowd is no longer listening
    cr_assert(rig_connect()->connected);
}

Test(crowding, a_connect_that_enet_would_refuse_displaces_nobody) {
    server.wary = true;
    press(20);
    uint64_t before = rig_dropped(TRANSPORT_DROP_FULL),
             garbage = rig_dropped(TRANSPORT_DROP_GARBAGE);
    rig_send_raw(2, (uint8_t[52]){0x8f, 0xff, 0, 0, 0x82, 0xff, 0, 1}, 52); // of no channels
    rig_run(STEP_US);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_FULL), before);
    cr_assert_eq(rig_dropped(TRANSPORT_DROP_GARBAGE), garbage + 1);
}
