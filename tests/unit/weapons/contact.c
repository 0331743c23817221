// What projectiles meet: walls, bodies, parries and each other.
#include "math/random.h"
#include "projectiles/grid.h"
#include "range.h"

TestSuite(contact, .fini = range_close);

#define BOLT "{kind: projectile, damage: 10, speed: 20, lifetime: 3 s}"
#define WEAPON(keys) "weapons: {w: {<<: " BOLT ", " keys "}}\n"
#define HOMING "select: nearest, guidance: {law: pursuit, turnRate: 8 deg/frame}"

static const lockon_event *ending(size_t index) {
    return nth_event(LOCKON_EVENT_PROJECTILE_ENDED, index);
}

Test(contact, at_600_m_s_a_thin_wall_is_hit_and_without_it_the_body) {
    const char *const kinds[] = {"wall", "cover", "smoke", "hazard"};
    for (int kind = 0; kind < 4; kind++) {
        range_open("map: {boxes: [{min: [13, -5, -5], max: [13.05, 5, 5], kind: %s}]}\n" WEAPON(
                       "speed: 600"),
                   kinds[kind]);
        duel(V(14, 0, 0));
        fire(ME, 0);
        run(5);
        bool solid = kind < 2;
        assert_equal(ending(0)->cause, solid ? LOCKON_END_WALL : LOCKON_END_HIT);
        assert_near(ending(0)->position, V(solid ? 13 : 13.5f, 0, 0), 1e-3);
        assert_equal(actor_of(FOE)->health, solid ? 100 : 90);
    }
}

Test(contact, a_body_that_crosses_the_path_within_one_tick_is_hit) {
    range_open(WEAPON("speed: 600"));
    duel(V(5, 0, -3));
    set_velocity(FOE, V(0, 0, 360));
    attempt(ME, 0);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(contact, nothing_is_swept_across_a_teleport) {
    range_open(WEAPON("speed: 600"));
    duel(V(5, 0, -3));
    run(1);
    place(FOE, V(5, 0, 3));
    attempt(ME, 0);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 0);
}

Test(contact, the_earliest_of_two_bodies_in_one_step_is_hit) {
    range_open(WEAPON("speed: 600"));
    duel(V(8, 0, 0));
    lockon_id nearer = ball(BLUE, V(4, 0, 0));
    attempt(ME, 0);
    assert_equal(count_hits(nearer, LOCKON_VERDICT_OK), 1);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
}

Test(contact, the_last_step_counts_but_nothing_past_the_range) {
    range_open(WEAPON("speed: 60, lifetime: 10 frames"));
    duel(V(10.4f, 0, 0));
    fire(ME, 0);
    run(20);
    assert_equal(ending(0)->cause, LOCKON_END_HIT);

    range_open(WEAPON("speed: 60, maxRange: 9.5"));
    duel(V(10.4f, 0, 0));
    fire(ME, 0);
    run(20);
    assert_equal(ending(0)->cause, LOCKON_END_RANGE);
    assert_near(ending(0)->position, V(9.5f, 0, 0), 1e-4);
}

Test(contact, a_shot_that_starts_inside_a_body_touches_it_at_once) {
    range_open(WEAPON(""));
    duel(V(-0.3f, 0, 0));
    attempt(ME, 0);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(contact, allies_are_passed_through_unless_friendly_fire_is_on) {
    for (int on = 0; on < 2; on++) {
        range_open("rules: {friendlyFire: %s}\n" WEAPON(""), on ? "true" : "false");
        duel(V(10, 0, 0));
        lockon_id ally = ball(RED, V(5, 0, 0));
        fire(ME, 0);
        run(60);
        assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
        assert_equal(count_hits(on ? ally : FOE, LOCKON_VERDICT_OK), 1);
    }
}

Test(contact, the_second_of_two_hits_in_the_tick_of_a_kill_finds_its_target_gone) {
    range_open(WEAPON("count: 2, damage: 150"));
    duel(V(5, 0, 0));
    fire(ME, 0);
    run(30);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 0)->amount, 150);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 1)->verdict, LOCKON_VERDICT_TARGET_GONE);
    assert_equal(count_events(LOCKON_EVENT_DIED), 1);
    fire(ME, 0);
    run(30);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 2); // the dead have no body
}

