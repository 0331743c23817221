// Links that cannot carry all that a crowded arena has to say, and links that only look so.
#include "arena/admin.h"
#include "connection/congestion.h"
#include "fixture.h"

TestSuite(narrow, .fini = finish);

enum { SAMPLE_MS = 10 };

static bool plain; // the coding of the players under test

// Defines a test for each coding.
#define IN_BOTH_CODINGS(name) \
    static void name(void); \
    Test(narrow, name##_compact) { \
        name(); \
    } \
    Test(narrow, name##_plain) { \
        plain = true; \
        name(); \
    } \
    static void name(void)

static player *join(faults f, pilot flown_by) {
    player *p = netsim_add(net, NULL);
    p->plain = plain;
    p->faults = f;
    p->pilot = flown_by;
    netsim_connect(net, p, NULL);
    return p;
}

// In bytes a second. Sixteen in the yard need more, and what must be in every snapshot a little
// less.
static uint32_t width(void) {
    return plain ? 6000 : 5000;
}

static faults narrow_link(int64_t queue_us) {
    return (faults){.round_trip_us = MS(40),
                    .sequenced = true,
                    .down_bytes_per_s = width(),
                    .queue_us = queue_us};
}

static void start_yard(void) {
    start(YARD "match: {mode: freeForAll}\n");
}

static void fill_yard(void) {
    while (net->player_count < NETSIM_PLAYERS) netsim_join(net, clean_link, pilot_fighter);
}

static session_link link_of(const player *p) {
    seat_status seat;
    for (uint32_t i = 0; i < NETSIM_PLAYERS; i++)
        if (host_seat_status(net->host, 1, i, &seat) &&
            seat.stats.player.id == player_status(p)->player_id)
            return seat.link;
    return (session_link){0};
}

// How much older its newest snapshot is than the distance explains.
static int64_t lateness_us(const player *p) {
    lockon_tick age = world_next_tick(host_world(net->host, 1)) - 1 - player_status(p)->tick;
    return SECONDS(age) / net->tick_rate - p->faults.round_trip_us / 2;
}

static uint64_t bytes_carried(const player *p) {
    const lockon_client_status *status = player_status(p);
    return status->bytes_received + status->snapshots_received * DATAGRAM_OVERHEAD_BYTES;
}

IN_BOTH_CODINGS(whatever_its_queue_a_link_is_used_and_not_filled) {
    const int64_t queues_us[] = {MS(10), MS(60), MS(300), SECONDS(1), SECONDS(3)};
    enum { LINKS = sizeof queues_us / sizeof *queues_us, SAMPLES = 1000 };
    start_yard();
    for (size_t i = 0; i < LINKS; i++) {
        join(narrow_link(queues_us[i]), pilot_fighter);
    }
    fill_yard();
    run(SECONDS(10));
    lockon_client_status before[LINKS];
    uint64_t carried[LINKS];
    uint32_t prompt[LINKS] = {0}, late[LINKS] = {0};
    for (size_t i = 0; i < LINKS; i++) {
        before[i] = *player_status(&net->players[i]);
        carried[i] = bytes_carried(&net->players[i]);
    }
    for (int sample = 0; sample < SAMPLES; sample++, run(MS(SAMPLE_MS))) {
        for (size_t i = 0; i < LINKS; i++) {
            prompt[i] += lateness_us(&net->players[i]) <= MS(110);
            late[i] += lateness_us(&net->players[i]) > MS(300);
        }
    }
    for (size_t i = 0; i < LINKS; i++) {
        const player *p = &net->players[i];
        uint64_t got = player_status(p)->snapshots_received - before[i].snapshots_received;
        uint64_t sent = player_status(p)->snapshots_expected - before[i].snapshots_expected;
        cr_expect_gt(prompt[i], SAMPLES / 2, "link %zu", i);
        cr_expect_lt(late[i], SAMPLES / 20, "link %zu", i);
        cr_expect_gt(bytes_carried(p) - carried[i], 10 * width() * 6 / 10, "link %zu", i);
        // The first has no room for a snapshot to wait behind another.
        cr_expect_gt(got, i ? sent * 3 / 4 : sent / 2, "link %zu: %d of %d", i, (int)got,
                     (int)sent);
    }
    cr_assert_eq(host_take_census(net->host).narrow_links, LINKS);
    netsim_heal(net);
    run(0);
}

