// The shots that accepted attacks have yet to launch. Each keeps its room in the pool, and holds
// its attack, so that a volley can run on after its owner has become free.
#include "projectiles/homing.h"
#include "projectiles/pool.h"
#include "weapons/attack.h"

void volley_open(world *w, actor *a, int32_t count) {
    attack *at = actor_attack(w, a);
    ledger_hold(w, a->fighter.attack);
    at->unlaunched = count;
    w->combat.projectiles->reserved += (uint32_t)count;
    at->next_volley = a->fighter.volleys;
    a->fighter.volleys = a->fighter.attack;
}

void volley_stop(world *w, attack *at) {
    w->combat.projectiles->reserved -= (uint32_t)at->unlaunched;
    at->unlaunched = 0;
}

static void launch_due(world *w, actor *a, uint32_t number) {
    attack *at = ledger_entry(w, number);
    const weapon_settings *weapon = attack_weapon(w, at);
    if (at->snapshot_target_id) homing_take_snapshot(w, at);
    lockon_tick first_clock = at->began_clock + weapon->startup_ticks;
    for (; at->unlaunched; at->unlaunched--) {
        int32_t ordinal = weapon->count - at->unlaunched;
        if (w->clock < first_clock + (lockon_tick)ordinal * weapon->stagger_ticks) return;
        launch_projectile(w, a, number, ordinal);
    }
}

void volleys_advance(world *w, actor *a) {
    for (uint32_t *link = &a->fighter.volleys; *link;) {
        uint32_t number = *link;
        attack *at = ledger_entry(w, number);
        launch_due(w, a, number);
        if (at->unlaunched) {
            link = &at->next_volley;
        } else {
            *link = at->next_volley;
            ledger_release(w, number);
        }
    }
}

void volleys_cancel(world *w, actor *a) {
    while (a->fighter.volleys) {
        uint32_t number = a->fighter.volleys;
        attack *at = ledger_entry(w, number);
        volley_stop(w, at);
        a->fighter.volleys = at->next_volley;
        ledger_release(w, number);
    }
}
