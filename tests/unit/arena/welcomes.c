// A client against a server whose welcomes contradict each other, or what was asked for.
#include "rig.h"

enum { PACKET_LIMIT_BYTES = 548 };

static const arena_summary *summary;
static welcome_message honest;
static seal server;

static void start(void) {
    rig_start((rig_plan){0});
    const lockon_client *real = join("ana");
    summary = client_summary(real);
    honest = *client_welcome(real);
}

TestSuite(welcomes, .init = start, .fini = rig_stop);

static void discard(void *context, unsigned channel, const uint8_t *bytes, size_t size) {
    (void)context, (void)channel, (void)bytes, (void)size;
}

static lockon_client *challenged_client(bool spectator) {
    const client_plan plan = {.options.spectator = spectator, .send = discard};
    lockon_client *c = client_create(&plan, 0, NULL);
    client_connected(c, PACKET_LIMIT_BYTES, 0);
    uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
    pack_writer w = pack_into(bytes, sizeof bytes);
    challenge_write(&w, &(challenge_message){.suite = SEAL_OPEN});
    client_received(c, CHANNEL_CONTROL, bytes, w.size, 0);
    server = (seal){0};
    return c;
}

static void welcome_as(lockon_client *c, lockon_id player_id) {
    static uint8_t packed[MAX_WELCOME_BYTES], message[MAX_WELCOME_BYTES + SEAL_OVERHEAD_BYTES];
    pack_writer rules = pack_into(packed, sizeof packed);
    arena_summary_write(&rules, summary);
    welcome_message welcome = honest;
    welcome.player_id = player_id;
    pack_writer w = pack_into(message + SEAL_HEADER_BYTES, MAX_WELCOME_BYTES);
    welcome_write(&w, &welcome, (byte_span){packed, rules.size});
    client_received(c, CHANNEL_CONTROL, message,
                    seal_close(&server, CHANNEL_CONTROL, message, w.size), 0);
}

Test(welcomes, a_later_one_cannot_change_who_the_client_is) {
    const lockon_id ids[] = {0, 1, 2};
    for (size_t first = 0; first < 3; first++) {
        for (size_t later = 0; later < 3; later++) {
            lockon_client *c = challenged_client(false);
            const lockon_client_status *status = lockon_client_get_status(c);
            welcome_as(c, ids[first]);
            cr_assert_str_empty(status->reason);
            welcome_as(c, ids[later]);
            cr_assert_str_eq(status->reason, first == later ? "" : "malformed");
            cr_assert_eq(status->player_id, ids[first]);
            lockon_client_destroy(c);
        }
    }
}

Test(welcomes, whoever_asked_to_watch_is_not_made_a_player) {
    lockon_client *c = challenged_client(true);
    welcome_as(c, 1);
    cr_assert_str_eq(lockon_client_get_status(c)->reason, "malformed");
    cr_assert_eq(lockon_client_get_status(c)->player_id, 0);
    lockon_client_destroy(c);
}
