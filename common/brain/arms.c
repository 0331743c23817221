#include "arms.h"

#include "attention.h"
#include "countermeasures.h"
#include "math/trig.h"
#include "measures.h"

enum {
    AIMED_WITHIN_DEG = 15, // so that the target is the likeliest candidate for a lock
    UNLOCK_PAST_DEG = 30,  // beyond this it turns afresh, rather than cycle to the target
    FEEL_WITHIN_M = 2,     // of its body, where it fights even what it cannot lock
    FARTHEST_KEPT_M = 20,
    PATIENT_WITHIN_M = 15, // or within the range of its weapon, if that is more
};

static const float LOCK_PATIENCE_S = 1;     // then it does without one, if it can
static const float WEAPON_PATIENCE_S = 2;   // past its reaction; then the next weapon has its turn
static const float HEAL_PATIENCE_S = 5;     // for a patient that it fails to heal
static const float MARK_PATIENCE_S = 0.6f;  // for one more mark
static const float SALVO_PATIENCE_S = 1.5f; // past the lock time; then it fires what it has

static bool only_defends(const brain_weapon *weapon) {
    return weapon->harmless && weapon->countermeasures;
}

static bool serves(const brain_senses *s, uint32_t slot, const brain_weapon *weapon, bool heals) {
    return !s->slots[slot].spent && weapon->heals == heals && weapon->range_m > 0 &&
           !only_defends(weapon);
}

// -1 if there is none.
static int first_slot(const brain_senses *s, bool heals) {
    for (uint32_t slot = 0; slot < s->slot_count; slot++) {
        brain_weapon weapon = weapon_in(s, slot);
        if (serves(s, slot, &weapon, heals)) return (int)slot;
    }
    return -1;
}

float arms_heal_range_m(const brain *b, const brain_senses *s) {
    float range_m = 0;
    if (b->habits.one_weapon || b->clock < b->arms.heal_clock) return 0;
    for (uint32_t slot = 0; slot < s->slot_count; slot++) {
        brain_weapon weapon = weapon_in(s, slot);
        if (serves(s, slot, &weapon, true) && (s->slots[slot].ready || first_slot(s, false) < 0))
            range_m = float_max(range_m, float_max(weapon.range_m, PATIENT_WITHIN_M));
    }
    return float_min(range_m, b->habits.notice_range_m);
}

float arms_reach_m(const brain *b, const brain_senses *s) {
    float reach_m = 0;
    for (uint32_t slot = 0; slot < s->slot_count; slot++) {
        brain_weapon weapon = weapon_in(s, slot);
        if (!serves(s, slot, &weapon, b->attention.heals)) continue;
        float range_m = weapon_kind_traits(weapon.kind)->rushes ? 0 : weapon.range_m;
        if (weapon.needs_lock || weapon.max_marks)
            range_m = float_min(range_m, s->profile->range_max_m);
        reach_m = float_max(reach_m, range_m);
        if (b->habits.one_weapon) break;
    }
    return reach_m;
}

static bool is_impatient(const brain *b, const brain_senses *s) {
    return b->clock - b->arms.lockless_clock > ticks_in(s, LOCK_PATIENCE_S + s->body.lag_s);
}

float arms_distance_m(const brain *b, const brain_senses *s, const lockon_actor *target) {
    bool never_locks = !s->profile->hard_lock && s->profile->soft == SOFT_NEVER;
    bool hopeful = !b->attention.screens && (never_locks || !is_impatient(b, s)) &&
                   vec3_distance(s->self->position, target->position) <= s->profile->range_max_m;
    if (s->self->lock.target_id != target->id && !hopeful) return 1;
    if (b->habits.keep_distance_m >= 0 && !b->attention.heals) return b->habits.keep_distance_m;
    int slot = first_slot(s, b->attention.heals);
    if (slot < 0) return FARTHEST_KEPT_M;
    return float_clamp(0.6f * weapon_in(s, (uint32_t)slot).range_m, 1, FARTHEST_KEPT_M);
}

// ---- Locks

static float degrees_off(const brain *b, const brain_senses *s, const lockon_actor *target) {
    return vec3_angle(b->input.aim, vec3_sub(target->position, eye_of(s->self)));
}

static bool could_lock(const brain *b, const brain_senses *s, const lockon_actor *target) {
    const targeting_profile *profile = s->profile;
    uint32_t blind_to = profile->sight == SIGHT_NONE   ? MAP_ANY
                        : profile->sight == SIGHT_SOFT ? MAP_COVER
                                                       : 0;
    bool suits = profile->targets == TARGETS_ALL ||
                 b->attention.heals == (profile->targets == TARGETS_ALLIES);
    float distance_m = vec3_distance(eye_of(s->self), target->position);
    float range_m = profile->range_max_m;
    if (target->flags & LOCKON_FLAG_FLYING) range_m = float_min(range_m, profile->flyer_range_m);
    return profile->hard_lock && suits && !(b->attention.screens & ~blind_to) &&
           !(target->flags & LOCKON_FLAG_INVULNERABLE) && distance_m >= profile->range_min_m &&
           distance_m <= range_m;
}

