// What a host says of an open match, so that a crash can still give it a result.
#include "rig.h"

TestSuite(standing, .fini = rig_stop);

Test(standing, is_renewed_through_a_match_and_has_the_serial_of_its_result) {
    rig_start((rig_plan){.yaml = RANGE});
    lockon_client *ana = join("ana"), *bo = join("bo");
    shoot_down(ana, bo);
    cr_assert_eq(rig.standing_count, 1);
    run(31 * RATE);
    cr_assert_eq(rig.standing_count, 2);
    steer(MATCH_END);
    RUN_UNTIL(rig.result_count == 1);
    cr_assert_eq(rig.result.serial, rig.standing_serial);
    RUN_UNTIL(rig.standing_count == 3);
    cr_assert_neq(rig.result.serial, rig.standing_serial);
    cr_assert_eq(rig.withdrawn_count, 0);
}

Test(standing, a_brief_visit_has_none_and_an_idle_one_has_it_withdrawn) {
    rig_start((rig_plan){.yaml = RANGE});
    leave(join("ana"));
    RUN_UNTIL(!host_world(rig.host, 1));
    cr_assert_eq(rig.standing_count, 0);
    lockon_client *bo = join("bo");
    RUN_UNTIL(rig.standing_count == 1);
    leave(bo);
    RUN_UNTIL(!host_world(rig.host, 1));
    cr_assert(rig.withdrawn_count == 1 && rig.result_count == 0);
}

static void note_serial(void *serial, const match_result *standing) {
    *(uint64_t *)serial = standing->serial;
}

Test(standing, a_booking_that_is_taken_back_frees_its_arena_and_has_no_result) {
    rig_start((rig_plan){.tickets = true});
    static booking b = {.match_id = "m", .no_show_timeout_s = 60};
    uint64_t first, second;
    cr_assert_eq(host_book(rig.host, &b, NULL, NULL), ADMIN_OK);
    host_lend_standing(rig.host, 1, note_serial, &first);
    rig.standing_serial = first;
    host_unbook(rig.host, 1, first);
    cr_assert_eq(host_book(rig.host, &b, NULL, NULL), ADMIN_OK);
    host_lend_standing(rig.host, 1, note_serial, &second);
    host_unbook(rig.host, 1, first);
    cr_assert_eq(host_find_match(rig.host, "m"), 1, "the later booking of that id stays");
    cr_assert_eq(rig.result_count, 0);
}

Test(standing, a_shot_into_the_air_counts_only_in_more_than_a_brief_visit) {
    rig_start((rig_plan){.yaml = "classes: {ranger: {loadout: [gun]}}\n"
                                 "weapons: {gun: {kind: hitscan}}"});
    for (size_t stays = 0; stays < 2; stays++) {
        lockon_client *ana = join("ana");
        RUN_UNTIL(actor_of(ana));
        press_at(ana, ana, LOCKON_BUTTON_ATTACK);
        cr_assert_eq(stats_of("ana").attacks, 1);
        if (stays) run(2 * RATE);
        leave(ana);
        RUN_UNTIL(!host_world(rig.host, 1));
        cr_assert_eq(rig.result_count, stays);
        run(10 * RATE);
    }
}
