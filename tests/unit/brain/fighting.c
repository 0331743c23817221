// What enemies do with their weapons and their guard.
#include "cast.h"

TestSuite(fighting, .fini = range_close);

#define ARENA "extends: [classes, bestiary]\nmatch: {mode: pve}\n" FLOOR

Test(fighting, an_enemy_takes_turns_with_every_weapon_and_none_is_refused) {
    range_open(ARENA "classes: {ranger: {health: 5000}}\n"
                     "enemies: {it: {class: ranger, posts: [[12, 0, 0]]}}");
    walker(RED, V(0, 0, 0));
    run(20 * 60);
    const char *const weapons[] = {"hornet", "pulseRifle", "harpoon", "fragGrenade", "sabre"};
    for (size_t i = 0; i < sizeof weapons / sizeof *weapons; i++)
        cr_assert_gt(count_with(LOCKON_EVENT_DAMAGE, LOCKON_VERDICT_OK, weapons[i]), 0, "%s",
                     weapons[i]);
    for (size_t i = count_events(LOCKON_EVENT_ATTACK); i-- > 0;)
        assert_equal(nth_event(LOCKON_EVENT_ATTACK, i)->verdict, LOCKON_VERDICT_OK);
}

Test(fighting, a_medic_heals_a_hurt_ally_and_fights_on) {
    range_open(ARENA "classes: {ranger: {health: 5000}}\n"
                     "enemies: {hurt: {class: grunt, noticeRange: 0, posts: [[20, 0, 10]]},\n"
                     "          nurse: {class: medic, keepDistance: 15, posts: [[20, 0, 0]]}}");
    walker(RED, V(0, 0, 0));
    run(3 * 60);
    assert_equal(count_with(LOCKON_EVENT_ATTACK, LOCKON_VERDICT_OK, "mendingDart"), 0);
    set_health(nth_npc(0)->id, 10);
    run(10 * 60);
    cr_assert_geq(npc_actor(0)->health, 60);
    cr_assert(is_hit_within(ME, 5));
}

Test(fighting, a_weapon_that_can_never_lock_does_not_silence_the_others) {
    range_open(ARENA "targeting: {myopic: {range: {max: 1}}}\n"
                     "weapons: {dud: {extends: hornet, targeting: myopic}}\n"
                     "classes: {ranger: {health: 5000, loadout: [dud, hornet]}}\n"
                     "enemies: {it: {class: ranger, keepDistance: 15, posts: [[15, 0, 0]]}}");
    walker(RED, V(0, 0, 0));
    run(15 * 60);
    cr_assert_geq(count_with(LOCKON_EVENT_DAMAGE, LOCKON_VERDICT_OK, "hornet"), 3);
}

// The health that an unarmed enemy loses to ten attacks with the weapon.
static float damage_taken(const char *weapon, float distance_m, float skill, const char *guard) {
    range_open(ARENA
               "classes: {ranger: {health: 5000, loadout: [%s]},\n"
               "          dummy: {playable: false, health: 1000, loadout: [mendingDart], %s}}\n"
               "enemies: {it: {class: dummy, skill: %g, strafe: 0, posts: [[15, 0, 0]]}}",
               weapon, guard, skill);
    ball(RED, V(0, 1, 0));
    run(30);
    for (int i = 0; i < 10; i++) {
        vec3 at = npc_actor(0)->position;
        place(ME, vec3_sub(at, V(distance_m, 0, 0)));
        set_aim(ME, V(1, 0, 0));
        run(1);
        press(ME, LOCKON_BUTTON_LOCK);
        run(45);
        assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
        run(75);
    }
    return 1000 - npc_actor(0)->health;
}

#define STILL "speed: 0"
#define DODGES "parry: {duration: 0 s}, block: {arc: 0}, movement: {" STILL "}"
#define PARRIES "block: {arc: 0}, movement: {" STILL ", dodge: {duration: 0 s}}"
#define BLOCKS "parry: {duration: 0 s}, movement: {" STILL ", dodge: {duration: 0 s}}"

Test(fighting, skill_answers_missiles_and_blows_with_whatever_guard_the_class_has) {
    const char *const guards[] = {DODGES, PARRIES, BLOCKS};
    for (size_t i = 0; i < sizeof guards / sizeof *guards; i++) {
        assert_equal(damage_taken("hornet", 14, 0, guards[i]), 160);
        cr_assert_leq(damage_taken("hornet", 14, 1, guards[i]), 33, "%s", guards[i]);
        assert_equal(damage_taken("gruntClub", 1.5f, 0, guards[i]), 80);
        cr_assert_leq(damage_taken("gruntClub", 1.5f, 1, guards[i]), 17, "%s", guards[i]);
    }
    float half = damage_taken("hornet", 14, 0.5f, PARRIES);
    cr_assert(half > 16 && half < 144, "%g", half);
}
