// Timing, costs, stun and guards.
#include "range.h"

TestSuite(attacks, .fini = range_close);

// Slot 1 is a plain ray, for interrupting.
#define WEAPON(keys, jab) \
    "weapons: {w: {<<: {kind: hitscan, damage: 10}, " keys "}," \
    " jab: {kind: hitscan, damage: 10, " jab "}}\n"

static void open_duel(const char *yaml) {
    range_open("%s", yaml);
    duel(V(5, 0, 0));
}

// Attacks in every tick until one is accepted.
static int refusals(lockon_id who, uint32_t slot, lockon_verdict expected) {
    int count = 0;
    for (lockon_verdict verdict; (verdict = attempt(who, slot)) != LOCKON_VERDICT_OK; count++) {
        assert_equal(verdict, expected);
        cr_assert_lt(count, 500);
    }
    return count;
}

Test(attacks, startup_and_recovery_hold_every_weapon_for_exactly_their_length) {
    open_duel(WEAPON("startup: 10 frames, recovery: 5 frames", ""));
    attempt(ME, 0);
    assert_equal(actor_of(ME)->action, LOCKON_ACTION_STARTUP);
    assert_equal(status_of(ME).busy_ticks, 14);
    assert_equal(refusals(ME, 1, LOCKON_VERDICT_BUSY), 14);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 0)->tick, 10);
    assert_equal(nth_event(LOCKON_EVENT_DAMAGE, 0)->weapon, 0); // although another was in hand
}

Test(attacks, a_cooldown_runs_from_acceptance_for_its_own_weapon_alone) {
    open_duel(WEAPON("startup: 5 frames, cooldown: 20 frames", ""));
    attempt(ME, 0);
    run(5);
    assert_equal(attempt(ME, 1), LOCKON_VERDICT_OK);
    assert_equal(status_of(ME).slots[0].cooldown_ticks, 13);
    assert_equal(refusals(ME, 0, LOCKON_VERDICT_BUSY), 13);
}

Test(attacks, the_dead_and_the_dodging_are_busy) {
    open_duel(WEAPON("", ""));
    press(ME, LOCKON_BUTTON_DODGE);
    assert_equal(refusals(ME, 0, LOCKON_VERDICT_BUSY), 20);
    set_health(ME, 0);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_BUSY);
}

Test(attacks, an_attack_cannot_be_dodged_or_parried_out_of) {
    open_duel(WEAPON("startup: 5 frames, recovery: 5 frames", ""));
    attempt(ME, 0);
    for (int tick = 1; tick < 10; tick++) {
        press(ME, LOCKON_BUTTON_DODGE | LOCKON_BUTTON_PARRY);
        attempt(FOE, 1);
    }
    assert_equal(count_hits(ME, LOCKON_VERDICT_OK), 9);
    press(ME, LOCKON_BUTTON_DODGE);
    run(1);
    assert_equal(actor_of(ME)->action, LOCKON_ACTION_DODGE);
}

Test(attacks, busy_comes_before_no_ammo_and_that_before_the_claim) {
    open_duel(WEAPON("magazine: 1, cooldown: 5 frames, needsLock: atLaunch", ""));
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_NO_LOCK); // which spends nothing
    press(ME, LOCKON_BUTTON_LOCK);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    press(ME, LOCKON_BUTTON_UNLOCK);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_BUSY);
    run(100);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_NO_AMMO);
}

Test(attacks, an_empty_magazine_reloads_until_the_reserve_is_gone) {
    open_duel(WEAPON("magazine: 2, reserve: 3, reload: 10 frames, damage: 1", ""));
    const int waits[] = {0, 0, 9, 0, 9};
    for (int i = 0; i < 5; i++) assert_equal(refusals(ME, 0, LOCKON_VERDICT_NO_AMMO), waits[i]);
    run(100);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_NO_AMMO);
    assert_equal(status_of(ME).slots[0].reserve, 0);
}

Test(attacks, a_magazine_that_never_reloads_shows_no_reserve) {
    range_open("weapons: {w: {kind: hitscan, magazine: 1}}");
    duel(V(5, 0, 0));
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_NO_AMMO);
    assert_equal(status_of(ME).slots[0].reserve, 0);
}

Test(attacks, the_reload_button_tops_up_a_magazine_that_is_not_full) {
    open_duel(WEAPON("magazine: 5, reserve: 9, reload: 10 frames", ""));
    press(ME, LOCKON_BUTTON_RELOAD);
    run(1);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    press(ME, LOCKON_BUTTON_RELOAD);
    run(1);
    slot_status slot = status_of(ME).slots[0];
    cr_assert(slot.magazine == 5 && slot.reserve == 8 && slot.reload_ticks == 9);
}

Test(attacks, meter_is_earned_by_dealing_and_taking_damage_and_pays_for_a_super) {
    open_duel("classes: {c: {meter: {max: 22}}}\n" WEAPON("meterCost: 15", ""));
    attempt(ME, 1);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_NO_AMMO);
    attempt(FOE, 1);
    assert_equal(status_of(ME).meter, 15);
    assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    assert_equal(status_of(ME).meter, 10);
    attempt(FOE, 1);
    assert_equal(status_of(FOE).meter, 22);
}