IN_BOTH_CODINGS(a_link_is_followed_as_it_narrows_and_is_set_free_when_it_widens) {
    start_yard();
    player *p = join((faults){.queue_us = SECONDS(1)}, pilot_fighter);
    fill_yard();
    run(SECONDS(2));
    const uint32_t widths[] = {5500, 4000, 5500};
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        p->faults.down_bytes_per_s = widths[i];
        run(SECONDS(6));
        uint32_t limit = link_of(p).limit_bytes_per_s;
        cr_assert(limit > widths[i] * 4 / 10 && limit < widths[i] * 2, "%u of %u", limit,
                  widths[i]);
        cr_assert_lt(lateness_us(p), MS(300));
    }
    p->faults.down_bytes_per_s = 0;
    run(SECONDS(4));
    uint64_t skipped = client_skipped_snapshots(p->client);
    run(SECONDS(5));
    cr_assert_eq(client_skipped_snapshots(p->client), skipped);
    cr_assert_eq(link_of(p).limit_bytes_per_s, 0);
}

IN_BOTH_CODINGS(a_jittery_link_is_set_free_when_it_widens) {
    const faults links[] = {
        poor_link,
        {.round_trip_us = MS(150), .jitter_us = MS(60), .loss = 0.1f, .sequenced = true},
        {.round_trip_us = MS(250), .jitter_us = MS(120), .sequenced = true},
    };
    enum { PLAYERS = 3 * sizeof links / sizeof *links };
    start_yard();
    for (size_t i = 0; i < PLAYERS; i++) {
        player *p = join(links[i / 3], pilot_fighter);
        p->faults.down_bytes_per_s = width();
        p->faults.queue_us = SECONDS(1);
    }
    fill_yard();
    run(SECONDS(6));
    cr_assert_eq(host_take_census(net->host).narrow_links, PLAYERS);
    for (size_t i = 0; i < PLAYERS; i++) net->players[i].faults.down_bytes_per_s = 0;
    run(SECONDS(15));
    for (size_t i = 0; i < PLAYERS; i++) {
        uint32_t limit = link_of(&net->players[i]).limit_bytes_per_s;
        cr_expect_eq(limit, 0, "player %zu is held to %u", i, limit);
    }
}

IN_BOTH_CODINGS(loss_jitter_stalls_and_a_longer_route_are_not_taken_for_a_queue) {
    const faults links[] = {
        {.round_trip_us = MS(150), .loss = 0.3f},
        {.round_trip_us = MS(150), .jitter_us = MS(30), .loss = 0.2f, .sequenced = true},
        {.round_trip_us = MS(150), .jitter_us = MS(60), .loss = 0.3f, .sequenced = true},
        {.round_trip_us = MS(250), .jitter_us = MS(120), .sequenced = true},
        {.round_trip_us = MS(20), .down_bytes_per_s = 125000, .queue_us = SECONDS(1)},
    };
    start_yard();
    player *rerouted = join(clean_link, pilot_fighter);
    player *stalling = join(poor_link, pilot_fighter);
    player *slow = join(clean_link, pilot_fighter);
    slow->frame_us = MS(30);
    slow->frame_spread_us = MS(60);
    for (size_t i = 0; i < sizeof links / sizeof *links; i++) join(links[i], pilot_fighter);
    for (int spell = 0; spell < 6; spell++) {
        run(SECONDS(3));
        rerouted->faults.round_trip_us = spell % 4 < 2 ? MS(200) : 0;
        if (spell % 2) stalling->next_frame_us = net->now_us + MS(800);
        if (spell % 2 == 0) stalling->faults.dark_until_us = net->now_us + MS(800);
        if (spell == 3) netsim_stall_server(net, MS(400));
    }
    cr_assert_eq(host_session_counters(net->host)->snapshots_narrowed, 0);
}

