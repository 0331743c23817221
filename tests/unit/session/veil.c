// A soft lock shows to enemies as no lock. Every check reads decoded traffic.
#include "fixture.h"

TestSuite(veil, .fini = fixture_close);

enum { HORNET, RIFLE, CANNON };

#define SOFT(rule) \
    FLOOR "targeting: {default: {soft: " rule ", lockTime: 100 ms}}\n" \
          "classes: {ranger: {health: 1000, loadout: [hornet, pulseRifle, leadCannon]}}\n"

typedef struct cast {
    client *hunter, *ally, *quarry, *other;
} cast;

static cast setup(const char *yaml) {
    rig *r = fixture_open(yaml);
    cast c = {.hunter = rig_join(r, RED, at(0, 0))};
    c.ally = rig_join(r, RED, at(-90, 0));
    c.quarry = rig_join(r, BLUE, at(20, 0));
    c.other = rig_join(r, BLUE, at(0, 20));
    return c;
}

static void turn(cast c, vec3 aim) {
    c.hunter->input.aim = aim;
    rig_run(c.hunter->rig, 20);
}

static void assert_row(const client *viewer, const client *of, lockon_id target_id, int32_t seq,
                       lockon_break_reason reason) {
    const int32_t *row = client_row(viewer, of, NULL);
    cr_assert(row[ACTOR_LOCK_TARGET] == (int32_t)target_id && row[ACTOR_SWITCH_SEQ] == seq &&
                  row[ACTOR_BREAK_REASON] == (int32_t)reason,
              "on %d, number %d, after %d", row[ACTOR_LOCK_TARGET], row[ACTOR_SWITCH_SEQ],
              row[ACTOR_BREAK_REASON]);
    if (!target_id)
        cr_assert_not(row[ACTOR_LOCK_MODE] | row[ACTOR_LOCK_PHASE] | row[ACTOR_LOCK_PROGRESS]);
}

static size_t count_heard(const client *c, const client *of, lockon_event_type type) {
    size_t count = 0;
    for (const lockon_event *e = c->events; e < c->events + c->event_count; e++)
        count += e->player_id == of->player_id && e->type == type;
    return count;
}

Test(veil, no_row_or_event_tells_an_enemy_of_a_soft_target_or_its_switches) {
    cast c = setup(SOFT("always"));
    c.hunter->input.weapon = RIFLE;
    for (int tick = 0; tick < 200; tick++) {
        c.hunter->input.aim = tick / 50 % 2 ? (vec3){0, -0.03f, 1} : (vec3){1, -0.03f, 0};
        c.hunter->input.weapon = tick < 100 ? RIFLE : CANNON;
        tap(c.hunter, tick % 5 == 4 ? LOCKON_BUTTON_ATTACK : 0, 1);
        assert_row(c.quarry, c.hunter, 0, 0, LOCKON_BREAK_NONE);
        for (uint32_t slot = 0; slot < snapshot_slot_count(c.quarry->decoder, TABLE_PROJECTILES);
             slot++) {
            const int32_t *row = snapshot_row(c.quarry->decoder, TABLE_PROJECTILES, slot, NULL);
            cr_assert(!row || !row[PROJECTILE_TARGET_ID]);
        }
    }
    assert_row(c.ally, c.hunter, client_actor(c.other)->id, 4, LOCKON_BREAK_OUT_OF_CONE);
    cr_assert_eq(count_heard(c.ally, c.hunter, LOCKON_EVENT_LOCK), 8);
    cr_assert_eq(count_heard(c.quarry, c.hunter, LOCKON_EVENT_LOCK), 0);
    cr_assert(count_heard(c.quarry, c.hunter, LOCKON_EVENT_DAMAGE) &&
              count_heard(c.quarry, c.hunter, LOCKON_EVENT_LAUNCHED));
    for (const lockon_event *e = c.quarry->events; e < c.quarry->events + c.quarry->event_count;
         e++) {
        if (e->player_id != c.hunter->player_id) continue;
        cr_assert(!e->lock.target_id && !e->lock.switch_seq && e->verdict == LOCKON_VERDICT_OK);
        cr_assert(e->type != LOCKON_EVENT_LAUNCHED || !e->other_id);
    }
}

Test(veil, enemies_count_hard_locks_alone_in_rows_events_and_claims) {
    cast c = setup(SOFT("always"));
    turn(c, (vec3){0, 0, 1});
    turn(c, (vec3){1, 0, 0});
    tap(c.hunter, LOCKON_BUTTON_LOCK, 2);
    lockon_id quarry_id = client_actor(c.quarry)->id;
    assert_row(c.ally, c.hunter, quarry_id, 2, LOCKON_BREAK_OUT_OF_CONE);
    assert_row(c.other, c.hunter, quarry_id, 1, LOCKON_BREAK_NONE);
    c.quarry->event_count = 0;
    tap(c.hunter, LOCKON_BUTTON_ATTACK, 2);
    tap(c.hunter, LOCKON_BUTTON_DODGE, 60);
    cr_assert_eq(client_actor(c.hunter)->lock.mode, LOCKON_MODE_SOFT);
    assert_row(c.other, c.hunter, 0, 2, LOCKON_BREAK_DODGED);
    cr_assert_eq(count_heard(c.quarry, c.hunter, LOCKON_EVENT_DAMAGE), 1);
    for (const lockon_event *e = c.quarry->events; e < c.quarry->events + c.quarry->event_count;
         e++) {
        if (e->type == LOCKON_EVENT_ATTACK || e->type == LOCKON_EVENT_DAMAGE)
            cr_assert(e->lock.target_id == quarry_id && e->lock.switch_seq == 1);
        if (e->type == LOCKON_EVENT_LOCK)
            cr_assert(!e->lock.target_id && !e->lock.mode && e->lock.switch_seq == 2);
    }
}

Test(veil, a_missile_from_a_soft_lock_still_warns_its_target) {
    cast c = setup(SOFT("always"));
    turn(c, (vec3){1, 0, 0});
    tap(c.hunter, LOCKON_BUTTON_ATTACK, 3);
    const int32_t *missile = snapshot_row(c.quarry->decoder, TABLE_PROJECTILES, 0, NULL);
    cr_assert_eq(missile[PROJECTILE_TARGET_ID], (int32_t)client_actor(c.quarry)->id);
}

Test(veil, a_switch_does_not_wake_the_row_of_one_who_stands_still) {
    cast c = setup(SOFT("whileAttacking"));
    rig_run(c.hunter->rig, 40);
    int records = 0;
    for (int i = 0; i < 32; i++) {
        c.hunter->input.held ^= LOCKON_BUTTON_ATTACK;
        rig_run(c.hunter->rig, 1);
        lockon_tick tick;
        client_row(c.other, c.hunter, &tick);
        records += tick == c.other->header.tick;
    }
    cr_assert(client_actor(c.hunter)->lock.switch_seq == 32 && records <= 2, "%d", records);
}

// The rig compares every record with the world, so a baseline of the wrong version would show.
Test(veil, one_who_changes_sides_is_sent_the_other_version) {
    cast c = setup(SOFT("always"));
    c.other->lag_ticks = 5;
    turn(c, (vec3){1, 0, 0});
    for (uint32_t i = 1; i <= 6; i++) {
        client_set(c.other, (set_command){SET_TEAM, .team = i % 2 ? RED : BLUE});
        rig_run(c.other->rig, (int)i * 2);
        assert_row(c.other, c.hunter, i % 2 ? client_actor(c.quarry)->id : 0, (int32_t)(i % 2),
                   LOCKON_BREAK_NONE);
    }
}