Test(contact, a_slow_shot_passes_a_dodge_that_ends_while_it_is_still_inside) {
    range_open(WEAPON("speed: 2"));
    duel(V(1, 0, 0));
    fire(ME, 0);
    run(10);
    press(FOE, LOCKON_BUTTON_DODGE);
    run(100);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_INVULNERABLE), 1);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
}

Test(contact, a_missile_reports_an_invulnerable_target_once_and_hits_when_that_ends) {
    range_open(WEAPON("select: nearest, guidance: {law: pursuit, turnRate: unlimited}"));
    duel(V(5, 0, 0));
    attempt(ME, 0);
    set_flags(FOE, LOCKON_FLAG_INVULNERABLE);
    run(100);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
    set_flags(FOE, 0);
    run(10);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(contact, each_of_a_row_of_invulnerable_actors_gets_one_event_in_order) {
    range_open(WEAPON("speed: 900"));
    ball(RED, V(0, 0, 0));
    for (int i = 9; i > 0; i--)
        set_flags(ball(BLUE, V(2.0f * i + 1, 0, 0)), LOCKON_FLAG_INVULNERABLE);
    fire(ME, 0);
    run(5);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 9);
    for (size_t i = 0; i < 9; i++)
        assert_equal(nth_event(LOCKON_EVENT_DAMAGE, i)->other_id, 10 - i);
}

// The shot reaches FOE in tick 28, and ME has stepped aside by the time that it comes back.
static void parry_at(int32_t tick, const char *rule) {
    range_open(WEAPON(HOMING ", onReflect: %s"), rule);
    duel(V(10, 0, 0));
    fire(ME, 0);
    run(tick);
    press(FOE, LOCKON_BUTTON_PARRY);
    place(ME, V(0, 0, 3));
    run(29 - tick);
}

Test(contact, a_parry_sends_the_missile_home_with_the_life_that_it_had_left) {
    parry_at(19, "retarget");
    assert_near(shot(0).velocity, V(-20, 0, 0), 1e-4);
    assert_equal(shot(0).life_ticks, 180 - 29);
    assert_equal(shot(0).actor_id, FOE);
    assert_equal(nth_event(LOCKON_EVENT_REFLECTED, 0)->other_id, ME);
    run(60);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_PARRIED), 1);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 1)->actor_id, FOE);
    assert_equal(actor_of(ME)->health, 90);
}

Test(contact, a_parry_lasts_ten_frames) {
    parry_at(18, "retarget");
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(contact, strip_sends_it_back_unguided_and_ignore_cannot_be_parried) {
    parry_at(25, "strip");
    assert_equal(shot(0).target_id, 0);
    run(200);
    assert_equal(ending(0)->cause, LOCKON_END_EXPIRED);
    parry_at(25, "ignore");
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(contact, a_reflected_missile_is_free_of_its_senders_lock_and_snapshot) {
    range_open(WEAPON("needsLock: throughout,"
                      " guidance: {law: pursuit, turnRate: 8 deg/frame, tracking: snapshot}"));
    duel(V(10, 0, 0));
    press(ME, LOCKON_BUTTON_LOCK);
    fire(ME, 0);
    run(25);
    press(FOE, LOCKON_BUTTON_PARRY);
    run(8);
    press(ME, LOCKON_BUTTON_UNLOCK);
    place(ME, V(0, 0, 3));
    run(60);
    assert_equal(count_hits(ME, LOCKON_VERDICT_OK), 1);
}

#define CLASHING(name, priority, durability, keys) \
    name ": {<<: " BOLT ", clash: {priority: " #priority ", durability: " #durability "}, " keys \
         "}, "

static void exchange(float distance_m) {
    duel(V(distance_m, 0, 0));
    fire(ME, 0);
    fire(FOE, 1);
    run(180);
}

Test(contact, equals_lose_one_each_however_long_they_overlap) {
    range_open("weapons: {" CLASHING("a", 1, 2, "radius: 1, speed: 5")
                   CLASHING("b", 1, 2, "radius: 1, speed: 5") "}");
    exchange(10);
    assert_equal(count_hits(ME, LOCKON_VERDICT_OK) + count_hits(FOE, LOCKON_VERDICT_OK), 2);
}

Test(contact, none_survives_a_clash_at_zero_even_with_the_higher_priority_and_no_radius) {
    range_open("weapons: {" CLASHING("a", 2, 1, "speed: 500")
                   CLASHING("b", 1, 9, "speed: 500") "}");
    exchange(21);
    for (size_t i = 0; i < 2; i++) {
        assert_equal(ending(i)->cause, LOCKON_END_CLASH);
        assert_near(ending(i)->position, V(10.5f, 0, 0), 0.01);
    }
}

Test(contact, a_durable_shot_destroys_the_nearest_of_a_volley_first_then_runs_out) {
    range_open("weapons: {" CLASHING("a", 2, 2, "speed: 900, startup: 10 frames")
                   CLASHING("b", 1, 1, "count: 3, stagger: 2 frames") "}");
    exchange(14);
    assert_equal(count_hits(ME, LOCKON_VERDICT_OK), 1);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 0)->projectile_id, 3);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 1);
}

