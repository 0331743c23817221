#include <stdlib.h>

#include "levels.h"

#define WALL LOCKON_SURFACE_WALL

static movement_settings settings;
static movement_rules rules;
static movement_state actor;

static void begin(void) {
    settings = usual_movement;
    rules = (movement_rules){.settings = &settings, .body = usual_body, .tick_rate = 60};
}

TestSuite(movement, .init = begin, .fini = level_free);

static void stand_at(vec3 feet) {
    actor = (movement_state){0};
    movement_place(&actor, &rules, vec3_add(feet, (vec3){0, rules.body.height / 2, 0}));
}

static void start_on_floor(void) {
    level_floor();
    rules.map = level_finish();
    stand_at((vec3){0});
}

static float feet(void) {
    return actor.position.y - rules.body.height / 2;
}

static uint32_t press(uint32_t buttons) {
    return movement_step(&actor, &rules, &(lockon_input){.aim.x = 1, .pressed = buttons});
}

typedef struct journey {
    int airborne_ticks;
    float highest;
} journey;

static journey run(float seconds, lockon_input input) {
    journey j = {0, feet()};
    for (int i = 0; i < (int)(seconds * (float)rules.tick_rate + 0.5f); i++) {
        movement_step(&actor, &rules, &input);
        j.airborne_ticks += !(actor.flags & MOVEMENT_GROUNDED);
        j.highest = float_max(j.highest, feet());
    }
    return j;
}

static const lockon_input rest = {0}, east = {.move.x = 1}, west = {.move.x = -1};
static const int tick_rates[] = {20, 30, 60, 128};

Test(movement, an_actor_falls_lands_and_then_stays_exactly_still) {
    start_on_floor();
    stand_at((vec3){0, 80, 0});
    run(4, rest);
    assert_near(feet(), 0, 0.002);
    uint64_t before = movement_hash(0, &actor);
    run(1, rest);
    cr_assert_eq(movement_hash(0, &actor), before);
}

Test(movement, no_input_walks_faster_than_the_speed) {
    start_on_floor();
    run(1, (lockon_input){.move = {30, 9, 30}});
    assert_near(vec3_length(actor.velocity), 6, 0.01);
    run(1, (lockon_input){.move.x = 1, .held = LOCKON_BUTTON_BLOCK});
    assert_near(actor.velocity.x, 2.4, 0.01);
    run(1, (lockon_input){.move = {NAN, 0, INFINITY}});
    cr_assert(vec3_is_finite(actor.position) && vec3_length(actor.velocity) == 0);
}

Test(movement, a_wall_is_slid_along_and_a_corner_holds_still) {
    level_box((vec3){2, 0, -9}, (vec3){3, 3, 9}, WALL);
    level_quad((vec3){-9, 0, 0}, (vec3){-9, 3, 0}, (vec3){3, 3, 8}, (vec3){3, 0, 8}, WALL);
    start_on_floor();
    const lockon_input diagonal = {.move = {1, 0, 1}};
    run(1, diagonal);
    assert_near(actor.position.x, 1.6, 0.003);
    cr_assert_gt(actor.position.z, 3.5f);
    run(2, diagonal);
    vec3 corner = actor.position;
    for (int i = 0; i < 60; i++) {
        movement_step(&actor, &rules, &diagonal);
        cr_assert_lt(vec3_distance(actor.position, corner), 0.005f);
    }
}

static void build_slope(float angle_deg) {
    float top = 4 * trig_tan(angle_deg);
    level_quad((vec3){2, 0, -30}, (vec3){2, 0, 30}, (vec3){6, top, 30}, (vec3){6, top, -30}, WALL);
    level_mesh_box((vec3){6, -1, -30}, (vec3){30, top, 30}, WALL);
    start_on_floor();
}