static uint32_t cycle_button(float rightwards) {
    return rightwards > 0 ? LOCKON_BUTTON_CYCLE_RIGHT : LOCKON_BUTTON_CYCLE_LEFT;
}

static uint32_t lock_button(const brain *b, const brain_senses *s, const lockon_actor *target) {
    const lockon_lock *lock = &s->self->lock;
    bool hard = lock->mode == LOCKON_MODE_HARD;
    if (hard && lock->target_id == target->id) {
        bool bored = b->habits.restless && !b->attention.heals && b->clock >= b->arms.cycle_clock;
        return bored ? cycle_button(b->tactics.side) : 0;
    }
    if (!could_lock(b, s, target)) return 0;
    float off_deg = degrees_off(b, s, target);
    if (!hard) return off_deg <= AIMED_WITHIN_DEG ? LOCKON_BUTTON_LOCK : 0;
    if (off_deg > UNLOCK_PAST_DEG) return LOCKON_BUTTON_UNLOCK;
    vec3 towards = vec3_sub(target->position, s->self->position);
    return cycle_button(vec3_dot(vec3_right_of(b->input.aim), towards));
}

void arms_lock(brain *b, const brain_senses *s, const lockon_actor *target) {
    if (b->clock < b->arms.lock_clock) return;
    uint32_t button = lock_button(b, s, target);
    if (!button) return;
    b->input.pressed |= button;
    b->arms.lock_clock = b->clock + ticks_in(s, 0.15f + s->body.lag_s); // to see what it did
    b->arms.cycle_clock = b->clock + ticks_in(s, rng_between(&b->random, 3, 8));
}

// ---- Salvos

static brain_marks marks_in_hand(const brain *b, const brain_senses *s, uint32_t slot) {
    bool current = slot == b->input.weapon && s->self->weapon == s->slots[slot].weapon &&
                   b->clock >= b->arms.stale_until_clock;
    return current ? s->marks : (brain_marks){0};
}

static bool salvo_is_ripe(const brain *b, const brain_senses *s, const brain_weapon *weapon,
                          brain_marks marks) {
    const brain_arms *arms = &b->arms;
    bool no_more = marks.complete == marks.held && marks.held <= arms->marks_held &&
                   b->clock - arms->marked_clock > ticks_in(s, MARK_PATIENCE_S);
    return marks.complete >= weapon->max_marks || no_more ||
           b->clock - arms->drawn_clock > ticks_in(s, SALVO_PATIENCE_S) + s->profile->lock_ticks;
}

void arms_watch_marks(brain *b, const brain_senses *s, uint32_t last_slot) {
    brain_arms *arms = &b->arms;
    if (b->input.weapon != last_slot || b->input.pressed & LOCKON_BUTTON_ATTACK)
        arms->stale_until_clock = b->clock + s->interval_ticks + ticks_in(s, s->body.lag_s);
    if (s->marks.held > arms->marks_held) arms->marked_clock = b->clock;
    arms->marks_held = s->marks.held;
}

// ---- Attacks

// Whether the weapon suits the moment. A kind that needs more thought than a range is judged here.
static bool is_apt(const brain *b, const brain_senses *s, const brain_weapon *weapon,
                   const lockon_actor *target) {
    const weapon_traits *traits = weapon_kind_traits(weapon->kind);
    if (traits->rushes && !b->tactics.straight) return false;
    if (s->self->flags & LOCKON_FLAG_JAMMED && (weapon->needs_lock || weapon->max_marks))
        return false;
    vec3 eye = eye_of(s->self);
    capsule body = {target->position, target->radius, target->height};
    return weapon->range_m >=
           (traits->swings ? capsule_distance(body, eye) : vec3_distance(eye, target->position));
}

static bool is_felt(const brain_senses *s, const lockon_actor *target) {
    capsule body = {s->self->position, s->self->radius, s->self->height};
    return capsule_distance(body, target->position) <= FEEL_WITHIN_M;
}

