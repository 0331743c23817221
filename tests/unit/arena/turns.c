// What arrives between the ticks of two arenas.
#include "rig.h"

TestSuite(turns, .fini = rig_stop);

static uint64_t applied_inputs(void) {
    return host_session_counters(rig.host)->inputs_applied;
}

Test(turns, an_input_that_comes_in_mid_tick_is_in_time_for_a_later_arena) {
    rig_start((rig_plan){.yaml = RANGE, .arenas = 2, .size = 1});
    join("ana");
    join("bo");
    run(10);
    // The players' spare inputs run out, and then the next come just after the first arena's tick.
    for (int i = 0; i < 10; i++) host_tick(rig.host, rig_now_us());
    uint64_t before = applied_inputs();
    rig.hears_late = true;
    run(1);
    cr_assert_eq(applied_inputs(), before + 1, "the second arena's, and not the first's");
}

Test(turns, players_come_and_go_in_mid_tick_on_both_sides_of_the_arena_that_is_next) {
    rig_start((rig_plan){.yaml = RANGE, .arenas = 2, .size = 2});
    rig.hears_late = true;
    lockon_client *c[] = {join("ana"), join("bo"), join("cy"), join("di")};
    cr_assert_eq(host_take_census(rig.host).players, 4);
    shoot_down(c[0], c[1]);
    for (size_t i = 0; i < 4; i++) leave(c[i]);
    RUN_UNTIL(host_take_census(rig.host).connections == 0);
    cr_assert_eq(host_take_census(rig.host).players, 0);
}