Test(movement, slopes_are_walked_up_and_down_without_slowing_or_leaving_the_ground) {
    for (size_t i = 0; i < 4; i++) {
        for (int angle = 5; angle <= 50; angle += 5) {
            rules.tick_rate = tick_rates[i];
            build_slope((float)angle);
            cr_assert_eq(run(2, east).airborne_ticks, 0, "%d degrees", angle);
            cr_assert_gt(actor.position.x, 11.4f, "%d degrees at %d Hz", angle, tick_rates[i]);
            assert_near(feet(), 4 * trig_tan((float)angle), 0.003);
            cr_assert_eq(run(2.2f, west).airborne_ticks, 0, "%d degrees", angle);
            assert_near(feet(), 0, 0.003);
        }
    }
}

Test(movement, a_steeper_slope_cannot_be_climbed_even_by_jumping) {
    settings.air_acceleration = 200;
    for (int angle = 55; angle < 90; angle += 10) {
        build_slope((float)angle);
        cr_assert_lt(run(3, east).highest, 0.36f, "%d degrees", angle);
        lockon_input hopping = {.move.x = 1, .pressed = LOCKON_BUTTON_JUMP};
        cr_assert_lt(run(5, hopping).highest, 3, "%d degrees", angle);
    }
}

static void build_stairs(float rise, float tread, bool mesh) {
    for (int i = 0; i < 10; i++)
        (mesh ? level_mesh_box : level_box)((vec3){2 + tread * (float)i, rise * (float)i, -30},
                                            (vec3){30, rise * (float)(i + 1), 30}, WALL);
    start_on_floor();
}

Test(movement, stairs_are_walked_up_and_down_at_any_rate_angle_and_pace) {
    const float rises[] = {0.1f, 0.18f, 0.25f, 0.35f}, treads[] = {0.28f, 0.3f, 0.25f, 0.5f};
    for (int i = 0; i < 4 * 4 * 2 * 3; i++) {
        rules.tick_rate = tick_rates[i % 4];
        build_stairs(rises[i / 4 % 4], treads[i / 4 % 4], i / 16 % 2);
        const vec3 move = (vec3[]){{1, 0, 0}, {0.5f, 0, 0.8f}, {0.15f, 0, 0}}[i / 32];
        const float seconds = 8.5f / (6 * move.x);
        cr_assert_eq(run(seconds, (lockon_input){.move = move}).airborne_ticks, 0, "case %d", i);
        cr_assert_gt(actor.position.x, 7.5f, "case %d reached %g", i, actor.position.x);
        assert_near(feet(), 10 * rises[i / 4 % 4], 0.003);
        lockon_input back = {.move = vec3_scale(move, -1)};
        cr_assert_eq(run(seconds + 0.2f, back).airborne_ticks, 0, "case %d", i);
        assert_near(feet(), 0, 0.003);
    }
}

Test(movement, a_ledge_above_the_step_height_needs_a_jump) {
    for (int i = 0; i < 8; i++) {
        const float height = 0.37f + 0.1f * (float)i;
        level_box((vec3){2, 0, -9}, (vec3){30, height, 9}, WALL);
        start_on_floor();
        cr_assert_lt(run(1, east).highest, 0.01f, "%g m", height);
        press(LOCKON_BUTTON_JUMP);
        run(1.5f, east);
        assert_near(feet(), height, 0.003);
    }
}

Test(movement, stairs_under_a_low_ceiling_can_be_climbed_but_a_low_beam_stops) {
    level_box((vec3){2, 0, -9}, (vec3){30, 0.3f, 9}, WALL);
    level_box((vec3){-9, 2.15f, -9}, (vec3){30, 3, 9}, WALL);
    level_box((vec3){6, 2, -9}, (vec3){7, 3, 9}, WALL);
    start_on_floor();
    cr_assert_eq(run(3, east).airborne_ticks, 0);
    assert_near(actor.position.x, 5.7, 0.1);
}

Test(movement, a_crevice_can_be_jumped_out_of) {
    level_quad((vec3){0, 0, -9}, (vec3){0, 0, 9}, (vec3){1, 3, 9}, (vec3){1, 3, -9}, WALL);
    level_quad((vec3){0, 0, -9}, (vec3){0, 0, 9}, (vec3){-1, 3, 9}, (vec3){-1, 3, -9}, WALL);
    rules.map = level_finish();
    stand_at((vec3){0.2f, 4, 0});
    run(2, rest);
    cr_assert(actor.flags & MOVEMENT_GROUNDED);
    float bottom = feet();
    press(LOCKON_BUTTON_JUMP);
    assert_near(run(1, rest).highest - bottom, 1.3, 0.02);
}

