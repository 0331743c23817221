// Locks that outlast a dodge or a stun, solid bodies, and what a game needs to animate an actor.
#include "probe.h"

TestSuite(genre, .fini = range_close);

#define RIFLE(keys) "weapons: {rifle: {kind: hitscan, damage: 1, " keys "}}\n"

Test(genre, break_on_says_whether_a_dodge_or_a_stun_ends_a_hard_lock) {
    for (int dodge = 0; dodge < 2; dodge++) {
        range_open(RIFLE("hitstun: 1 s") "targeting: {default: {breakOn: {%s: false}}}",
                   dodge ? "hitstun" : "dodge");
        duel(AHEAD);
        tap(LOCK);
        tap(DODGE);
        cr_assert_eq(my_lock().target_id, dodge ? 0 : FOE);
        run(60);
        tap(LOCK);
        attempt(FOE, 0);
        run(1);
        cr_assert_eq(my_lock().target_id, dodge ? FOE : 0);
    }
}

Test(genre, only_a_weapon_for_it_attacks_during_a_dodge) {
    range_open("weapons: {a: {kind: hitscan}, b: {kind: hitscan, whileDodging: true, recovery: 3 "
               "frames}}");
    duel(AHEAD);
    tap(DODGE);
    cr_assert_eq(attempt(ME, 0), LOCKON_VERDICT_BUSY);
    cr_assert_eq(attempt(ME, 1), LOCKON_VERDICT_OK);
    cr_assert_eq(attempt(ME, 1), LOCKON_VERDICT_BUSY);
    cr_assert_eq(actor_of(ME)->action, LOCKON_ACTION_DODGE);
}

#define SOLID "classes: {a: {body: {solid: true}}}\n"

static float gap_m(void) {
    return vec3_length(vec3_horizontal(vec3_sub(actor_of(ME)->position, actor_of(FOE)->position)));
}

static void walk_at(const char *yaml, vec3 foe_feet, uint32_t pressed) {
    range_open("%s", yaml);
    walker(RED, V(0, 0, 0));
    walker(BLUE, foe_feet);
    run(5);
    control(ME, .move = {1, 0, 0}, .pressed = pressed);
}

Test(genre, a_solid_body_stops_a_walk_and_a_dodge_until_it_dies) {
    for (int dodge = 0; dodge < 2; dodge++) {
        walk_at(FLOOR SOLID, V(2, 0, 0), dodge ? DODGE : 0);
        run(120);
        cr_assert(actor_of(ME)->position.x < 2 && fabsf(gap_m() - 0.8f) < 0.005f, "%g", gap_m());
        assert_equal(actor_of(FOE)->position.x, 2);
    }
    set_health(FOE, 0);
    run(60);
    cr_assert_gt(actor_of(ME)->position.x, 4);
    walk_at(FLOOR, V(2, 0, 0), 0);
    run(60);
    cr_assert_gt(actor_of(ME)->position.x, 4);
}

Test(genre, a_walker_slides_round_a_solid_and_can_walk_out_of_one) {
    walk_at(FLOOR SOLID, V(2, 0, 0.3f), 0);
    for (int tick = 0; tick < 90; tick++) {
        run(1);
        cr_assert_geq(gap_m(), 0.795f);
    }
    cr_assert_gt(actor_of(ME)->position.x, 4);
    walk_at(FLOOR SOLID, V(0, 0, 0), 0);
    run(60);
    cr_assert_gt(actor_of(ME)->position.x, 4);
}

Test(genre, a_wall_does_not_squeeze_a_walker_through_a_solid) {
    walk_at("map: {boxes: [{min: [-9, -1, -9], max: [9, 0, 9]}, {min: [-9, 0, -2], max: [9, 3, "
            "-0.41]}]}\n" SOLID,
            V(2, 0, 0.6f), 0);
    run(300);
    cr_assert(actor_of(ME)->position.x < 2 && gap_m() > 0.795f, "%g", gap_m());
}

Test(genre, an_action_keeps_the_tick_in_which_it_began_and_a_pause_does_not_count) {
    range_open(RIFLE("recovery: 5 frames"));
    duel(AHEAD);
    run(3);
    attempt(ME, 0);
    run(4);
    cr_assert(actor_of(ME)->action == LOCKON_ACTION_RECOVERY && actor_of(ME)->action_tick == 3);
    attempt(ME, 0);
    cr_assert(actor_of(ME)->action == LOCKON_ACTION_RECOVERY && actor_of(ME)->action_tick == 8);
    order((command){COMMAND_MATCH, .match = MATCH_PAUSE});
    run(10);
    order((command){COMMAND_MATCH, .match = MATCH_RESUME});
    run(1);
    cr_assert(actor_of(ME)->action == LOCKON_ACTION_RECOVERY && actor_of(ME)->action_tick == 18);
}

Test(genre, a_boost_shows_in_the_flags) {
    walk_at(FLOOR "classes: {a: {movement: {boost: {speed: 12}}}}", V(0, 0, 9), 0);
    run(1);
    cr_assert_not(actor_of(ME)->flags & LOCKON_FLAG_BOOSTING);
    control(ME, .move = {1, 0, 0}, .held = LOCKON_BUTTON_BOOST);
    run(1);
    cr_assert(actor_of(ME)->flags & LOCKON_FLAG_BOOSTING);
}

Test(genre, a_hit_says_where_it_struck_and_how_it_was_taken) {
    range_open(
        RIFLE("reach: 50") "classes: {a: {weakPoints: {core: {offset: [0, 0, 0], radius: 0.2}}}}");
    duel(AHEAD);
    attempt(ME, 0);
    const lockon_event *hit = nth_event(LOCKON_EVENT_DAMAGE, 0);
    assert_near(hit->position, V(19.5f, 0, 0), 0.001f);
    cr_assert(hit->weak_point == 1 && !hit->blocked);
    hold(FOE, LOCKON_BUTTON_BLOCK);
    attempt(ME, 0);
    hit = nth_event(LOCKON_EVENT_DAMAGE, 1);
    cr_assert(hit->weak_point == 0 && hit->blocked);
    cr_assert_eq(count_events(LOCKON_EVENT_RAY_ENDED), 0);
}

Test(genre, a_ray_that_misses_ends_at_a_wall_or_its_reach) {
    range_open(RIFLE("reach: 15") SCREEN("wall"));
    duel(AHEAD);
    attempt(ME, 0);
    set_aim(ME, BEHIND);
    attempt(ME, 0);
    assert_near(nth_event(LOCKON_EVENT_RAY_ENDED, 0)->position, V(15, 0, 0), 0.001f);
    cr_assert_eq(nth_event(LOCKON_EVENT_RAY_ENDED, 0)->cause, LOCKON_END_RANGE);
    assert_near(nth_event(LOCKON_EVENT_RAY_ENDED, 1)->position, V(9, 0, 4.5f), 0.01f);
    cr_assert_eq(nth_event(LOCKON_EVENT_RAY_ENDED, 1)->cause, LOCKON_END_WALL);
}

Test(genre, a_converging_ray_does_not_point_to_a_target_that_has_cloaked) {
    range_open(RIFLE("reach: 50, converge: true, startup: 3 frames"));
    duel(BEHIND);
    tap(LOCK | ATTACK);
    set_flags(FOE, LOCKON_FLAG_STEALTHED);
    run(3);
    assert_near(nth_event(LOCKON_EVENT_RAY_ENDED, 0)->position, V(50, 0, 0), 0.001f);
    assert_near(nth_event(LOCKON_EVENT_DAMAGE, 0)->position, V(0, 0, 0), 0);
}