IN_BOTH_CODINGS(a_cut_that_does_not_help_is_taken_back) {
    start_yard();
    player *delayed = join(clean_link, pilot_fighter);
    while (!lockon_client_self(delayed->client)) run(MS(10));
    player *lossy = join(clean_link, pilot_fighter);
    while (!lockon_client_self(lossy->client)) run(MS(10));
    run(SECONDS(2));
    lossy->faults.loss = 0.65f;
    for (int step = 0; step < 6; step++, run(MS(100))) delayed->faults.round_trip_us += MS(50);
    run(SECONDS(4));
    uint64_t narrowed = host_session_counters(net->host)->snapshots_narrowed;
    cr_assert(client_skipped_snapshots(delayed->client) && client_skipped_snapshots(lossy->client));
    run(SECONDS(5));
    cr_assert_eq(host_session_counters(net->host)->snapshots_narrowed, narrowed);
}

// The rig itself checks that its own state and its target are in every snapshot, and that its
// events all come.
IN_BOTH_CODINGS(honest_attacks_are_accepted_nobody_flickers_and_the_view_keeps_moving) {
    start(PLAIN "match: {mode: freeForAll}\n");
    player *p = join(narrow_link(SECONDS(1)), pilot_fighter);
    // Here nobody is hidden, and plain records of fifteen others need a little more.
    if (plain) p->faults.down_bytes_per_s = 7000;
    fill_yard();
    run(SECONDS(8));
    uint32_t too_old = player_judged(p, LOCKON_VERDICT_TOO_OLD), still = 0, forgotten = 0;
    uint32_t accepted = player_judged(p, LOCKON_VERDICT_OK), frames = 900;
    for (uint32_t frame = 0; frame < frames; frame++) {
        lockon_id shown[2 * NETSIM_PLAYERS];
        size_t count = 0;
        for (const lockon_actor *a; (a = lockon_client_actor(p->client, count));)
            shown[count++] = a->id;
        lockon_claim before = p->last_claim;
        run(MS(17));
        still += before.view_tick == p->last_claim.view_tick &&
                 before.view_fraction == p->last_claim.view_fraction;
        for (size_t i = 0; i < count; i++)
            forgotten += world_find_actor(host_world(net->host, 1), shown[i]) &&
                         !lockon_client_find_actor(p->client, shown[i]);
    }
    cr_expect_gt(client_skipped_snapshots(p->client), frames / 2);
    cr_expect_geq(player_judged(p, LOCKON_VERDICT_OK), accepted + 8);
    cr_expect_eq(player_judged(p, LOCKON_VERDICT_TOO_OLD), too_old);
    cr_expect_eq(forgotten, 0);
    cr_expect_lt(still, frames / 10, "%u frames stood still", still);
}

IN_BOTH_CODINGS(being_sent_less_buys_no_longer_rewind) {
    start(YARD "match: {mode: freeForAll}\nrules: {maxRewind: 500 ms}\n");
    player *p = join(narrow_link(SECONDS(1)), pilot_drummer);
    fill_yard();
    run(SECONDS(10));
    cr_assert_gt(link_of(p).limit_bytes_per_s, 0);
    // The round trip and 100 ms of its spread, the interpolation, and the waits for ticks.
    session_link link = link_of(p);
    cr_assert_leq(SECONDS(link.window_ticks) / 60, link.round_trip_us + MS(100 + 100 + 85));
}