Test(movement, a_jump_squats_first_and_is_as_high_at_every_tick_rate) {
    for (size_t i = 0; i < 4; i++) {
        rules.tick_rate = tick_rates[i];
        start_on_floor();
        cr_assert(!press(LOCKON_BUTTON_JUMP) && !press(0) && !press(0));
        cr_assert_eq(press(0), MOVEMENT_JUMPED);
        assert_near(run(1, rest).highest, 1.3, 0.01);
        press(LOCKON_BUTTON_SUPER_JUMP);
        assert_near(run(2, rest).highest, 3, 0.02);
    }
}

Test(movement, there_is_one_air_jump_until_landing) {
    start_on_floor();
    for (int round = 0; round < 2; round++) {
        press(LOCKON_BUTTON_JUMP);
        run(0.38f, rest);
        cr_assert_eq(press(LOCKON_BUTTON_JUMP), MOVEMENT_JUMPED);
        cr_assert_eq(press(LOCKON_BUTTON_JUMP), 0);
        assert_near(run(2, rest).highest, 2.6, 0.02);
    }
}

Test(movement, a_dodge_lasts_twenty_ticks_of_which_twelve_are_invulnerable) {
    start_on_floor();
    for (int tick = 0; tick < 30; tick++) {
        cr_assert_eq(press(LOCKON_BUTTON_DODGE), tick == 0 ? MOVEMENT_DODGED : 0);
        cr_assert_eq(movement_is_dodging(&actor), tick < 20);
        cr_assert_eq(movement_is_invulnerable(&actor), tick < 12);
        if (tick == 19) assert_near(actor.position.x, -10 / 3.0, 0.02);
    }
    cr_assert_eq(press(LOCKON_BUTTON_DODGE), MOVEMENT_DODGED);
}

Test(movement, hitstun_ignores_input_for_its_length_and_ends_a_squat) {
    start_on_floor();
    press(LOCKON_BUTTON_JUMP);
    movement_stun(&actor, 30);
    movement_stun(&actor, 5);
    run(0.5f, (lockon_input){.move.x = 1, .pressed = LOCKON_BUTTON_DODGE | LOCKON_BUTTON_JUMP});
    cr_assert(actor.position.x == 0 && actor.flags & MOVEMENT_GROUNDED);
    cr_assert_eq(press(LOCKON_BUTTON_DODGE), MOVEMENT_DODGED);
}

Test(movement, an_attack_slows_walking_and_forbids_a_dodge) {
    start_on_floor();
    movement_commit(&actor, 30);
    run(0.5f, (lockon_input){.move.x = 1, .pressed = LOCKON_BUTTON_DODGE});
    assert_near(actor.velocity.x, 3, 0.01);
    cr_assert_eq(press(LOCKON_BUTTON_DODGE), MOVEMENT_DODGED);
}

Test(movement, a_boost_ends_with_its_energy_and_returns_with_a_quarter) {
    start_on_floor();
    const lockon_input boost = {.move.x = 1, .held = LOCKON_BUTTON_BOOST};
    run(1.9f, boost);
    assert_near(actor.velocity.x, 15, 0.01);
    run(0.5f, boost);
    assert_near(actor.velocity.x, 6, 0.01);
    run(0.2f, boost);
    cr_assert(actor.flags & MOVEMENT_BOOSTING);
    run(2.1f, rest);
    cr_assert_eq(movement_energy_left(&actor, &settings), 1);
}

Test(movement, hovering_holds_the_height_and_flying_climbs_until_energy_ends) {
    for (settings.flight = FLIGHT_HOVER; settings.flight <= FLIGHT_FLY; settings.flight++) {
        start_on_floor();
        const lockon_input upwards = {.move.y = 1, .held = LOCKON_BUTTON_JUMP};
        press(LOCKON_BUTTON_JUMP);
        run(2.4f, upwards);
        cr_assert(actor.flags & MOVEMENT_FLYING);
        assert_near(feet(), settings.flight == FLIGHT_FLY ? 16.7 : 1.3, 0.3);
        run(4.4f, upwards);
        cr_assert(actor.flags & MOVEMENT_GROUNDED);
    }
}

