#include "weapons/credit.h"

#include "projectiles/pool.h"

void credit_note_hit(const world *w, actor *victim, source by) {
    if (!sides_hostile(by.team, victim->pub.team)) return;
    victim->fighter.assailant = (assailant){by.actor_id, by.player_id, w->clock};
}

// One who has changed sides since would lose a point for the kill.
static bool is_still_enemy(const world *w, lockon_id player_id, const actor *victim) {
    int slot = seat_find(w, player_id, 0);
    if (slot < 0) return true;
    return slot != (int)victim->slot && sides_hostile(w->seats[slot].pub.team, victim->pub.team);
}

static bool homes_on(const world *w, const projectile *p, const actor *victim) {
    if (p->seeker.target_id != victim->pub.id) return false;
    const weapon_settings *weapon = attack_weapon(w, ledger_entry(w, p->attack));
    return weapon->guidance.law != LAW_NONE && weapon->damage >= 0 &&
           sides_hostile(p->owner.team, victim->pub.team);
}

assailant credit_find(const world *w, const actor *victim) {
    assailant last = victim->fighter.assailant;
    if (w->clock - last.clock >= w->settings.rules.combat.credit_ticks ||
        !is_still_enemy(w, last.player_id, victim))
        last = (assailant){0};
    const projectiles *pool = w->projectiles;
    for (const projectile *p = pool->details; p < pool->details + pool->count; p++) {
        if (!homes_on(w, p, victim) || !is_still_enemy(w, p->owner.player_id, victim)) continue;
        lockon_tick clock = ledger_entry(w, p->attack)->began_clock;
        if (clock >= last.clock) last = (assailant){p->owner.actor_id, p->owner.player_id, clock};
    }
    return last;
}
