// What a ticket for one match is shown of an arena that plays several within one delay.
#include "base/text.h"
#include "rig.h"

enum { DELAY_TICKS = 4 * RATE, PONGS_BYTES = 400 };

TestSuite(airtime, .fini = rig_stop);

static void start(void) {
    rig_start(
        (rig_plan){.yaml = "match: {results: 0 s}", .tickets = true, .delay_ticks = DELAY_TICKS});
}

static lockon_client *come(const char *match_id, bool spectator) {
    ticket_claims claims = {.player = "ana", .spectator = spectator};
    text_copy(claims.match, sizeof claims.match, match_id);
    return join_as(claims);
}

static lockon_tick now(void) {
    return host_arena_status(rig.host, 1).tick;
}

static void begin(const char *match_id) {
    static booking b = {.no_show_timeout_s = 60};
    text_copy(b.match_id, sizeof b.match_id, match_id);
    cr_assert_eq(host_book(rig.host, &b, NULL, NULL), ADMIN_OK);
    come(match_id, false);
}

// Returns the tick at which it ended.
static lockon_tick play(const char *match_id) {
    begin(match_id);
    run(RATE / 2);
    steer(MATCH_END);
    RUN_UNTIL(!host_world(rig.host, 1));
    return now();
}

Test(airtime, each_of_several_ended_matches_can_be_watched_to_its_own_end) {
    start();
    const char *ids[] = {"m1", "m2", "m3"};
    lockon_tick ends[3];
    lockon_client *fans[3];
    for (int i = 0; i < 3; i++) ends[i] = play(ids[i]);
    for (int i = 0; i < 3; i++) fans[i] = come(ids[i], true);
    for (int i = 0; i < 3; i++) {
        run((int)(ends[i] + DELAY_TICKS - 2 - now()));
        cr_assert_str_eq(fate(fans[i]), "");
        run(12);
        cr_assert_str_eq(fate(fans[i]), "matchOver");
        cr_assert_str_eq(fate(come(ids[i], true)), "noArena");
    }
}

Test(airtime, a_ticket_for_a_new_match_is_sent_nothing_of_the_one_before) {
    start();
    run(DELAY_TICKS);
    lockon_tick end = play("m1");
    begin("m2");
    lockon_client *fan = come("m2", true);
    const size_t *sent_bytes = &rig.sent_bytes[2];
    size_t welcomed_bytes = *sent_bytes;
    run((int)(end + DELAY_TICKS - now()));
    cr_assert_lt(*sent_bytes - welcomed_bytes, PONGS_BYTES);
    run(1);
    cr_assert_gt(*sent_bytes - welcomed_bytes, PONGS_BYTES);
    cr_assert_str_eq(fate(fan), "");
}

Test(airings, a_match_that_is_booked_again_does_not_prolong_the_first) {
    airtime t = {0};
    uint64_t first = airtime_find(&t, "m1", "m1", false).number;
    airtime_close_match(&t, "m1", true, true, 10);
    cr_assert(airtime_lasts(&t, first, false) && !airtime_lasts(&t, first, true));
    airtime_close_match(&t, "other", true, true, 20);
    airtime_expire(&t, 10);
    cr_assert_not(airtime_lasts(&t, first, false));
    cr_assert_eq(airtime_find(&t, "m1", "m1", false).from, 21);
    airtime_free(&t);
}

Test(airings, a_flood_of_walk_ins_is_bounded_and_spares_a_booked_match) {
    airtime t = {0};
    airtime_close_match(&t, "final", true, true, 1);
    for (int i = 0; i < 2 * MAX_AIRINGS; i++) airtime_close_match(&t, "visit", false, true, 2 + i);
    cr_assert_eq(t.count, MAX_AIRINGS);
    cr_assert_eq(airtime_find(&t, "", "final", false).end, 1);
    airtime_free(&t);
}
