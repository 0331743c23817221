// The handshake, limits, and the messages besides inputs and snapshots.
#include "fixture.h"

TestSuite(connection, .fini = fixture_close);

static const ticket_claims ana = {
    .audience = TICKET_DEFAULT_AUDIENCE, .expires_s = 2000, .player = "ana", .data = "hat=3"};

static uint8_t buffer[2 * MAX_CLIENT_MESSAGE_BYTES];

static pack_writer number_message(message_type type, int64_t number) {
    pack_writer w = pack_into(buffer, sizeof buffer);
    number_write(&w, type, number);
    return w;
}

static session_request send_number(client *c, message_type type, int64_t number) {
    pack_writer w = number_message(type, number);
    return client_send(c, CHANNEL_CONTROL, &w);
}

static void say(client *c, size_t size, bool team_only) {
    static const uint8_t words[MAX_CLIENT_MESSAGE_BYTES];
    pack_writer w = pack_into(buffer, sizeof buffer);
    game_write(&w, MESSAGE_GAME, &(game_message){{words, size}, 999, team_only});
    client_send(c, CHANNEL_CONTROL, &w);
}

static client *sealed_client(rig *r) {
    rig_require_tickets(r);
    client *c = rig_connect(r, MAX_SNAPSHOT_BYTES);
    cr_assert(client_greet(c, &ana, FEATURE_ROSTER));
    client_sit(c, 1);
    return c;
}

Test(connection, another_version_and_garbage_each_get_a_readable_refusal) {
    rig *r = fixture_open(FLOOR);
    const char *const firsts[] = {"\x93\x00\x02\xa1?", "hello"};
    for (int i = 0; i < 2; i++) {
        client *c = rig_connect(r, 548);
        client_send_raw(c, CHANNEL_CONTROL, (const uint8_t *)firsts[i], 5, 0);
        cr_assert_eq(told(c, MESSAGE_REFUSAL), i ? CLOSE_MALFORMED : CLOSE_VERSION);
    }
    cr_assert_str_eq(session_ending(r->clients[0].session)->cause,
                     "the server speaks protocol version 1, and the client 2");
}

Test(connection, with_a_secret_nothing_is_granted_without_a_good_ticket_and_its_key) {
    rig *r = fixture_open(FLOOR);
    rig_require_tickets(r);
    client *bare = rig_connect(r, 548), *thief = rig_connect(r, 548), *late = rig_connect(r, 548);
    cr_assert(!client_greet(bare, NULL, 0) && told(bare, MESSAGE_REFUSAL) == CLOSE_TICKET_NEEDED);
    cr_assert(client_greet(thief, &ana, 0));
    thief->seal.send_key[0] ^= 1;
    cr_assert_eq(send_number(thief, MESSAGE_PROOF, 0).type, SESSION_NOTHING);
    cr_assert_eq(told(thief, MESSAGE_REFUSAL), CLOSE_BAD_PROOF);
    r->hub.verifier.now_s = 2001;
    cr_assert(!client_greet(late, &ana, 0) && told(late, MESSAGE_REFUSAL) == CLOSE_BAD_TICKET);
    cr_assert_eq(r->hub.counters.tickets[TICKET_EXPIRED], 1);
}

Test(connection, a_slow_handshake_times_out_and_so_does_a_peer_kept_up_by_replays_and_forgeries) {
    rig *r = fixture_open(FLOOR);
    client *c = sealed_client(r), *slow = rig_connect(r, 548);
    c->silent = true;
    uint8_t ping[64];
    pack_writer w = number_message(MESSAGE_PING, 1);
    size_t size = client_seal(c, CHANNEL_PLAY, &w, ping);
    for (int second = 0; second < 11; second++) {
        cr_assert(!session_is_closed(c->session) &&
                  session_is_closed(slow->session) == (second > 5));
        client_send_raw(c, CHANNEL_PLAY, ping, size, r->now_us);
        client_send_raw(c, CHANNEL_PLAY, ping, size - 1, r->now_us);
        rig_run(r, 60);
    }
    cr_assert_eq(told(slow, MESSAGE_REFUSAL), CLOSE_TIMED_OUT);
    cr_assert_eq(told(c, MESSAGE_GOODBYE), CLOSE_TIMED_OUT);
    cr_assert(c->received[MESSAGE_PONG] == 1 && dropped(r, DROP_REPLAYED) == 10);
    cr_assert_eq(dropped(r, DROP_FORGED), 11);
}

Test(connection, a_flood_is_cut_to_the_rate_and_forgeries_use_none_of_it) {
    rig *r = fixture_open(FLOOR);
    client *c = sealed_client(r);
    c->silent = true;
    for (int i = 0; i < 1000; i++) client_send_raw(c, CHANNEL_CONTROL, buffer, 40, 0);
    for (int i = 0; i < 1000; i++) send_number(c, MESSAGE_PING, i);
    cr_assert(c->received[MESSAGE_PONG] == 400 && dropped(r, DROP_RATE) == 600);
    rig_run(r, 30);
    for (int i = 0; i < 1000; i++) send_number(c, MESSAGE_PING, i);
    cr_assert(c->received[MESSAGE_PONG] >= 599 && c->received[MESSAGE_PONG] <= 600);
}

Test(connection, bytes_have_a_rate_of_their_own) {
    rig *r = fixture_open(FLOOR "network: {bytesPerSecond: 4096}");
    client *c = rig_join(r, RED, at(0, 0));
    for (int i = 0; i < 10; i++) say(c, 500, false);
    cr_assert(c->received[MESSAGE_GAME] == 8 && dropped(r, DROP_RATE) == 2);
}

