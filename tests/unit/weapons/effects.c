// What scenarios cannot show of effects and objects: motion, odds, evidence, copies and reloads.
#include <stdio.h>
#include <stdlib.h>

#include "range.h"

TestSuite(effects, .fini = range_close);

#define GROUND "map: {boxes: [{min: [-200, -1, -200], max: [200, 0, 200], kind: wall}]}\n"
#define SEEKER \
    "kind: projectile, damage: 1, speed: 20, needsLock: atLaunch, launch: target, lifetime: 2 s"

static const evidence *run_until(lockon_event_type type) {
    for (int tick = 0; tick < 600; tick++) {
        run(1);
        size_t count;
        const lockon_event *events = world_events(range_world, &count);
        for (size_t i = 0; i < count; i++)
            if (events[i].type == type) return world_evidence(range_world, i);
    }
    cr_assert_fail("no %s event came", lockon_event_type_name(type));
    return NULL;
}

static void walk(lockon_id who, int32_t ticks) {
    for (int32_t i = 0; i < ticks; i++) {
        order((command){COMMAND_INPUT, who, .input.input.move = {1, 0, 0}});
        run(1);
    }
}

Test(effects, speed_scales_multiply_and_end_with_their_effects) {
    range_open(GROUND
               "effects: {a: {duration: 2 s, speedScale: 0.5}, b: {duration: 1 s, speedScale: 3}}\n"
               "weapons: {a: {kind: ability, onUse: {effect: a}}, b: {kind: ability, onUse: "
               "{effect: b}}}\nclasses: {c: {movement: {speed: 6}}}");
    walker(RED, V(0, 0, 0));
    attempt(ME, 0);
    attempt(ME, 1);
    const float speeds_m_s[] = {9, 3, 6};
    for (int i = 0; i < 3; i++) {
        walk(ME, 55);
        assert_equal(actor_of(ME)->velocity.x, speeds_m_s[i]);
    }
}

Test(effects, knockback_throws_only_the_driven_without_super_armour) {
    for (int kind = 0; kind < 3; kind++) {
        range_open(GROUND "weapons: {w: {kind: hitscan, damage: 1, onHit: {knockback: 12}}}");
        ball(RED, V(0, 3, 0));
        lockon_id foe = kind == 2 ? ball(BLUE, V(10, 0.9f, 0)) : walker(BLUE, V(10, 0, 0));
        if (kind == 1) set_flags(foe, LOCKON_FLAG_SUPER_ARMOR);
        set_aim(ME, V(10, -2.1f, 0));
        run(10);
        attempt(ME, 0);
        assert_equal(count_hits(foe, LOCKON_VERDICT_OK), 1);
        assert_near(actor_of(foe)->velocity, V(kind == 0 ? 12.0f : 0, 0, 0), 0.01f);
    }
}

Test(effects, a_ninth_ends_the_oldest) {
    char effects[1024] = "", weapons[1024] = "";
    for (int n = 1, e = 0, w = 0; n <= 9; n++) {
        e += sprintf(effects + e, "e%d: {duration: 9 s}, ", n);
        w += sprintf(weapons + w, "w%d: {kind: ability, onUse: {effect: e%d}}, ", n, n);
    }
    range_open("effects: {%s}\nweapons: {%s}", effects, weapons);
    duel(V(9, 0, 0));
    for (uint32_t slot = 0; slot < 8; slot++) attempt(ME, slot);
    attempt(ME, 0); // which is then the newest
    cr_assert_eq(actor_of(ME)->effects, 0xff);
    attempt(ME, 8);
    cr_assert_eq(actor_of(ME)->effects, 0x1fd);
    cr_assert_eq(world_active_effect(range_world, ME, 0)->effect, 3);
}

Test(effects, a_shield_spares_a_weak_point_what_it_absorbs) {
    range_open("effects: {ward: {duration: 9 s, shield: 25}}\n"
               "weapons: {w: {kind: hitscan, damage: 10}, up: {kind: ability, onUse: {effect: "
               "ward}}}\nclasses: {c: {weakPoints: {core: {offset: [0, 0, 0], health: 18}}}}");
    duel(V(9, 0, 0));
    attempt(FOE, 1);
    for (uint32_t shots = 1; shots <= 3; shots++) {
        attempt(ME, 0);
        cr_assert_eq(actor_of(FOE)->broken_weak_points, shots == 3);
    }
}

