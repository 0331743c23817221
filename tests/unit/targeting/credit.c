// Who gets the kill for a death that has no killer.
#include "probe.h"

TestSuite(credit, .fini = range_close);

#define ARMS \
    "weapons:\n" \
    "  gun: {kind: hitscan, damage: 10}\n" \
    "  seeker: {kind: projectile, damage: 10, speed: 1, guidance: {law: pursuit, turnRate: " \
    "unlimited}}\n" \
    "  dart: {kind: projectile, damage: 10, speed: 1}\n"

enum { GUN, SEEKER, DART };

static const lockon_player *player(lockon_id id) {
    return world_find_player(range_world, id);
}

static void assert_killed_by(lockon_id killer) {
    cr_assert_eq(count_events(LOCKON_EVENT_DIED), 1);
    cr_assert_eq(nth_event(LOCKON_EVENT_DIED, 0)->other_id, killer);
    cr_assert_eq(player(ME)->kills, killer == ME);
    cr_assert_eq(player(ME)->score, killer == ME);
}

Test(credit, leaving_is_a_death_for_as_long_as_a_hit_is_credited) {
    for (int late = 0; late < 2; late++) {
        range_open(ARMS "rules: {creditFor: 1 s}");
        duel(AHEAD);
        attempt(ME, GUN);
        run(58 + late);
        leave(FOE);
        run(1);
        cr_assert_eq(count_events(LOCKON_EVENT_DIED), !late);
        if (!late) assert_killed_by(ME);
    }
}

Test(credit, leaving_is_a_death_before_a_homing_shot_but_not_before_a_straight_one) {
    for (uint32_t weapon = SEEKER; weapon <= DART; weapon++) {
        range_open(ARMS);
        duel(AHEAD);
        tap(LOCK);
        cr_assert_eq(attempt(ME, weapon), LOCKON_VERDICT_OK);
        leave(FOE);
        run(1);
        cr_assert_eq(count_events(LOCKON_EVENT_DIED), weapon == SEEKER);
        if (weapon == SEEKER) assert_killed_by(ME);
    }
}

Test(credit, a_pause_is_no_way_out) {
    range_open(ARMS);
    duel(AHEAD);
    attempt(ME, GUN);
    order((command){COMMAND_MATCH, .match = MATCH_PAUSE});
    run(600);
    leave(FOE);
    run(1);
    assert_killed_by(ME);
}

Test(credit, the_last_enemy_gets_it_and_an_ally_does_not_take_it_away) {
    range_open(ARMS "rules: {friendlyFire: true}");
    duel(V(10, 0, 0));
    lockon_id mate = ball(RED, V(10, 0, 5)), ally = ball(BLUE, V(10, 0, -5));
    set_aim(mate, V(0, 0, -1));
    set_aim(ally, V(0, 0, 1));
    attempt(ME, GUN);
    attempt(mate, GUN);
    attempt(ally, GUN);
    cr_assert_eq(count_hits(FOE, LOCKON_VERDICT_OK), 3);
    leave(FOE);
    run(1);
    assert_killed_by(mate);
}

Test(credit, an_enemy_who_has_become_an_ally_gets_neither_the_kill_nor_the_blame) {
    range_open(ARMS);
    duel(AHEAD);
    attempt(ME, GUN);
    order((command){COMMAND_SET, ME, .set = {SET_TEAM, .team = BLUE}});
    set_health(FOE, 0);
    run(1);
    assert_killed_by(0);
}

Test(credit, a_hazard_finishes_an_enemys_work) {
    range_open(ARMS "rules: {hazard: {damage: 100}}\n"
                    "map: {boxes: [{min: [-5, 20, -5], max: [5, 30, 5], kind: hazard}]}");
    duel(AHEAD);
    attempt(ME, GUN);
    place(FOE, V(0, 25, 0));
    run(2);
    assert_killed_by(ME);
}

Test(credit, a_fall_does_too_on_a_map_without_spawn_points) {
    range_open(ARMS
               "match: {respawn: never}\nmap: {boxes: [{min: [-1, -2, -1], max: [1, -1, 1]}]}");
    ball(RED, V(0, 0, 0));
    walker(BLUE, V(10, -0.9f, 0));
    attempt(ME, GUN);
    run(240);
    assert_killed_by(ME);
}

Test(credit, so_does_the_fall_of_an_actor_that_the_host_poses) {
    range_open(ARMS "map: {boxes: [{min: [-1, -2, -1], max: [1, -1, 1]}]}");
    duel(AHEAD);
    attempt(ME, GUN);
    place(FOE, V(20, -53, 0));
    run(1);
    assert_killed_by(ME);
}