Test(attacks, hitstun_cancels_a_startup_and_holds_the_victim) {
    open_duel(WEAPON("startup: 10 frames", "hitstun: 12 frames"));
    attempt(ME, 0);
    attempt(FOE, 1);
    assert_equal(status_of(ME).busy_ticks, 12);
    assert_equal(refusals(ME, 0, LOCKON_VERDICT_BUSY), 12);
    assert_equal(actor_of(FOE)->health, 100);
}

Test(attacks, super_armour_takes_the_damage_but_not_the_hitstun) {
    open_duel(WEAPON("startup: 10 frames, recovery: 9 frames, superArmor: true, lethalCast: true",
                     "hitstun: 12 frames"));
    attempt(ME, 0);
    assert_equal(actor_of(ME)->flags, LOCKON_FLAG_SUPER_ARMOR | LOCKON_FLAG_LETHAL_CAST);
    attempt(FOE, 1);
    run(9);
    assert_equal(actor_of(ME)->health, 90);
    assert_equal(actor_of(FOE)->health, 90);
    assert_equal(actor_of(ME)->flags, 0);
}

Test(attacks, two_attacks_in_one_tick_trade) {
    open_duel(WEAPON("damage: 100, hitstun: 1 s", ""));
    fire(FOE, 0);
    attempt(ME, 0);
    assert_equal(count_events(LOCKON_EVENT_DIED), 2);
}

Test(attacks, a_counter_hit_does_more_and_cancels_the_rest_of_a_volley) {
    for (int tick = 3; tick <= 6; tick++) {
        range_open_with_pool(3,
                             WEAPON("kind: projectile, speed: 1, count: 3, stagger: 8 frames,"
                                    " counterHit: {from: 4 frames, for: 2 frames, damageScale: 2}",
                                    ""));
        duel(V(5, 0, 0));
        fire(ME, 0);
        run(tick);
        attempt(FOE, 1);
        run(20);
        bool inside = tick == 4 || tick == 5;
        assert_equal(actor_of(ME)->health, inside ? 80 : 90);
        assert_equal(count_events(LOCKON_EVENT_LAUNCHED), inside ? 1 : 3);
    }
}

Test(attacks, a_death_gives_back_the_room_kept_for_a_volley) {
    range_open_with_pool(3, WEAPON("kind: projectile, speed: 1, count: 3, startup: 1 s", ""));
    duel(V(5, 0, 0));
    attempt(ME, 0);
    assert_equal(attempt(FOE, 0), LOCKON_VERDICT_POOL_FULL);
    set_health(ME, 0);
    assert_equal(attempt(FOE, 0), LOCKON_VERDICT_OK);
    run(70);
    assert_equal(count_events(LOCKON_EVENT_LAUNCHED), 3);
}

Test(attacks, a_block_takes_chip_damage_and_blockstun_from_the_front_only) {
    open_duel(WEAPON("hitstun: 30 frames, blockstun: 6 frames", ""));
    hold(FOE, LOCKON_BUTTON_BLOCK);
    attempt(ME, 0);
    attempt(ME, 0); // the block stays up through its own stun
    assert_equal(actor_of(FOE)->health, 96);
    assert_equal(status_of(FOE).busy_ticks, 6);
    set_aim(FOE, V(1, 0, 0));
    attempt(ME, 0);
    assert_equal(actor_of(FOE)->health, 86);
    set_aim(FOE, V(-1, 0, 0));
    attempt(ME, 0); // but cannot come up in hitstun
    assert_equal(actor_of(FOE)->health, 76);
}

Test(attacks, a_parried_blow_stuns_the_attacker_and_a_parry_has_a_cooldown) {
    open_duel("classes: {c: {parry: {stun: 15 frames, cooldown: 30 frames}}}\n" WEAPON(
        "kind: melee, reach: 6", ""));
    press(FOE, LOCKON_BUTTON_PARRY);
    attempt(ME, 0);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_PARRIED), 1);
    assert_equal(status_of(ME).busy_ticks, 15);
    run(20);
    press(FOE, LOCKON_BUTTON_PARRY);
    attempt(ME, 0);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 1);
}

Test(attacks, a_dodge_is_invulnerable_for_its_first_twelve_frames) {
    open_duel(WEAPON("damage: 1", ""));
    press(FOE, LOCKON_BUTTON_DODGE);
    for (int tick = 0; tick < 20; tick++) attempt(ME, 0);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_INVULNERABLE), 12);
    assert_equal(count_hits(FOE, LOCKON_VERDICT_OK), 8);
}

Test(attacks, healing_passes_enemies_and_fills_an_ally_no_further_than_full) {
    open_duel(WEAPON("damage: -30", ""));
    lockon_id ally = ball(RED, V(9, 0, 0));
    set_health(ally, 50);
    set_health(FOE, 50);
    attempt(ME, 0);
    assert_equal(actor_of(ally)->health, 80);
    attempt(ME, 0);
    assert_equal(actor_of(ally)->health, 100);
    assert_equal(actor_of(FOE)->health, 50);
}