IN_BOTH_CODINGS(a_link_is_fitted_at_any_tick_and_snapshot_rate) {
    const char *const arenas[] = {
        YARD "match: {mode: freeForAll}\ntickRate: 128\n",
        YARD "match: {mode: freeForAll}\ntickRate: 128\nnetwork: {snapshotRate: 32}\n",
        YARD "match: {mode: freeForAll}\ntickRate: 20\n",
    };
    for (size_t i = 0; i < sizeof arenas / sizeof *arenas; i++) {
        // The ticks pass 2^32 on the way.
        start_with((netsim_plan){.seed = 1, .settings = arenas[i], .first_tick = UINT32_MAX - 99});
        player *p = join(narrow_link(SECONDS(1)), pilot_fighter);
        fill_yard();
        run(SECONDS(7));
        uint32_t late = 0, samples = 300;
        for (uint32_t sample = 0; sample < samples; sample++, run(MS(SAMPLE_MS)))
            late += lateness_us(p) > MS(350);
        cr_expect_lt(late, samples / 10, "arena %zu: %u were late", i, late);
    }
}

// ---- Joining a crowd, which is sent several times 128 kbit/s

static void start_crowd(void) {
    start_with(
        (netsim_plan){.seed = 1, .seats = 64, .settings = "match: {mode: freeForAll, fill: 64}\n"});
    run(SECONDS(2));
}

IN_BOTH_CODINGS(joining_a_crowd_does_not_fill_the_queue) {
    start_crowd();
    for (int64_t round_trip_ms = 0; round_trip_ms <= 150; round_trip_ms += 75) {
        faults link = narrow_link(SECONDS(1));
        link.round_trip_us = MS(round_trip_ms);
        link.down_bytes_per_s = 16000;
        join(link, pilot_fighter);
    }
    for (int sample = 0; sample < 400; sample++, run(MS(SAMPLE_MS)))
        for (const player *p = net->players; p < net->players + net->player_count; p++)
            if (player_status(p)->snapshots_received)
                cr_assert_lt(lateness_us(p), MS(500), "%d us", (int)lateness_us(p));
}

static uint64_t records_cut(void) {
    return host_session_counters(net->host)->dropped[DROP_NO_SPACE];
}

IN_BOTH_CODINGS(a_wide_link_gets_every_snapshot_from_the_start_however_it_jitters_or_loses) {
    const faults links[] = {
        clean_link,
        poor_link,
        {.round_trip_us = MS(150), .loss = 0.3f},
        {.round_trip_us = MS(150), .jitter_us = MS(60), .loss = 0.3f, .sequenced = true},
        {.round_trip_us = MS(250), .jitter_us = MS(120), .sequenced = true},
        {.round_trip_us = MS(20), .down_bytes_per_s = 125000, .queue_us = SECONDS(1)},
    };
    start_crowd();
    for (size_t i = 0; i < 2 * sizeof links / sizeof *links; i++) join(links[i / 2], pilot_fighter);
    run(SECONDS(4));
    const session_counters *counters = host_session_counters(net->host);
    cr_assert_eq(counters->snapshots_narrowed + counters->snapshots_skipped, 0);
}

Test(narrow, a_clean_link_is_sent_all_of_a_crowd_within_a_few_round_trips) {
    for (int64_t round_trip_ms = 0; round_trip_ms <= 150; round_trip_ms += 150) {
        start_crowd();
        player *p = join((faults){.round_trip_us = MS(round_trip_ms)}, pilot_fighter);
        while (!player_status(p)->snapshots_received) run(MS(1));
        run(4 * MS(round_trip_ms > 75 ? round_trip_ms : 75));
        uint64_t cut = records_cut();
        run(SECONDS(2));
        cr_assert_eq(records_cut(), cut, "at %d ms", (int)round_trip_ms);
    }
}

Test(narrow, a_client_that_acknowledges_nothing_is_soon_sent_full_snapshots) {
    start_crowd();
    player *p = join(clean_link, NULL);
    while (!player_status(p)->snapshots_received) run(MS(1));
    p->next_frame_us = net->now_us + SECONDS(5);
    run(MS(2100));
    session_counters before = *host_session_counters(net->host);
    run(SECONDS(1));
    const session_counters *after = host_session_counters(net->host);
    cr_assert_eq(after->snapshots - before.snapshots, 60);
    cr_assert_gt(after->snapshot_bytes - before.snapshot_bytes, 60 * 1000);
}
