#include "countermeasures.h"

#include "measures.h"

static const float SETTLE_S = 0.25f; // for one answer to work before it tries another
static const float AMBUSH_S = 1.5f;  // for which it does not give a fresh cloak away
static const float HUNTED_S = 2.5f;  // for which it remembers a missile

// In the order of preference. A missile that has lost its target flies on, so the first two come
// early enough to get out of its way. Smoke stops no missile, but does stop the next lock.
static const struct {
    uint32_t kind;
    float lead_s;
    bool needs_homing;
} answers[] = {
    {COUNTERMEASURE_DECOY, 0.9f, true},
    {COUNTERMEASURE_CLOAK, 0.9f, true},
    {COUNTERMEASURE_SHIELD, 0.25f, false},
    {COUNTERMEASURE_SCREEN, 0.9f, true},
};

// One that needs a target, or would carry it off to one, is an attack whatever else it does.
static uint32_t protections_of(const brain_weapon *weapon) {
    const weapon_traits *traits = weapon_kind_traits(weapon->kind);
    if (weapon->needs_lock || weapon->max_marks || traits->rushes || traits->teleports) return 0;
    return weapon->countermeasures;
}

static bool is_shielded(const lockon_actor *self) {
    return self->shield > 0 || self->flags & LOCKON_FLAG_INVULNERABLE;
}

// A ready slot of that kind that would be late if it waited any longer, or -1.
static int due_slot(const brain_senses *s, uint32_t kind, float spare_s) {
    for (uint32_t slot = 0; slot < s->slot_count; slot++) {
        if (!s->slots[slot].ready) continue;
        brain_weapon weapon = weapon_in(s, slot);
        if (protections_of(&weapon) & kind && spare_s <= seconds_in(s, weapon.startup_ticks))
            return (int)slot;
    }
    return -1;
}

static void use(brain *b, const brain_senses *s, uint32_t slot) {
    brain_weapon weapon = weapon_in(s, slot);
    brain_countermeasures *c = &b->countermeasures;
    b->input.weapon = slot;
    b->input.pressed |= LOCKON_BUTTON_ATTACK;
    lockon_tick shows_clock = b->clock + weapon.startup_ticks + ticks_in(s, s->body.lag_s);
    c->settled_clock = shows_clock + ticks_in(s, SETTLE_S);
    if (weapon.countermeasures & COUNTERMEASURE_CLOAK)
        c->hidden_until_clock = shows_clock + ticks_in(s, AMBUSH_S);
}

bool countermeasures_react(brain *b, const brain_senses *s) {
    brain_countermeasures *c = &b->countermeasures;
    c->carried = s->countermeasures && !b->habits.no_countermeasures;
    if (!c->carried) return false;
    const lockon_projectile *p = s->missile;
    if (p && s->weapon(s->context, p->weapon).heals) p = NULL;
    bool homes = p && p->phase == LOCKON_FLIGHT_HOMING;
    if (homes) c->hunted_until_clock = b->clock + ticks_in(s, HUNTED_S);
    if (b->clock < c->settled_clock) return true;
    // A dodge or a parry that it has just pressed would leave it too busy.
    if (!p || b->habits.holds_fire || b->legs.crosses ||
        b->input.pressed & (LOCKON_BUTTON_DODGE | LOCKON_BUTTON_PARRY))
        return false;

    float left_s = brain_arrival_s(p, s->self) - s->body.lag_s - seconds_in(s, s->interval_ticks);
    for (size_t i = 0; i < sizeof answers / sizeof *answers; i++) {
        if (answers[i].needs_homing ? !homes : is_shielded(s->self)) continue;
        int slot = due_slot(s, answers[i].kind, left_s - answers[i].lead_s);
        if (slot < 0) continue;
        use(b, s, (uint32_t)slot);
        return true;
    }
    return false;
}

bool countermeasures_call_for(const brain *b, const brain_senses *s, const brain_weapon *weapon,
                              const lockon_actor *enemy) {
    if (!b->countermeasures.carried || b->attention.heals) return false;
    bool hunted = b->clock < b->countermeasures.hunted_until_clock;
    if (weapon->countermeasures & COUNTERMEASURE_JAM)
        return (hunted || s->self->locked_by) && !(enemy->flags & LOCKON_FLAG_JAMMED);
    // Smoke costs it its own lock as well, so a mere lock on it is too little cause.
    return weapon->countermeasures & COUNTERMEASURE_BLIND && hunted && !b->attention.screens;
}