Test(attacks, a_lock_does_not_turn_harm_on_an_ally) {
    range_open("targeting: {default: {targets: all}}\n" WEAPON("converge: true", ""));
    ball(RED, V(0, 0, 0));
    lockon_id ally = ball(RED, V(9, 0, 0));
    press(ME, LOCKON_BUTTON_LOCK);
    attempt(ME, 0);
    assert_equal(nth_event(LOCKON_EVENT_ATTACK, 0)->lock.target_id, ally);
    assert_equal(actor_of(ally)->health, 100);
}

Test(attacks, a_hazard_hurts_at_its_interval_with_no_attacker) {
    open_duel("map: {boxes: [{min: [4, -1, -1], max: [6, 0, 1], kind: hazard}]}\n"
              "rules: {hazard: {damage: 40, interval: 0.5 s}}");
    run(100);
    const lockon_event *death = nth_event(LOCKON_EVENT_DIED, 0);
    cr_assert(death->tick == 60 && death->other_id == 0 && death->weapon == NO_WEAPON);
    assert_equal(actor_of(ME)->health, 100);
}

Test(attacks, a_pause_freezes_startups_cooldowns_and_flights) {
    open_duel(WEAPON("kind: projectile, speed: 1, count: 2, stagger: 9 frames, cooldown: 1 s", ""));
    attempt(ME, 0);
    order((command){COMMAND_MATCH, .match = MATCH_PAUSE});
    run(100);
    order((command){COMMAND_MATCH, .match = MATCH_RESUME});
    run(1);
    assert_equal(world_projectile_count(range_world), 1);
    assert_equal(shot(0).life_ticks, 298);
    assert_equal(status_of(ME).slots[0].cooldown_ticks, 58);
}

Test(attacks, a_new_round_ends_every_projectile) {
    open_duel(WEAPON("kind: projectile, speed: 1, count: 2, stagger: 9 frames", ""));
    attempt(ME, 0);
    order((command){COMMAND_MATCH, .match = MATCH_RESTART_ROUND});
    run(30);
    assert_equal(world_projectile_count(range_world), 0);
    assert_equal(count_events(LOCKON_EVENT_PROJECTILE_ENDED), 1);
}

Test(attacks, a_volley_holds_its_owner_only_on_the_way_to_a_recovery) {
    open_duel(WEAPON("kind: projectile, speed: 1, count: 3, stagger: 8 frames,"
                     " recovery: 2 frames",
                     ""));
    attempt(ME, 0);
    assert_equal(refusals(ME, 1, LOCKON_VERDICT_BUSY), 17);

    open_duel(WEAPON("kind: projectile, speed: 1, count: 3, stagger: 8 frames", ""));
    for (int i = 0; i < 4; i++) assert_equal(attempt(ME, 0), LOCKON_VERDICT_OK);
    assert_equal(status_of(ME).busy_ticks, 0);
    assert_equal(actor_of(ME)->action, LOCKON_ACTION_ACTIVE);
    run(15);
    assert_equal(count_events(LOCKON_EVENT_LAUNCHED), 11);
    run(1);
    assert_equal(count_events(LOCKON_EVENT_LAUNCHED), 12);
    assert_equal(actor_of(ME)->action, LOCKON_ACTION_IDLE);
}

Test(attacks, leaving_gives_back_the_room_of_every_volley_under_way) {
    range_open_with_pool(8, WEAPON("kind: projectile, speed: 1, count: 3, stagger: 1 s", ""));
    duel(V(5, 0, 0));
    attempt(ME, 0);
    attempt(ME, 0);
    assert_equal(attempt(FOE, 0), LOCKON_VERDICT_POOL_FULL);
    leave(ME);
    assert_equal(attempt(FOE, 0), LOCKON_VERDICT_OK);
    assert_equal(attempt(FOE, 0), LOCKON_VERDICT_OK);
    run(130);
    assert_equal(count_events(LOCKON_EVENT_LAUNCHED), 8);
}

Test(attacks, a_parry_does_not_spare_the_others_that_a_lunge_has_hit) {
    range_open_with_pool(1, "classes: {fencer: {health: 1000, parry: {stun: 1 s}}}\n"
                            "weapons: {w: {kind: lunge, damage: 1, speed: 1, lifetime: 1 frames,"
                            " arc: 360, cleave: all, reach: 9}}\n");
    enum { GUARDS = 12, LUNGERS = RANGE_SEATS - GUARDS };
    lockon_id ids[RANGE_SEATS];
    for (int i = 0; i < RANGE_SEATS; i++) ids[i] = ball(0, V(0, 0, (float)i / 10));
    run(1);
    for (int i = 0; i < GUARDS; i++) press(ids[i], LOCKON_BUTTON_PARRY);
    for (int i = GUARDS; i < RANGE_SEATS; i++) fire(ids[i], 0);
    run(1);
    for (int i = 0; i < RANGE_SEATS; i++)
        assert_equal(actor_of(ids[i])->health, i < GUARDS ? 1000 : 1000 - (LUNGERS - 1));
}