Test(effects, each_missile_gets_one_draw_at_the_decoys_chance_less_its_resistance) {
    range_open("objects: {flare: {kind: decoy, radius: 15, chance: 0.8}}\n"
               "weapons: {w: {" SEEKER ", count: 250, guidance: {law: pursuit, turnRate: 8 "
               "deg/frame, decoyResistance: 0.5}}, drop: {kind: ability, onUse: {spawn: flare}}}");
    duel(V(20, 0, 0));
    set_health(FOE, 1e6f);
    press(ME, LOCKON_BUTTON_LOCK);
    attempt(FOE, 1);
    for (int volley = 0; volley < 4; volley++) attempt(ME, 0);
    const evidence *why = run_until(LOCKON_EVENT_DIVERTED);
    cr_assert(why->decisive.what == MEASURE_DECOY_DRAW && why->decisive.value < 0.4);
    assert_equal(why->decisive.limit, 0.4);
    run(60);
    size_t diverted = count_events(LOCKON_EVENT_DIVERTED);
    cr_assert(diverted > 350 && diverted < 450, "%zu of 1,000", diverted);
}

Test(effects, a_fast_missile_cannot_step_over_a_small_decoy) {
    range_open("objects: {flare: {kind: decoy, radius: 0.5}}\n"
               "weapons: {w: {kind: projectile, speed: 300, guidance: {law: pursuit, turnRate: 1 "
               "deg/s}}, drop: {kind: ability, onUse: {spawn: flare}}}");
    duel(V(12.5f, 0, 0));
    press(ME, LOCKON_BUTTON_LOCK);
    attempt(FOE, 1);
    place(FOE, V(35, 0, 0));
    attempt(ME, 0);
    run(10);
    assert_equal(count_events(LOCKON_EVENT_DIVERTED), 1);
}

