// What effects and objects let a modified client learn: every check reads decoded traffic.
#include "fixture.h"

TestSuite(objects, .fini = fixture_close);

enum { POP, DROP, HIDE, TORCH, SEEKER };
enum { SETTLE_TICKS = 24 }; // a regular test and the linger

#define KIT \
    "effects: {cloak: {duration: 1 s, flags: [stealthed]},\n" \
    "          burn: {duration: 2 s, damage: {amount: 1, interval: 0.5 s}}}\n" \
    "objects: {cloud: {kind: smoke, radius: 5, lifetime: 2 s}, flare: {kind: decoy, radius: " \
    "99},\n" \
    "          puff: {kind: smoke, radius: 0.1}}\n" \
    "weapons:\n" \
    "  pop: {kind: ability, onUse: {spawn: cloud}}\n" \
    "  drop: {kind: ability, onUse: {spawn: flare}}\n" \
    "  hide: {kind: ability, onUse: {effect: cloak}}\n" \
    "  torch: {kind: hitscan, damage: 1, onHit: {effect: burn}}\n" \
    "  seeker: {kind: projectile, speed: 10, onEnd: {spawn: puff}, needsLock: atLaunch,\n" \
    "           guidance: {law: pursuit, turnRate: 90 deg/frame}}\n" \
    "classes: {ranger: {loadout: [pop, drop, hide, torch, seeker]}}\n" \
    "match: {spawnProtection: 0 s}\n"

#define WALL FLOOR "    - {min: [9, 0, 10], max: [10, 30, 90], kind: wall}\n"

static void use(client *c, uint32_t slot, int ticks) {
    c->input.weapon = slot;
    tap(c, LOCKON_BUTTON_ATTACK, ticks);
}

static void jump_to(client *c, vec3 position) {
    client_set(c, (set_command){SET_POSITION | SET_TELEPORT, .position = position});
}

Test(objects, thrown_smoke_is_sent_and_hides_whoever_is_in_it_until_it_clears) {
    rig *r = fixture_open(FLOOR KIT);
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
    rig_run(r, 5);
    use(enemy, POP, SETTLE_TICKS);
    for (int tick = 0; tick < 90; tick++) {
        rig_run(r, 1);
        cr_assert(!client_row(c, enemy, NULL) && !client_row(enemy, c, NULL));
        cr_assert_eq(client_count_rows(c, TABLE_OBJECTS), 1);
    }
    rig_run(r, 10);
    cr_assert(client_row(c, enemy, NULL) && !client_count_rows(c, TABLE_OBJECTS));
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_OBJECT), 2);
}

// With no look-ahead or linger, only what shows of the body decides. Two clouds overlap, and their
// joint shadow ends about 8 m to the side at this distance.
Test(objects, the_edge_of_a_clouds_shadow_is_exact) {
    rig *r = fixture_open(
        FLOOR "objects: {o: {kind: smoke, radius: 3, posts: [[20, 1, 1], [20, 1, -1]]}}\n"
              "network: {culling: {lookAhead: 0 s, linger: 0 s}}");
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(40, 0));
    for (float z = -10; z <= 10; z += 0.25f) {
        jump_to(enemy, at(40, z));
        rig_run(r, 7);
        if (fabsf(z) < 7) cr_assert_not(client_row(c, enemy, NULL), "seen at %g", z);
        if (fabsf(z) > 7.9f) cr_assert(client_row(c, enemy, NULL), "hidden at %g", z);
    }
    cr_assert_eq(client_count_rows(c, TABLE_OBJECTS), 2);
}

