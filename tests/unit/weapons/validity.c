// The validator, shown worlds that are damaged in one way each. `run` shows it the sound ones.
#include "projectiles/pool.h"
#include "range.h"

TestSuite(validity, .fini = range_close);

// ME has FOE locked, one shot in flight and two yet to launch.
static void open_fight(void) {
    range_open("weapons: {salvo: {kind: projectile, damage: 1, speed: 5, count: 3, stagger: 1 s}}");
    duel(V(10, 0, 0));
    press(ME, LOCKON_BUTTON_LOCK);
    run(60);
    cr_assert_eq(attempt(ME, 0), LOCKON_VERDICT_OK);
    run(5);
    cr_assert(actor_of(ME)->lock.target_id == FOE && range_world->projectiles->count == 1 &&
              range_world->projectiles->reserved == 2);
}

static void expect_fault(const char *damage, const char *words) {
    lockon_error error;
    cr_assert_not(world_validate(range_world, &error), "`%s` went unnoticed", damage);
    cr_assert(strstr(error.message, words), "`%s` gave: %s", damage, error.message);
}

#define EXPECT_CAUGHT(damage, words) \
    do { \
        open_fight(); \
        world *w = range_world; \
        damage; \
        expect_fault(#damage, words); \
    } while (0)

Test(validity, seats_and_actors_that_disagree_are_caught) {
    EXPECT_CAUGHT(w->seats[1].pub.actor_id = 9, "slot 1: its seat names another actor");
    EXPECT_CAUGHT(w->seats[1].pub.id = ME, "two seats");
    EXPECT_CAUGHT(w->seats[0].pub.team = BLUE, "differ in player or team");
    EXPECT_CAUGHT(w->seats[0].respawn_ticks = 5, "waits for a respawn");
    EXPECT_CAUGHT(w->slot_count++, "last slot in use is empty");
    EXPECT_CAUGHT(w->slot_by_id[ME] = 1, "id does not find it");
    EXPECT_CAUGHT(w->actors[0].pub.health = 0, "health, action and life");
    EXPECT_CAUGHT(w->actors[0].pub.velocity.y = NAN, "not finite");
    EXPECT_CAUGHT(w->player_capacity = 1, "more are seated");
}

Test(validity, a_damaged_lock_or_history_is_caught) {
    EXPECT_CAUGHT(w->actors[0].pub.lock.target_id = 77, "nobody in the world");
    EXPECT_CAUGHT(w->actors[0].pub.lock.mode = LOCKON_MODE_NONE, "target, mode and phase");
    EXPECT_CAUGHT(w->actors[0].overt.target_id = 0, "enemies are shown");
    EXPECT_CAUGHT(w->actors[1].pub.locked_by = 0, "warning");
    EXPECT_CAUGHT(w->actors[0].pub.lock.switch_seq++, "history");
    EXPECT_CAUGHT(w->actors[1].pub.position.x++, "history");
}

Test(validity, a_leak_in_the_ledger_or_the_pool_is_caught) {
    EXPECT_CAUGHT(ledger_hold(w, 1), "holder that is gone");
    EXPECT_CAUGHT(ledger_release(w, 1), "does not count");
    EXPECT_CAUGHT(ledger_entry(w, 1)->next_volley = 1, "does not count");
    EXPECT_CAUGHT(w->ledger->entries[++w->ledger->used] = (attack){0}, "free list");
    EXPECT_CAUGHT(w->projectiles->reserved++, "reserved places");
    EXPECT_CAUGHT(w->projectiles->count = 0, "holder that is gone");
    EXPECT_CAUGHT(w->projectiles->details[0].life_ticks = 0, "outlived");
    EXPECT_CAUGHT(w->actors[1].fighter.carried = true, "carried by no rush");
}

Test(validity, a_match_that_contradicts_itself_is_caught) {
    EXPECT_CAUGHT(w->match.pub.end = LOCKON_ENDED_FORFEIT, "end does not suit");
    EXPECT_CAUGHT(w->match.pub.winner_team = RED, "winner");
    EXPECT_CAUGHT(w->match.pub.round = !w->match.pub.round, "round does not suit");
}