// Of the weapons that it could use now, the one that has waited longest. Failing that, the one that
// reaches furthest, whose lock is then under way by the time that it is needed. -1 for none.
static int choose_slot(const brain *b, const brain_senses *s, const lockon_actor *target) {
    int first = b->habits.one_weapon ? first_slot(s, false) : -1;
    bool blind = s->self->lock.target_id != target->id && is_impatient(b, s);
    int due = -1, longest = -1;
    float longest_m = 0;
    lockon_tick due_turn = INT64_MAX;
    for (uint32_t slot = 0; slot < s->slot_count; slot++) {
        brain_weapon weapon = weapon_in(s, slot);
        bool attacks = serves(s, slot, &weapon, b->attention.heals) &&
                       (!b->habits.one_weapon || (int)slot == first || weapon.max_marks);
        if (!attacks && !countermeasures_call_for(b, s, &weapon, target)) continue;
        if (attacks && weapon.range_m > longest_m) {
            longest_m = weapon.range_m;
            longest = (int)slot;
        }
        if (!s->slots[slot].ready || !is_apt(b, s, &weapon, target)) continue;
        if (marks_in_hand(b, s, slot).held) return (int)slot; // or it would lose them
        // While no lock will come, those that need none go first.
        lockon_tick turn = b->arms.used_clock[slot] + (blind && weapon.needs_lock ? b->clock : 0);
        if (turn >= due_turn) continue;
        due_turn = turn;
        due = (int)slot;
    }
    return due >= 0 ? due : longest;
}

static void end_turn(brain *b, uint32_t slot) {
    b->arms.used_clock[slot] = b->clock + 1; // 0 is for never
    b->arms.drawn_clock = b->clock;
}

// Its profile may keep a weapon from ever locking, and that must not silence the others.
static void time_turn(brain *b, const brain_senses *s, uint32_t slot, bool usable) {
    if (!usable) b->arms.drawn_clock = b->clock;
    lockon_tick patience_ticks = ticks_in(s, WEAPON_PATIENCE_S) + s->profile->lock_ticks +
                                 b->habits.reaction_ticks + b->habits.attack_pause_ticks;
    if (b->clock - b->arms.drawn_clock <= patience_ticks) return;
    end_turn(b, slot);
    if (b->attention.heals) b->arms.heal_clock = b->clock + ticks_in(s, HEAL_PATIENCE_S);
}

static void press_attack(brain *b, const brain_senses *s, const lockon_actor *target) {
    // The line may have closed since the plan.
    if (attention_screens(s, eye_of(s->self), target) & MAP_SOLID) return;
    b->input.pressed |= LOCKON_BUTTON_ATTACK;
    end_turn(b, b->input.weapon);
    b->arms.attack_clock = b->clock + b->habits.attack_pause_ticks +
                           rng_below(&b->random, (uint32_t)b->habits.pause_spread_ticks + 1);
}

static bool must_hold_fire(const brain *b) {
    return b->habits.holds_fire || b->legs.crosses || b->clock < b->guard.until_clock ||
           b->clock < b->countermeasures.hidden_until_clock;
}

void arms_attack(brain *b, const brain_senses *s, const lockon_actor *target) {
    brain_arms *arms = &b->arms;
    const lockon_lock *lock = &s->self->lock;
    bool has_line = target && attention_has_line_of_fire(b);
    if (!has_line || lock->target_id == target->id) arms->lockless_clock = b->clock;
    if (is_attacking(s->self)) {
        put_off(&arms->attack_clock, b->clock + b->habits.attack_pause_ticks);
        arms->drawn_clock = b->clock;
        return;
    }
    int chosen = target ? choose_slot(b, s, target) : -1;
    if (chosen < 0) return;
    uint32_t slot = (uint32_t)chosen;
    brain_weapon weapon = weapon_in(s, slot);
    brain_marks marks = marks_in_hand(b, s, slot);
    if (weapon.max_marks && slot != b->input.weapon) arms->drawn_clock = b->clock;
    b->input.weapon = slot;
    if (s->profile->soft == SOFT_WHILE_ATTACKING && !s->profile->hard_lock)
        b->input.held |= LOCKON_BUTTON_ATTACK;

    bool usable = has_line && s->slots[slot].ready && is_apt(b, s, &weapon, target);
    time_turn(b, s, slot, usable);
    bool locked = weapon.max_marks
                      ? marks.complete > 0
                      : lock->target_id == target->id && lock->phase == LOCKON_PHASE_LOCKED;
    bool unlocked = !locked && !weapon.needs_lock && !weapon.max_marks &&
                    (is_felt(s, target) || (!b->attention.screens && is_impatient(b, s)));
    if (!locked && !unlocked) put_off(&arms->attack_clock, b->clock + b->habits.reaction_ticks);
    if (!(locked || unlocked) || !usable || b->clock < arms->attack_clock) return;
    // Until it sees the weapon in hand, its lock is that of the last one's profile.
    if (s->self->weapon != s->slots[slot].weapon) return;
    if (must_hold_fire(b) || (weapon.max_marks && !salvo_is_ripe(b, s, &weapon, marks))) return;
    if (locked || degrees_off(b, s, target) <= AIMED_WITHIN_DEG) press_attack(b, s, target);
}