Test(objects, a_hidden_enemys_objects_and_effects_reach_only_its_side) {
    rig *r = fixture_open(WALL KIT);
    client *c = rig_join(r, RED, at(0, 50)), *enemy = rig_join(r, BLUE, at(20, 50));
    client *ally = rig_join(r, BLUE, at(-150, 150));
    rig_run(r, 5);
    for (uint32_t slot = POP; slot <= HIDE; slot++) use(enemy, slot, 20);
    cr_assert_eq(client_count_rows(c, TABLE_OBJECTS), 0);
    cr_assert_eq(client_count_rows(ally, TABLE_OBJECTS), 2);
    cr_assert_eq(client_row(ally, enemy, NULL)[ACTOR_EFFECTS], 1);
    rig_run(r, 150);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_OBJECT), 0);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_EFFECT), 0);
    cr_assert_eq(client_count_events(ally, LOCKON_EVENT_EFFECT), 2);
    jump_to(c, at(12, 50));
    rig_run(r, 1);
    cr_assert_eq(client_count_rows(c, TABLE_OBJECTS), 1);
}

Test(objects, smoke_that_bulges_through_a_wall_is_sent_and_what_is_in_it_is_not) {
    rig *r = fixture_open(WALL KIT);
    client *c = rig_join(r, RED, at(0, 50)), *enemy = rig_join(r, BLUE, at(12, 50));
    rig_run(r, 5);
    use(enemy, POP, 5);
    use(enemy, DROP, 20);
    cr_assert(client_count_rows(c, TABLE_OBJECTS) == 1 && !client_row(c, enemy, NULL));
}

Test(objects, a_cloak_is_not_announced_to_enemies) {
    rig *r = fixture_open(FLOOR KIT);
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
    rig_run(r, 5);
    use(enemy, HIDE, 30);
    cr_assert(!client_row(c, enemy, NULL) && !client_count_events(c, LOCKON_EVENT_EFFECT));
    rig_run(r, 40);
    cr_assert(client_row(c, enemy, NULL));
}

Test(objects, a_burn_does_not_follow_its_victim_out_of_sight) {
    rig *r = fixture_open(WALL KIT);
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
    client *mate = rig_join(r, RED, at(0, 3));
    c->input.aim = (vec3){20, -0.6f, 0};
    rig_run(r, 5);
    use(c, TORCH, 3);
    jump_to(enemy, at(20, 50));
    rig_run(r, 150);
    cr_assert_eq(client_count_events(enemy, LOCKON_EVENT_DAMAGE), 5);
    cr_assert_eq(client_count_events(mate, LOCKON_EVENT_DAMAGE), 1);
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_EFFECT), 1);
    for (const lockon_event *e = c->events; e < c->events + c->event_count; e++)
        cr_assert(!e->effect || vec3_length(e->position) == 0);
}

// The missile goes round the end of the wall, after a target that has jumped behind it.
static client *launch_at_one_who_hides(rig *r, client **enemy) {
    client *c = rig_join(r, RED, at(0, 0));
    *enemy = rig_join(r, BLUE, at(25, 0));
    c->input.aim = (vec3){1, 0, 0};
    c->input.weapon = SEEKER;
    rig_run(r, 5);
    tap(c, LOCKON_BUTTON_LOCK, 60);
    use(c, SEEKER, 100);
    cr_assert_eq(world_projectile_count(r->world), 1);
    jump_to(*enemy, at(12, 28));
    tap(c, LOCKON_BUTTON_UNLOCK, 0);
    return c;
}

Test(objects, what_a_missile_leaves_on_a_hidden_enemy_is_not_shown_to_its_owner) {
    rig *r = fixture_open(WALL KIT);
    client *enemy, *c = launch_at_one_who_hides(r, &enemy);
    rig_run(r, 200);
    cr_assert(enemy->hits_taken == 1 && client_count_rows(enemy, TABLE_OBJECTS) == 1);
    cr_assert(!client_count_rows(c, TABLE_OBJECTS) && !client_count_events(c, LOCKON_EVENT_OBJECT));
}