Test(contact, only_hostile_projectiles_that_both_clash_collide) {
    range_open("weapons: {" CLASHING("a", 1, 1, "count: 2, radius: 0.2") "b: " BOLT "}");
    exchange(10);
    assert_equal(count_events(LOCKON_EVENT_DAMAGE), 3);
}

Test(contact, a_wall_between_two_shots_comes_before_their_clash) {
    range_open("map: {boxes: [{min: [3, -5, -5], max: [3.05, 5, 5]}]}\n"
               "weapons: {" CLASHING("a", 1, 1, "speed: 600")
                   CLASHING("b", 1, 1, "speed: 600") "}");
    exchange(10);
    assert_equal(ending(0)->cause, LOCKON_END_WALL);
    assert_equal(ending(1)->cause, LOCKON_END_WALL);
}

Test(contact, a_full_pool_refuses_the_whole_attack_and_loses_nothing_in_flight) {
    range_open_with_pool(5, WEAPON("count: 3, stagger: 5 frames, magazine: 9, lifetime: 1 s"));
    duel(V(0, 0, 30));
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    assert_equal(attempt(FOE, 0), LOCKON_VERDICT_POOL_FULL);
    assert_equal(status_of(FOE).slots[0].magazine, 9);
    run(20);
    assert_equal(world_projectile_count(range_world), 3);
    run(40);
    assert_equal(attempt(FOE, 0), LOCKON_VERDICT_OK);
}

static bounds random_box(rng *r, float spread_m) {
    vec3 centre = rng_direction(r), motion = rng_direction(r);
    centre = vec3_scale(V(centre.x, centre.y / 20, centre.z), rng_between(r, 0, spread_m));
    float length_m = rng_below(r, 20) ? 1 : rng_between(r, 0, 2 * spread_m);
    return bounds_of_sweep(centre, vec3_scale(motion, length_m), V(0.4f, 0.9f, 0.4f));
}

Test(contact, the_grid_finds_each_overlapping_box_once_as_a_plain_search_does) {
    enum { BOXES = 300 };
    grid *g = grid_create(BOXES);
    rng r = {7};
    uint32_t wrong = 0, overlaps = 0;
    for (int round = 0; round < 12; round++) {
        float spread_m = 3.0f * (float)(1 << round * 3 / 2);
        for (int i = 0; i < BOXES; i++) grid_boxes(g)[i] = random_box(&r, spread_m);
        grid_build(g, BOXES, 1000);
        for (int query = 0; query < 300; query++) {
            bounds box = query % 2 ? random_box(&r, spread_m) : grid_boxes(g)[query];
            uint32_t count, times[BOXES] = {0};
            const uint16_t *found = grid_query(g, box, &count);
            for (uint32_t i = 0; i < count; i++) times[found[i]]++;
            for (int i = 0; i < BOXES; i++) {
                vec3 low = vec3_max(box.min, grid_boxes(g)[i].min);
                vec3 high = vec3_min(box.max, grid_boxes(g)[i].max);
                wrong += times[i] != (low.x <= high.x && low.y <= high.y && low.z <= high.z);
            }
            overlaps += count;
        }
    }
    grid_destroy(g);
    assert_equal(wrong, 0);
    cr_assert_gt(overlaps, 10000);
}