Test(effects, the_end_of_a_missile_says_why_it_missed) {
    static const struct {
        const char *keys;
        measure why;
    } cases[] = {
        {"guidance: {law: pursuit, turnRate: 8 deg/frame}", MEASURE_DECOYED},
        {"guidance: {law: pursuit, turnRate: 8 deg/frame}", MEASURE_TARGET_GONE},
        {"guidance: {law: pursuit, turnRate: 8 deg/frame, tracking: snapshot}",
         MEASURE_POINT_PASSED},
        {"splash: {radius: 1}, guidance: {law: pursuit, turnRate: 1 deg/s}", MEASURE_MISS_DISTANCE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        range_open("objects: {flare: {kind: decoy, radius: 15}}\n"
                   "weapons: {w: {" SEEKER ", %s}, drop: {kind: ability, onUse: {spawn: flare}}}",
                   cases[i].keys);
        duel(V(20, 0, 0));
        set_velocity(FOE, V(0, 0, 6));
        press(ME, LOCKON_BUTTON_LOCK);
        run(1);
        attempt(ME, 0);
        if (cases[i].why == MEASURE_DECOYED) fire(FOE, 1);
        if (cases[i].why == MEASURE_TARGET_GONE) set_flags(FOE, LOCKON_FLAG_STEALTHED);
        cr_assert_eq(run_until(LOCKON_EVENT_PROJECTILE_ENDED)->decisive.what, cases[i].why);
    }
}

#define KIT(flags, radius) \
    "effects: {burn: {duration: 2 s, shield: 50, flags: [" flags "], damage: {amount: 1, " \
    "interval: 0.3 s}}}\n" \
    "objects: {cloud: {kind: smoke, radius: " radius ", lifetime: 1 s, posts: [[0, 50, 0]]},\n" \
    "          flare: {kind: decoy, radius: 9, chance: 0.5, speed: 3, gravity: 2}}\n" \
    "weapons: {w: {" SEEKER ", count: 8, stagger: 0.1 s, onHit: {effect: burn}, onEnd: {spawn: " \
    "cloud}, guidance: {law: pursuit, turnRate: 8 deg/frame}},\n" \
    "          drop: {kind: ability, onUse: {spawn: flare, effect: burn}}}\n"

static void start_skirmish(void) {
    range_open(KIT("", "1"));
    duel(V(20, 0, 0));
    press(ME, LOCKON_BUTTON_LOCK);
    attempt(FOE, 1);
    attempt(ME, 0);
    run(30);
}

Test(effects, a_copy_plays_on_as_its_original_does) {
    start_skirmish();
    settings *s = range_settings(KIT("", "1"));
    world_plan plan = {s, range_map(), .player_capacity = RANGE_SEATS, .projectile_capacity = 1024};
    world *copy = world_create(&plan, NULL);
    world_copy(copy, range_world);
    for (int tick = 0; tick < 240; tick++) {
        cr_assert_eq(world_hash(copy), world_hash(range_world));
        step_checked(copy, NULL, 0);
        run(1);
    }
    cr_assert(count_events(LOCKON_EVENT_DIVERTED) > 0 && count_events(LOCKON_EVENT_EFFECT) > 2);
    world_destroy(copy);
    free(s);
}

Test(effects, a_reload_retunes_running_effects_leaves_objects_and_keeps_the_names) {
    start_skirmish();
    int32_t ticks_left = world_active_effect(range_world, FOE, 0)->ticks_left;
    settings *s = range_settings(KIT("superArmor", "5"));
    lockon_error error;
    cr_assert(world_retune(range_world, s, &error));
    cr_assert(actor_of(FOE)->flags & LOCKON_FLAG_SUPER_ARMOR);
    cr_assert_eq(world_active_effect(range_world, FOE, 0)->ticks_left, ticks_left);
    assert_equal(world_object(range_world, 0)->radius, 1);
    run(5);
    s->rules.max_objects++;
    cr_assert(!world_retune(range_world, s, &error) && strstr(error.message, "maxObjects"));
    s->objects[0].name[0] = 'x';
    cr_assert(!world_retune(range_world, s, &error) && strstr(error.message, "list of objects"));
    s->effects[0].name[0] = 'x';
    cr_assert(!world_retune(range_world, s, &error) && strstr(error.message, "list of effects"));
    free(s);
}

Test(effects, a_pause_stops_their_time_and_a_new_round_leaves_only_the_posts) {
    start_skirmish();
    int32_t ticks_left = world_active_effect(range_world, FOE, 0)->ticks_left;
    int32_t life_ticks = world_object(range_world, 0)->life_ticks;
    order((command){COMMAND_MATCH, .match = MATCH_PAUSE});
    run(200);
    cr_assert_eq(world_active_effect(range_world, FOE, 0)->ticks_left, ticks_left);
    cr_assert_eq(world_object(range_world, 0)->life_ticks, life_ticks);
    order((command){COMMAND_MATCH, .match = MATCH_RESUME});
    lockon_id last_id = world_last_ids(range_world).actor_id;
    order((command){COMMAND_MATCH, .match = MATCH_RESTART_ROUND});
    run(1);
    cr_assert(world_object_count(range_world) == 1 && world_object(range_world, 0)->id > last_id);
    cr_assert_not(nth_event(LOCKON_EVENT_EFFECT, 1)->active);
}

Test(effects, an_actor_that_leaves_takes_its_effects_and_leaves_its_objects) {
    start_skirmish();
    leave(FOE);
    run(1);
    cr_assert_not(nth_event(LOCKON_EVENT_EFFECT, 1)->active);
    cr_assert_eq(world_object(range_world, 1)->actor_id, FOE);
    run(200);
}

Test(effects, a_weapon_that_selects_its_own_target_finds_none_while_its_owner_is_jammed) {
    range_open("weapons: {w: {kind: projectile, speed: 9, select: nearest,\n"
               "              guidance: {law: pursuit, turnRate: 90 deg/s}}}");
    duel(V(10, 0, 5));
    set_flags(ME, LOCKON_FLAG_JAMMED);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    set_flags(ME, 0);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    assert_equal(nth_event(LOCKON_EVENT_LAUNCHED, 0)->other_id, 0);
    assert_equal(nth_event(LOCKON_EVENT_LAUNCHED, 1)->other_id, FOE);
}

Test(effects, a_salvo_with_no_room_for_its_objects_spends_no_mark_round_meter_or_cloak) {
    range_open("rules: {maxObjects: 1}\nobjects: {o: {kind: smoke, radius: 1}}\n"
               "effects: {e: {duration: 9 s, flags: [stealthed], endsOn: [attack]}}\n"
               "weapons: {w: {kind: projectile, multiLock: {max: 2, perTarget: 2}, magazine: 3,\n"
               "              speed: 9, cooldown: 1 s, meterCost: 10, onEnd: {spawn: o}}}\n"
               "classes: {c: {meter: {start: 50}}}");
    duel(V(10, 0, 0));
    run(1);
    order((command){COMMAND_APPLY, .apply = {ME, .effect = 1}});
    run(5);
    cr_assert(actor_of(ME)->mark_seq == 2 && actor_of(ME)->effects == 1);
    fire(ME, 0);
    const evidence *why = run_until(LOCKON_EVENT_ATTACK);
    assert_equal(nth_event(LOCKON_EVENT_ATTACK, 0)->verdict, LOCKON_VERDICT_POOL_FULL);
    cr_assert_eq(why->decisive.what, MEASURE_FREE_OBJECTS);
    combat_status left = status_of(ME);
    cr_assert(left.meter == 50 && left.slots[0].magazine == 3 && !left.slots[0].cooldown_ticks);
    cr_assert(actor_of(ME)->mark_seq == 2 && actor_of(ME)->effects == 1);
}
