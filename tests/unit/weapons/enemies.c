// Server-run enemies, and the presets.
#include <stdlib.h>

#include "range.h"

TestSuite(enemies, .fini = range_close);

#define ARENA(enemy) \
    "extends: bestiary\nmatch: {mode: pve}\n" \
    "map: {boxes: [{min: [-40, -1, -40], max: [40, 0, 40]}]}\n" \
    "classes: {hero: {health: 5000, loadout: [rifle]}}\n" \
    "weapons: {rifle: {kind: hitscan, damage: 10}}\n" \
    "enemies: {it: {posts: [[15, 0, 0]], " enemy "}}\n"

static const lockon_player *npc(size_t index) {
    size_t count;
    const lockon_player *players = world_players(range_world, &count);
    for (size_t i = 0; i < count; i++)
        if (players[i].npc && index-- == 0) return &players[i];
    cr_assert_fail("too few enemies");
    abort();
}

static const lockon_actor *it(void) {
    return actor_of(npc(0)->id);
}

static size_t hits_with(const char *weapon) {
    int index = settings_find_weapon(world_settings(range_world), weapon);
    size_t count = 0;
    for (size_t i = count_events(LOCKON_EVENT_DAMAGE); i-- > 0;) {
        const lockon_event *damage = nth_event(LOCKON_EVENT_DAMAGE, i);
        count += (int)damage->weapon == index && damage->amount > 0;
    }
    return count;
}

Test(enemies, an_add_locks_walks_up_and_strikes_with_claims_that_are_all_accepted) {
    range_open(ARENA("class: grunt"));
    walker(RED, V(0, 0, 0));
    run(600);
    assert_equal(it()->team, BLUE);
    assert_equal(it()->lock.target_id, ME);
    cr_assert_geq(hits_with("gruntClub"), 3);
    for (size_t i = 0; i < count_events(LOCKON_EVENT_ATTACK); i++) {
        assert_equal(nth_event(LOCKON_EVENT_ATTACK, i)->verdict, LOCKON_VERDICT_OK);
        assert_equal(nth_event(LOCKON_EVENT_ATTACK, i)->lock.target_id, ME);
    }
}

Test(enemies, an_elite_charges_under_super_armour) {
    range_open(ARENA("class: captain"));
    walker(RED, V(0, 0, 0));
    int armoured_ticks = 0;
    for (int tick = 0; tick < 300; tick++) {
        run(1);
        armoured_ticks +=
            it()->action == LOCKON_ACTION_ACTIVE && it()->flags & LOCKON_FLAG_SUPER_ARMOR;
    }
    cr_assert_gt(armoured_ticks, 10);
    assert_equal(hits_with("captainCharge"), 1);
}

Test(enemies, a_caster_keeps_its_distance_and_a_hit_cancels_its_lethal_cast) {
    for (int interrupted = 0; interrupted < 2; interrupted++) {
        range_open(ARENA("class: caster, keepDistance: 15"));
        ball(RED, V(0, 1, 0));
        run(150);
        cr_assert(it()->flags & LOCKON_FLAG_LETHAL_CAST);
        set_aim(ME, vec3_sub(it()->position, V(0, 1, 0)));
        if (interrupted) fire(ME, 0);
        run(300);
        assert_equal(hits_with("casterDoom"), !interrupted);
        cr_assert_float_eq(vec3_length(it()->position), 15, 1);
    }
}

Test(enemies, a_boss_uses_all_its_weapons) {
    range_open(ARENA("class: warlord, keepDistance: 4"));
    walker(RED, V(-15, 0, 0));
    run(1200);
    const char *const weapons[] = {"warlordBarrage", "warlordMortar", "captainCharge",
                                   "warlordSweep"};
    for (int i = 0; i < 4; i++) cr_assert_gt(hits_with(weapons[i]), 0, "%s", weapons[i]);
}

Test(enemies, aggro_pulls_an_enemy_off_the_nearest_player_wherever_the_attacker_stands) {
    const vec3 places[] = {V(-10, 1, 1), V(35, 1, 0), V(10, 1, 25)};
    for (int i = 0; i < 3; i++) {
        range_open(ARENA("class: warlord"));
        ball(RED, V(10, 1, -3));
        lockon_id sniper = ball(RED, places[i]);
        run(120);
        assert_equal(it()->lock.target_id, ME);
        set_aim(sniper, vec3_sub(it()->position, places[i]));
        attempt(sniper, 0);
        run(240);
        assert_equal(it()->lock.target_id, sniper);
    }
}

Test(enemies, an_enemy_does_not_see_a_cloaked_player_or_one_past_its_notice) {
    range_open(ARENA("class: grunt, noticeRange: 20"));
    set_flags(ball(RED, V(10, 1, 0)), LOCKON_FLAG_STEALTHED);
    ball(RED, V(-10, 1, 0));
    run(120);
    assert_near(it()->position, V(15, 0.9f, 0), 0.02);
}

