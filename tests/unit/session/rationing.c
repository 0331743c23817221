// A client that makes its link look narrow, by holding its acknowledgements back ever longer.
#include "fixture.h"

TestSuite(rationing, .fini = fixture_close);

Test(rationing, acknowledging_a_snapshot_that_was_skipped_is_a_lie_and_measures_nothing) {
    client *c = rig_join(fixture_open(FLOOR), RED, at(0, 0));
    rig_run(c->rig, 60);
    int64_t skipped_tick = 0;
    for (int i = 0; i < 100 && !(skipped_tick && c->header.tick > skipped_tick); i++) {
        c->lag_ticks = i / 2;
        uint64_t skipped = c->rig->hub.counters.snapshots_skipped;
        rig_run(c->rig, 1);
        if (c->rig->hub.counters.snapshots_skipped > skipped)
            skipped_tick = world_next_tick(c->rig->world) - 1;
    }
    cr_assert(skipped_tick && c->header.tick > skipped_tick);
    session_link before = room_read_link(&c->member);
    cr_assert(before.limit_bytes_per_s > 0 && before.loss == 0);

    input_message lie = {.ack = {.seen_tick = skipped_tick, .kept = UINT32_MAX},
                         .newest = ++c->input_number,
                         .count = 1};
    client_send_inputs(c, &lie);
    cr_assert_eq(c->rig->hub.counters.dropped[DROP_BAD_ACK], 1);
    cr_assert_eq(room_read_link(&c->member).last_seen, before.last_seen);
}