Test(connection, a_map_is_served_twice_at_most_and_only_within_its_chunks) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0));
    for (int i = 0; i < 100; i++) send_number(c, MESSAGE_MAP_REQUEST, i < 50);
    cr_assert_eq(c->received[MESSAGE_MAP_CHUNK], 2 + MAP_REQUEST_WINDOW);
    cr_assert_eq(dropped(r, DROP_UNEXPECTED), 100 - 2 - MAP_REQUEST_WINDOW);
}

Test(connection, a_bad_message_is_counted_and_the_connection_goes_on) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0));
    say(c, MAX_CLIENT_MESSAGE_BYTES, false);
    send_number(c, MESSAGE_PING, -1);
    send_number(c, MESSAGE_UNKNOWN, 0);
    send_number(c, MESSAGE_SNAPSHOT, 0);
    pack_writer w = pack_into(buffer, sizeof buffer);
    camera_write(&w, &(stream_camera){.fov_deg = 60});
    cr_assert_eq(client_send(c, CHANNEL_PLAY, &w).type, SESSION_NOTHING);
    cr_assert(dropped(r, DROP_OVERSIZED) == 1 && dropped(r, DROP_MALFORMED) == 1);
    cr_assert_eq(dropped(r, DROP_UNEXPECTED), 3);
    cr_assert_eq(send_number(c, MESSAGE_JOIN, 2).choice.class_index, 1);
}

Test(connection, game_messages_reach_a_team_or_all_who_asked_and_name_the_true_sender) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0)), *ally = rig_join(r, RED, at(0, 5));
    client *enemy = rig_join(r, BLUE, at(0, 9)), *plain = rig_connect(r, 548);
    client_greet(plain, NULL, 0);
    client_sit(plain, 4);
    rig_run(r, 1);
    say(c, 3, true);
    say(c, 5, false);
    cr_assert(c->received[MESSAGE_GAME] == 2 && ally->received[MESSAGE_GAME] == 2);
    cr_assert(enemy->received[MESSAGE_GAME] == 1 && plain->received[MESSAGE_GAME] == 0);
    game_message message;
    pack_reader latest = client_latest(enemy, MESSAGE_GAME);
    cr_assert(game_read(&latest, &message));
    cr_assert(message.player_id == c->player_id && message.bytes.size == 5);
}

Test(connection, game_messages_are_bounded_in_size_and_rate) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0));
    say(c, 513, false);
    for (int i = 0; i < 30; i++) say(c, 512, false);
    cr_assert(c->received[MESSAGE_GAME] == 10 && dropped(r, DROP_GAME_MESSAGE) == 21);
    rig_run(r, 7);
    say(c, 1, false);
    r->hub.settings.game_messages_per_s = 0;
    rig_run(r, 120);
    say(c, 1, false);
    cr_assert_eq(c->received[MESSAGE_GAME], 11);
}

Test(connection, a_newcomer_gets_the_roster_and_each_tickets_data_and_then_only_changes) {
    rig *r = fixture_open(FLOOR);
    client *first = sealed_client(r);
    client_spawn(first, RED, at(0, 0), true);
    rig_run(r, 5);
    client *second = rig_connect(r, 548);
    ticket_claims bo = ana;
    bo.data[0] = '\0';
    client_greet(second, &bo, FEATURE_ROSTER);
    client_sit(second, 2);
    client_spawn(second, BLUE, at(0, 9), true);
    rig_run(r, 100);
    cr_assert(first->received[MESSAGE_ROSTER] == 2 && second->received[MESSAGE_ROSTER] == 1);
    cr_assert_eq(second->received[MESSAGE_MATCH], 1);
    roster_message roster;
    pack_reader latest = client_latest(second, MESSAGE_ROSTER);
    cr_assert(roster_read(&latest, &roster) && roster.complete && read_left(&roster.players) == 2);
    game_message data;
    latest = client_latest(second, MESSAGE_PLAYER_DATA);
    cr_assert(game_read(&latest, &data) && data.player_id == 1 && data.bytes.size == 5);
    rig_command(r, (command){COMMAND_LEAVE, 2, .leave = {false}});
    rig_run(r, 1);
    latest = client_latest(first, MESSAGE_ROSTER);
    cr_assert(roster_read(&latest, &roster) && !roster.complete && read_u32(&roster.gone) == 2);
}

Test(connection, a_rejoin_takes_over_the_actor_with_fresh_baselines_inputs_and_events) {
    rig *r = fixture_open(FLOOR);
    client *old = sealed_client(r);
    client_spawn(old, RED, at(0, 0), true);
    tap(old, LOCKON_BUTTON_LOCK, 50);
    session_close(old->session, CLOSE_REPLACED, "the same player has connected again");
    client *again = sealed_client(r);
    tap(again, LOCKON_BUTTON_LOCK, 1);
    cr_assert(told(old, MESSAGE_GOODBYE) == CLOSE_REPLACED &&
              old->received[MESSAGE_SNAPSHOT] == 50);
    cr_assert_eq((lockon_id)client_row(again, again, NULL)[ACTOR_ID], client_actor(old)->id);
    cr_assert(again->event_count == 1 && again->header.input_applied == 1);
}

Test(connection, the_welcome_comes_again_only_when_what_it_tells_has_changed) {
    rig *r = fixture_open(FLOOR);
    client *c = rig_join(r, RED, at(0, 0));
    static settings changed;
    changed = r->setup->settings;
    for (uint32_t i = 1; i <= 2; i++, changed.classes[0].health++) {
        cr_assert(room_set_setup(r->room, &changed, &r->setup->package));
        cr_assert_eq(c->received[MESSAGE_WELCOME], i);
    }
}
