// Salvos and the answers to them, in the hands of enemies and fillers.
#include "cast.h"

TestSuite(countermeasures, .fini = range_close);

#define ARENA "extends: [classes, countermeasures]\nmatch: {mode: pve}\n" FLOOR

static size_t accepted(const char *weapon) {
    return count_with(LOCKON_EVENT_ATTACK, LOCKON_VERDICT_OK, weapon);
}

static size_t refused(void) {
    size_t count = 0;
    for (size_t i = count_events(LOCKON_EVENT_ATTACK); i-- > 0;)
        count += nth_event(LOCKON_EVENT_ATTACK, i)->verdict != LOCKON_VERDICT_OK;
    return count;
}

static void face_a_gunner(const char *more_settings) {
    range_open(ARENA "classes: {ranger: {health: 5000, loadout: [salvoRack, leadCannon]}}\n"
                     "enemies: {it: {class: ranger, keepDistance: 20, posts: [[20, 0, 0]]}}\n%s",
               more_settings);
    walker(RED, V(0, 0, 0));
}

Test(countermeasures, a_salvo_waits_for_all_the_marks_that_it_can_get_and_is_never_refused) {
    const char *const variants[] = {
        "",
        "targeting: {default: {hardLock: false}, salvo: {hardLock: false}}",
        "targeting: {salvo: {lockTime: 0 s}}\nweapons: {salvoRack: {multiLock: {interval: 0.4 s}}}",
    };
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) {
        face_a_gunner(variants[i]);
        run(20 * 60);
        size_t salvos = accepted("salvoRack");
        size_t missiles = count_with(LOCKON_EVENT_LAUNCHED, LOCKON_VERDICT_OK, "salvoRack");
        cr_assert(salvos >= 3 && missiles + 2 >= 3 * salvos, "%zu: %zu in %zu", i, missiles,
                  salvos);
        cr_assert(accepted("leadCannon") >= 3 && refused() == 0, "%zu", i);
    }
}

Test(countermeasures, one_that_is_jammed_fights_on_with_what_needs_no_lock) {
    face_a_gunner("effects: {jammed: {duration: 60 s}}");
    run(1);
    uint32_t jam = (uint32_t)settings_find_effect(world_settings(range_world), "jammed") + 1;
    order((command){COMMAND_APPLY, .apply = {npc_actor(0)->id, .effect = jam}});
    run(10 * 60);
    cr_assert(npc_actor(0)->flags & LOCKON_FLAG_JAMMED);
    cr_assert(accepted("leadCannon") >= 3 && accepted("salvoRack") == 0 && refused() == 0);
}

// Whatever it is given is named `it`, so that nothing can go by a name.
static void fire_at_one_who_carries(const char *weapon, const char *shot_weapon) {
    range_open(ARENA "effects: {flinch: {duration: 1 s, damageTakenScale: 0}}\n"
                     "weapons: {it: %s, flares: {cooldown: 0 s}}\n"
                     "objects: {flare: {chance: 1}}\n"
                     "classes: {ranger: {loadout: [%s]},\n"
                     "          dummy: {playable: false, loadout: [it]}}\n"
                     "enemies: {it: {class: dummy, keepDistance: 25, strafe: 1,\n"
                     "               posts: [[25, 0, 0]]}}",
               weapon, shot_weapon);
    ball(RED, V(0, 1, 0));
    run(2 * 60);
    assert_equal(accepted("it"), 0);
    set_aim(ME, vec3_sub(npc_actor(0)->position, V(0, 1, 0)));
    run(1);
    press(ME, LOCKON_BUTTON_LOCK);
    run(2);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    run(2 * 60);
}

Test(countermeasures, a_missile_is_answered_once_with_a_decoy_a_cloak_or_a_shield) {
    fire_at_one_who_carries("{kind: ability}", "hornet");
    cr_assert(accepted("it") == 0 && npc_actor(0)->health < 100);
    const char *const answers[] = {"{extends: flares}", "{extends: cloak}", "{extends: shield}",
                                   "{kind: ability, startup: 0.3 s, onUse: {effect: flinch}}"};
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        fire_at_one_who_carries(answers[i], "hornet");
        cr_assert(accepted("it") >= 1 && accepted("it") <= 2, "%s", answers[i]);
        cr_assert_eq(npc_actor(0)->health, 100, "%s", answers[i]);
    }
}

Test(countermeasures, smoke_and_a_jammer_end_the_lock_that_a_missile_came_from) {
    const char *const answers[] = {"{extends: smokeGrenade}", "{extends: jammer}",
                                   "{kind: ability, cooldown: 9 s, onUse: {spawn: smokeCloud}}"};
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        fire_at_one_who_carries(answers[i], "hornet");
        run(60);
        cr_assert_eq(accepted("it"), 1, "%s", answers[i]);
        cr_assert_eq(actor_of(ME)->lock.break_reason,
                     i == 1 ? LOCKON_BREAK_JAMMED : LOCKON_BREAK_SMOKE, "%s", answers[i]);
    }
}

Test(countermeasures, no_decoy_is_spent_on_a_shot_that_does_not_steer) {
    fire_at_one_who_carries("{extends: flares}", "leadCannon");
    assert_equal(accepted("it"), 0);
}

Test(countermeasures, a_filler_does_not_shoot_at_one_who_stands_in_thrown_smoke) {
    range_open("extends: classes\n" FLOOR "match: {fill: 2}\n"
               "classes: {ranger: {loadout: [pulseRifle]}}\n"
               "objects: {cloud: {kind: smoke, radius: 6, posts: [[20, 8, 20]]}}");
    ball(RED, V(20, 8, 20));
    run(10 * 60);
    assert_equal(count_events(LOCKON_EVENT_ATTACK), 0);
}

Test(countermeasures, fillers_bring_every_mech_and_use_all_that_those_carry) {
    range_open("extends: [arena, mechs]\nmatch: {fill: 7, scoreLimit: none}");
    set_flags(ball(RED, V(0, 12, 0)), LOCKON_FLAG_PHASED);
    run(60 * 60);
    const char *const weapons[] = {"autocannon",   "siegeCannon", "salvoRack", "flares",
                                   "smokeGrenade", "cloak",       "shield",    "jammer"};
    for (size_t i = 0; i < sizeof weapons / sizeof *weapons; i++)
        cr_assert_gt(accepted(weapons[i]), 0, "%s", weapons[i]);
    cr_assert(count_events(LOCKON_EVENT_DIVERTED) > 0 && count_events(LOCKON_EVENT_DIED) >= 3);
    cr_assert_leq(20 * refused(), count_events(LOCKON_EVENT_ATTACK));
}
