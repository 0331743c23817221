// A host's own rules, through the calls that stand for a script's.
#include <criterion/criterion.h>
#include <lockon/sim.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { ANA = 1, BO = 2, RED = 1, BLUE = 2 };

static lockon_sim *sim;
static lockon_error error;

#define succeeds(call) cr_assert(call, "%s", error.message)
#define fails(call, cause) cr_assert(!(call) && strstr(error.message, cause), "%s", error.message)

static void begin(void) {
    lockon_settings *layers = lockon_settings_create(&error);
    succeeds(lockon_settings_add_text(layers,
                                      "weapons: {a: {kind: hitscan, damage: 1}, b: {extends: a}}\n"
                                      "rules: {maxSpawnedEnemies: 1}\n"
                                      "effects: {ward: {duration: 1 s, shield: 5}}\n"
                                      "objects: {fog: {kind: smoke, radius: 2}}\n"
                                      "enemies: {imp: {class: scout, count: 0}}\n"
                                      "classes: {scout: {}, tank: {health: 300}}\n",
                                      &error));
    succeeds(sim = lockon_sim_create(layers, NULL, 0, &error));
    lockon_settings_destroy(layers);
    succeeds(lockon_sim_join(sim, ANA, NULL, 0, &error) &&
             lockon_sim_join(sim, BO, NULL, 0, &error));
    lockon_sim_step(sim);
}

static void end(void) {
    lockon_sim_destroy(sim);
}

TestSuite(orders, .init = begin, .fini = end);

static const lockon_actor *actor_of(lockon_id player_id) {
    return lockon_sim_find_actor(sim, lockon_sim_find_player(sim, player_id)->actor_id);
}

Test(orders, they_score_hurt_and_end_the_round_before_the_steps_other_commands) {
    succeeds(lockon_sim_leave(sim, BO, true, &error));
    succeeds(lockon_sim_hurt(sim, actor_of(BO)->id, 500, actor_of(ANA)->id, &error));
    succeeds(lockon_sim_score(sim, BLUE, 0, 4, &error));
    succeeds(lockon_sim_end_round(sim, LOCKON_NO_TEAM, ANA, &error));
    lockon_sim_step(sim);
    cr_assert(lockon_sim_team(sim, 0)->score == 1 && lockon_sim_team(sim, 1)->score == 4);
    const lockon_match *m = lockon_sim_match(sim);
    cr_assert(m->end == LOCKON_ENDED_SCRIPT && m->winner_team == RED);
}

Test(orders, a_change_takes_a_class_and_a_loadout_by_name) {
    lockon_sim_change change = {LOCKON_CHANGE_CLASS | LOCKON_CHANGE_LOADOUT, .class_name = "tank",
                                .loadout = (const char *[]){"b", NULL}};
    succeeds(lockon_sim_set(sim, ANA, &change, sizeof change, &error));
    lockon_sim_step(sim);
    cr_assert(actor_of(ANA)->health == 300 && actor_of(ANA)->weapon == 1);
    change.class_name = "tnak";
    fails(lockon_sim_set(sim, ANA, &change, sizeof change, &error), "no class called");
}

Test(orders, values_are_state_that_a_copy_restores_and_the_hash_covers) {
    lockon_sim *saved = lockon_sim_clone(sim, &error);
    succeeds(lockon_sim_publish(sim, "laps", &(lockon_value){3, LOCKON_VALUE_NUMBER, ""}, &error));
    lockon_sim_step(sim);
    lockon_sim_step(saved);
    cr_assert_eq(lockon_sim_event(sim, 0)->type, LOCKON_EVENT_VALUE);
    cr_assert_str_eq(lockon_sim_value(sim, 0)->key, "laps");
    cr_assert_neq(lockon_sim_hash(sim), lockon_sim_hash(saved));
    succeeds(lockon_sim_copy(sim, saved, &error));
    cr_assert_null(lockon_sim_value(sim, 0));
    lockon_sim_destroy(saved);
}

Test(orders, a_bad_one_is_refused_with_its_cause) {
    const lockon_value one = {1, LOCKON_VALUE_NUMBER, ""};
    fails(lockon_sim_score(sim, 3, 0, 1, &error), "no team 3");
    fails(lockon_sim_score(sim, RED, ANA, 1, &error), "not both");
    fails(lockon_sim_hurt(sim, 1, NAN, 0, &error), "amount");
    fails(lockon_sim_publish(sim, "\xff", &one, &error), "UTF-8");
    fails(lockon_sim_publish(sim, "k", &(lockon_value){0, LOCKON_VALUE_TEXT, "\xff"}, &error),
          "UTF-8");
    for (int i = 0; i < 64; i++) {
        char key[8];
        snprintf(key, sizeof key, "k%d", i);
        succeeds(lockon_sim_publish(sim, key, &one, &error));
    }
    fails(lockon_sim_publish(sim, "more", &one, &error), "limit of 64");
    for (int i = 64; i < 1024; i++) succeeds(lockon_sim_score(sim, RED, 0, 1, &error));
    fails(lockon_sim_score(sim, RED, 0, 1, &error), "limit of 1024");
}

Test(orders, a_spawned_enemy_has_its_id_whatever_was_queued_before_it) {
    succeeds(lockon_sim_join(sim, 9, NULL, 0, &error));
    lockon_id id = lockon_sim_spawn_enemy(sim, "imp", &(lockon_vec3){4, 0, 0}, 0, &error);
    succeeds(id);
    fails(lockon_sim_spawn_enemy(sim, "imp", NULL, 0, &error), "rules.maxSpawnedEnemies");
    fails(lockon_sim_spawn_enemy(sim, "elf", NULL, 0, &error), "no enemy called");
    lockon_sim_goal goal = {.actor_id = id, .radius_m = -1};
    fails(lockon_sim_set_goal(sim, &goal, sizeof goal, &error), "radius");
    lockon_sim_step(sim);
    cr_assert(lockon_sim_find_player(sim, lockon_sim_find_actor(sim, id)->player_id)->npc);
    succeeds(lockon_sim_remove(sim, id, &error));
    lockon_sim_step(sim);
    cr_assert_null(lockon_sim_find_actor(sim, id));
}

Test(orders, they_apply_effects_and_make_objects) {
    succeeds(lockon_sim_apply(sim, actor_of(ANA)->id, "ward", 0, &error));
    fails(lockon_sim_apply(sim, actor_of(ANA)->id, "wart", 0, &error), "no effect called");
    fails(lockon_sim_spawn_object(sim, "fog", NULL, 0, &error), "a position or an owner");
    lockon_id id = lockon_sim_spawn_object(sim, "fog", NULL, actor_of(BO)->id, &error);
    lockon_sim_step(sim);
    cr_assert(actor_of(ANA)->shield == 5 && lockon_sim_object(sim, 0)->id == id);
    succeeds(lockon_sim_remove(sim, id, &error));
    succeeds(lockon_sim_end_effect(sim, actor_of(ANA)->id, "ward", &error));
    lockon_sim_step(sim);
    cr_assert_eq(actor_of(ANA)->shield, 0);
    cr_assert_null(lockon_sim_object(sim, 0));
}