Test(enemies, an_enemy_does_not_walk_off_a_ledge) {
    range_open(ARENA("class: grunt"));
    ball(RED, V(50, 1, 0));
    run(900);
    cr_assert_gt(it()->position.x, 38);
    cr_assert_gt(it()->position.y, 0.8);
}

Test(enemies, an_enemy_edges_round_a_wall) {
    range_open("extends: pve\nmap: {builtIn: always}\n"
               "enemies: {captain: null, caster: null, grunt: {count: 1, posts: [[-10, 0, 14]]}}");
    walker(RED, V(-19, 0, 15));
    run(900);
    cr_assert_gt(hits_with("gruntClub"), 0);
}

Test(enemies, an_enemy_finds_a_player_in_smoke_behind_a_wall_or_up_on_a_platform) {
    const vec3 hideouts[] = {{-7, 0, 17}, {-16, 0, 15}, {0, 2.5f, -24}, {-30, 0, -30}};
    for (size_t i = 0; i < sizeof hideouts / sizeof *hideouts; i++) {
        range_open("extends: pve\nmap: {builtIn: always}\n"
                   "enemies: {captain: null, caster: null, grunt: {count: 1}}");
        walker(RED, hideouts[i]);
        run(30 * 60);
        cr_assert_gt(count_hits(ME, LOCKON_VERDICT_OK), 0, "hideout %zu is safe", i);
    }
}

Test(enemies, an_enemy_walks_round_a_hazard) {
    range_open("extends: bestiary\nmatch: {mode: pve}\nclasses: {hero: {health: 5000}}\n"
               "map: {boxes: [{min: [-40, -1, -40], max: [40, 0, 40]},\n"
               "              {min: [10, 0, -8], max: [14, 0.2, 8], kind: hazard}]}\n"
               "enemies: {it: {class: grunt, posts: [[25, 0, 0]]}}");
    walker(RED, V(0, 0, 0));
    run(15 * 60);
    cr_assert_gt(hits_with("gruntClub"), 0);
    assert_equal(it()->health, it()->full_health);
}

Test(enemies, an_enemy_comes_back_after_its_delay_or_with_the_next_round) {
    for (int never = 0; never < 2; never++) {
        range_open(ARENA("class: grunt, respawn: %s"), never ? "never" : "1 s");
        walker(RED, V(0, 0, 0));
        run(1);
        set_health(npc(0)->id, 0);
        run(60);
        assert_equal(it()->health, 0);
        run(1);
        assert_equal(it()->health, never ? 0 : it()->full_health);
        order((command){COMMAND_MATCH, .match = MATCH_RESTART_ROUND});
        run(1);
        assert_equal(it()->health, it()->full_health);
    }
}

Test(enemies, a_reload_can_retune_enemies_but_not_add_any) {
    range_open(ARENA("class: grunt"));
    settings *next = range_settings(ARENA("class: grunt, strafe: 1"));
    lockon_error error;
    cr_assert(world_retune(range_world, next, &error), "%s", error.message);
    next->npcs[0].count++;
    cr_assert_not(world_retune(range_world, next, &error));
    free(next);
}

Test(enemies, every_arena_preset_hurts_a_player_who_stands_still) {
    const char *const presets[] = {"pve\nmap: {builtIn: always}", "boss\nmap: {builtIn: always}",
                                   "harbor-ruins-before", "harbor-ruins-after"};
    for (int i = 0; i < 4; i++) {
        range_open("extends: %s", presets[i]);
        walker(RED, V(-8, 0, 0));
        run(25 * 60);
        cr_assert_gt(count_hits(ME, LOCKON_VERDICT_OK), 0, "%s", presets[i]);
    }
}

Test(enemies, the_mech_boosts_and_flies_until_its_energy_is_spent) {
    range_open("extends: classes\nmap: {boxes: [{min: [-99, -1, -99], max: [99, 0, 99]}]}");
    int mech = settings_find_class(world_settings(range_world), "mech");
    order((command){COMMAND_JOIN, ME, .join = {.name = "m", .team = RED, .class_index = mech}});
    lockon_input up = {.move = V(0.6f, 0.8f, 0), .pressed = LOCKON_BUTTON_JUMP};
    up.held = LOCKON_BUTTON_JUMP | LOCKON_BUTTON_BOOST;
    order((command){COMMAND_INPUT, ME, .input.input = up});
    run(90);
    cr_assert(actor_of(ME)->flags & LOCKON_FLAG_FLYING);
    cr_assert_gt(actor_of(ME)->position.y, 10);
    run(90);
    cr_assert_not(actor_of(ME)->flags & LOCKON_FLAG_FLYING);
}