Test(movement, placing_and_carrying_respect_walls) {
    level_box((vec3){5, 0, -9}, (vec3){5.05f, 9, 9}, WALL);
    start_on_floor();
    movement_place(&actor, &rules, (vec3){0, 0, 0});
    assert_near(feet(), 0, 0.003);
    cr_assert(movement_carry(&actor, &rules, (vec3){2, 0, 0}));
    cr_assert_not(movement_carry(&actor, &rules, (vec3){50, 0, 0}));
    assert_near(actor.position.x, 4.6, 0.003);
    movement_launch(&actor, (vec3){900, 5, 0});
    run(1, rest);
    assert_near(actor.position.x, 4.6, 0.003);
}

static lockon_input random_input(rng *r, lockon_input last) {
    last.pressed = rng_below(r, 12) == 0 ? (uint32_t)rng_next(r) : 0;
    if (rng_below(r, 25) > 0) return last;
    last.move = vec3_scale(rng_direction(r), rng_between(r, 0, 3));
    last.held = (uint32_t)rng_next(r);
    return last;
}

// Also steps a copy that passes through its packed form at every tick, as a client's does.
static void roam(rng *r, bounds room, int ticks, int seed) {
    movement_state sent = actor;
    lockon_input input = {0};
    for (int tick = 0; tick < ticks; tick++) {
        input = random_input(r, input);
        if (rng_below(r, 200) == 0) {
            movement_launch(&actor, vec3_scale(rng_direction(r), rng_between(r, 0, 150)));
            movement_carry(&actor, &rules, vec3_scale(rng_direction(r), 3));
            sent = actor;
        }
        int32_t words[MOVEMENT_WORDS];
        movement_pack(&sent, words);
        movement_unpack(&sent, words);
        movement_step(&sent, &rules, &input);
        movement_step(&actor, &rules, &input);
        capsule core = {actor.position, rules.body.radius - 0.01f, rules.body.height - 0.02f};
        const char *fault = movement_hash(0, &sent) != movement_hash(0, &actor) ? "diverged"
                            : vec3_distance(bounds_nearest(room, actor.position), core.centre) > 0
                                ? "left the map"
                            : map_overlaps(rules.map, core, MAP_SOLID) ? "is in a wall"
                                                                       : NULL;
        if (fault) cr_assert_fail("seed %d %s at tick %d", seed, fault, tick);
    }
}

static int seeds(int usual) {
    return getenv("LOCKON_LONG_TESTS") ? 100 * usual : usual;
}

Test(movement, nobody_leaves_a_closed_map_or_enters_its_clutter) {
    for (int seed = 0; seed < seeds(100); seed++) {
        rng r = {(uint64_t)seed};
        vec3 centre = random_point(&r, (vec3){0}, seed % 4 ? 20 : 1900);
        bounds room = {vec3_sub(centre, (vec3){8, 4, 8}), vec3_add(centre, (vec3){8, 9, 8})};
        level_mesh_box(room.min, room.max, WALL);
        level_clutter(&r, vec3_sub(centre, (vec3){0, 5, 0}), 8, 150, true);
        rules.map = level_finish();
        rules.tick_rate = tick_rates[rng_below(&r, 4)];
        rules.body.radius = rng_between(&r, 0.15f, 0.9f);
        settings.flight = seed % 3;
        stand_at(vec3_add(centre, (vec3){0, 6.5f, 0}));
        roam(&r, room, 2000, seed);
    }
}

Test(movement, nobody_leaves_the_builtin_arena) {
    map *arena = map_create_builtin(NULL);
    rules.map = arena;
    for (int seed = 0; seed < seeds(48); seed++) {
        settings.flight = seed % 3;
        stand_at(map_get_parts(arena)->spawns[seed % 96].position);
        roam(&(rng){(uint64_t)seed}, (bounds){{-32, 0, -32}, {32, 14, 32}}, 4000, seed);
    }
    map_destroy(arena);
}