Test(objects, a_missile_that_follows_a_hidden_decoy_stays_hidden_from_its_owner) {
    rig *r = fixture_open(WALL KIT);
    client *enemy, *c = launch_at_one_who_hides(r, &enemy);
    rig_run(r, 130);
    use(enemy, DROP, 2);
    cr_assert_eq(client_count_events(enemy, LOCKON_EVENT_DIVERTED), 1);
    jump_to(enemy, at(12, 60));
    while (world_projectile_count(r->world)) {
        cr_assert_eq(client_count_rows(c, TABLE_PROJECTILES), 0);
        rig_run(r, 1);
    }
    cr_assert_eq(client_count_events(c, LOCKON_EVENT_DIVERTED), 0);
}

Test(objects, more_than_fit_in_a_snapshot_all_arrive_and_then_cost_little) {
    rig *r = fixture_open(FLOOR KIT);
    client *c = rig_join(r, RED, at(0, 0));
    rig_run(r, 5);
    for (int i = 0; i < 300; i++) use(c, DROP, 1);
    client *late = rig_join(r, RED, at(5, 0));
    rig_run(r, 60);
    size_t bytes = 0;
    for (int tick = 0; tick < 64; tick++, bytes += late->snapshot_bytes) {
        rig_run(r, 1);
        cr_assert_eq(client_count_rows(late, TABLE_OBJECTS), 300);
    }
    cr_assert_lt(bytes / 64, 300);
}

Test(objects, a_barrier_hides_an_enemy_until_it_is_gone) {
    rig *r = fixture_open(FLOOR "objects: {o: {kind: barrier, size: [1, 30, 90], lifetime: 1 s, "
                                "posts: [[10, 1, 0]]}}");
    client *c = rig_join(r, RED, at(0, 0)), *enemy = rig_join(r, BLUE, at(20, 0));
    for (int tick = 0; tick < 90; tick++) {
        rig_run(r, 1);
        bool stands = world_object_count(r->world);
        if (tick > 5) cr_assert_eq(!client_row(c, enemy, NULL), stands, "at %d", tick);
    }
    cr_assert_eq(client_count_rows(c, TABLE_OBJECTS), 0);
}

Test(objects, an_enemys_barrier_is_sent_if_any_of_it_shows) {
    for (int peeks = 0; peeks < 2; peeks++) {
        rig *r = fixture_open(WALL "objects: {o: {kind: barrier, size: [1, 3, 30]}}\n"
                                   "weapons: {w: {kind: ability, onUse: {spawn: o}}}\n"
                                   "classes: {ranger: {loadout: [w]}}");
        client *c = rig_join(r, RED, at(0, 20)),
               *enemy = rig_join(r, BLUE, at(12, peeks ? 20 : 24));
        rig_run(r, 5);
        use(enemy, 0, 20);
        cr_assert_eq(client_count_rows(c, TABLE_OBJECTS), (size_t)peeks);
        fixture_close();
    }
}

Test(objects, a_zone_or_a_pickup_does_not_name_a_hidden_enemy) {
    rig *r = fixture_open(WALL "objects: {z: {kind: zone, radius: 3, posts: [[30, 1, 50]]},\n"
                               "          p: {kind: pickup, radius: 3, posts: [[30, 1, 50]]}}");
    client *c = rig_join(r, RED, at(0, 50)), *enemy = rig_join(r, BLUE, at(20, 50));
    client *ally = rig_join(r, BLUE, at(-150, 150));
    rig_run(r, SETTLE_TICKS);
    client *const all[] = {c, enemy, ally};
    size_t before[3];
    for (int i = 0; i < 3; i++) before[i] = client_count_events(all[i], LOCKON_EVENT_OBJECT);
    for (int x = 30; x <= 40; x += 10) {
        jump_to(enemy, at((float)x, 50));
        rig_run(r, 5);
    }
    for (int i = 0; i < 3; i++)
        cr_assert_eq(client_count_events(all[i], LOCKON_EVENT_OBJECT) - before[i], i ? 3 : 0);
}
