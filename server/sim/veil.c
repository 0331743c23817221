#include "sim/veil.h"

#include "projectiles/pool.h"
#include "world/output.h"

static veiling overlay(lockon_lock *lock, overt_lock overt) {
    lockon_lock shown = overt.target_id ? *lock : (lockon_lock){0};
    shown.switch_seq = overt.switch_seq;
    shown.break_reason = overt.break_reason;
    bool same = shown.target_id == lock->target_id && shown.switch_seq == lock->switch_seq &&
                shown.break_reason == lock->break_reason;
    *lock = shown;
    return same ? VEIL_NONE : VEIL_ALTERED;
}

// A shot that steers shows whom it is for. One that does not would give a soft lock away.
static bool hides_target(const weapon_settings *weapon, overt_lock claimed) {
    return weapon->guidance.law == LAW_NONE && !claimed.target_id;
}

veiling world_veil_event(const world *w, size_t index, lockon_event *event) {
    const event_veil *veil = event_veil_at(w, index);
    if (veil->withheld) return VEIL_WITHHELD;
    switch (event->type) {
    case LOCKON_EVENT_LOCK:
    case LOCKON_EVENT_ATTACK:
    case LOCKON_EVENT_DAMAGE: return overlay(&event->lock, veil->lock);
    case LOCKON_EVENT_LAUNCHED:
        if (!event->other_id || !hides_target(&w->settings.weapons[event->weapon], veil->lock))
            return VEIL_NONE;
        event->other_id = 0;
        return VEIL_ALTERED;
    case LOCKON_EVENT_RAY_ENDED:
        if (!event->other_id || veil->lock.target_id) return VEIL_NONE;
        event->other_id = 0;
        return VEIL_ALTERED;
    default: return VEIL_NONE;
    }
}

veiling world_veil_projectile(const world *w, size_t index, lockon_projectile *shown) {
    const projectile *p = &w->projectiles->details[index];
    const attack *at = ledger_entry(w, p->attack);
    bool tells = shown->target_id || shown->phase == LOCKON_FLIGHT_LOST;
    if (!tells || p->seeker.reflected || !hides_target(attack_weapon(w, at), at->overt_claim))
        return VEIL_NONE;
    shown->target_id = 0;
    shown->phase = LOCKON_FLIGHT_STRAIGHT;
    return VEIL_ALTERED;
}

veiling world_veil_actor(const world *w, lockon_actor *shown) {
    return overlay(&shown->lock, actor_find(w, shown->id)->overt);
}
