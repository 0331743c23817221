#include "weapons/damage.h"

#include "map/barriers.h"
#include "projectiles/pool.h"
#include "targeting/aggro.h"
#include "weapons/attack.h"
#include "weapons/fighter.h"
#include "weapons/volley.h"
#include "world/effects.h"
#include "world/hits.h"
#include "world/output.h"
#include "world/sockets.h"

// What a weapon found to be just in reach must not fail here by rounding.
#define REACH_SLACK_M 1e-3f

// From here up a float's steps are coarser than a hundredth.
#define VAST_HEALTH 131072.0f

// A driven actor this far below everything in the map has fallen out of it.
static const float FALL_LIMIT_M = 50;

// ---- Death, and who gets the kill for one with no killer: a hazard, a fall, or leaving.

// Call for each hit that lands and is no healing.
static void credit_note_hit(const world *w, actor *victim, source by) {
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

// The enemy who has the actor under fire, by a recent hit or by a projectile that homes on it. Of
// several, it is the last to have hit or attacked. All zero if there is none.
static assailant credit_find(const world *w, const actor *victim) {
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

bool actor_is_under_fire(const world *w, const actor *a) {
    return a->alive && credit_find(w, a).actor_id;
}

void actor_kill(world *w, actor *victim, assailant killer, uint32_t weapon) {
    if (!victim->alive) return;
    if (!killer.actor_id) killer = credit_find(w, victim);
    fighter_retire(w, victim);
    victim->alive = false;
    victim->pub.health = 0;
    victim->pub.action = LOCKON_ACTION_DEAD;
    victim->pub.velocity = victim->movement.velocity = (vec3){0};
    event_add_death(w, victim, killer, weapon);
    effects_retire(w, victim);
}

void falls_stage(world *w) {
    if (!map_kinds(map_base(w->map))) return; // an empty map has no bottom
    float bottom_m = map_bounds(w->map).min.y - FALL_LIMIT_M;
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (a->pub.position.y < bottom_m) actor_kill(w, a, (assailant){0}, NO_WEAPON);
    }
}

// ---- Damage

static float reach_of(const hit *h, const weapon_settings *weapon) {
    if (h->kind == HIT_TOUCH) return INFINITY;
    return h->kind == HIT_SPLASH ? weapon->splash_radius_m : weapon->reach_m;
}

static lockon_verdict judge_line(const world *w, const hit *h, const weapon_settings *weapon,
                                 measurement *why) {
    vec3 line = vec3_sub(h->to, h->from);
    float distance_m = vec3_length(line), reach_m = reach_of(h, weapon);
    if (distance_m - h->depth_m > reach_m + REACH_SLACK_M) {
        *why = (measurement){MEASURE_DISTANCE, distance_m - h->depth_m, reach_m};
        return LOCKON_VERDICT_OUT_OF_REACH;
    }
    map_hit wall;
    if (map_sweep_sphere(w->map, h->from, line, 0, MAP_SOLID, &wall) && wall.fraction < 1) {
        *why = (measurement){MEASURE_WALL_DISTANCE, wall.fraction * distance_m, distance_m};
        return LOCKON_VERDICT_OCCLUDED;
    }
    return LOCKON_VERDICT_OK;
}

// Of a hit by an effect or an order. Neither is a blow, so no reach, wall or guard counts.
static float plain_damage(const world *w, const hit *h) {
    return h->kind == HIT_EFFECT ? w->settings.effects[h->effect - 1].damage : h->amount;
}

static lockon_verdict judge(const world *w, const hit *h, const attack *at, const actor *victim,
                            measurement *why) {
    if (!victim || !victim->alive) return LOCKON_VERDICT_TARGET_GONE;
    if (h->kind == HIT_HAZARD) return LOCKON_VERDICT_OK;
    if (h->kind == HIT_EFFECT || h->kind == HIT_ORDERED) {
        bool evaded = plain_damage(w, h) > 0 && actor_is_invulnerable(victim);
        return evaded ? LOCKON_VERDICT_INVULNERABLE : LOCKON_VERDICT_OK;
    }
    if (h->kind == HIT_DIRECTED &&
        (h->victim_id != at->claim.lock_target_id || actor_is_gone(victim)))
        return LOCKON_VERDICT_TARGET_GONE;
    const weapon_settings *weapon = attack_weapon(w, at);
    lockon_verdict line = judge_line(w, h, weapon, why);
    if (line != LOCKON_VERDICT_OK) return line;
    if (h->fended != LOCKON_VERDICT_OK) return h->fended;
    // A lock can hold an actor that the weapon would pass through, such as an ally.
    if (!weapon_affects(w, h->by, weapon, victim) || weapon_is_evaded(weapon, victim))
        return LOCKON_VERDICT_INVULNERABLE;
    if (h->kind != HIT_SPLASH && weapon_is_parried(w, weapon, victim))
        return LOCKON_VERDICT_PARRIED;
    return LOCKON_VERDICT_OK;
}

static void earn_meter(const world *w, actor *a, float dealt, float taken) {
    if (!a || !a->alive) return;
    const defence_settings *defence = &actor_class(w, a)->defence;
    float earned =
        dealt * defence->meter_per_damage_dealt + taken * defence->meter_per_damage_taken;
    a->fighter.meter = float_min(a->fighter.meter + earned, defence->full_meter);
}

static void stagger(world *w, actor *a, int32_t hitstun_ticks) {
    if (hitstun_ticks <= 0 || !a->alive || a->pub.flags & LOCKON_FLAG_SUPER_ARMOR) return;
    // A volley that has begun goes on; only a counter-hit stops that.
    if (a->fighter.phase == ATTACK_STARTUP || a->fighter.carried) attack_cancel(w, a);
    guard_drop(w, a);
    actor_stun(a, hitstun_ticks);
}

// What a hit that lands does to its victim, health apart. Returns its amount, and notes in `event`
// how it was taken.
static float land(world *w, const hit *h, const weapon_settings *weapon, actor *victim,
                  lockon_event *event) {
    float amount = weapon->damage;
    if (h->kind == HIT_SPLASH)
        amount *= 1 - weapon->splash_falloff *
                          float_min(vec3_distance(h->from, h->to) / weapon->splash_radius_m, 1);
    if (weapon->damage < 0) return amount;

    fighter *f = &victim->fighter;
    f->last_hitter_id = h->by.actor_id;
    credit_note_hit(w, victim, h->by);
    if (guard_blocks(w, victim, vec3_sub(h->from, h->to))) {
        event->blocked = true;
        if (weapon->blockstun_ticks) movement_stun(&victim->movement, weapon->blockstun_ticks);
        return amount * actor_class(w, victim)->defence.block_damage_scale;
    }
    if (w->clock >= f->counter_from_clock && w->clock < f->counter_until_clock) {
        amount *= f->counter_scale;
        f->counter_until_clock = 0;
        if (f->phase != ATTACK_RECOVERY) attack_cancel(w, victim);
        volleys_cancel(w, victim);
    }
    stagger(w, victim, weapon->hitstun_ticks);
    if (socket_is_intact(w, victim, h->socket)) event->weak_point = h->socket;
    return amount * socket_damage_scale(w, victim, h->socket);
}

// The same for a hit by an effect or an order. Its source may be its victim.
static float land_plain(const world *w, const hit *h, actor *victim) {
    float amount = plain_damage(w, h);
    if (amount > 0 && h->by.actor_id && h->by.player_id != victim->pub.player_id) {
        victim->fighter.last_hitter_id = h->by.actor_id;
        credit_note_hit(w, victim, h->by);
    }
    return amount;
}

// On the ground a blow from above pushes along the floor, or part of its speed would be lost.
static void knock_back(world *w, const hit *h, float speed_m_s, actor *victim) {
    if (speed_m_s == 0 || victim->posed || victim->pub.flags & LOCKON_FLAG_SUPER_ARMOR) return;
    vec3 away = vec3_unit_or(vec3_sub(victim->pub.position, h->from), (vec3){0, 1, 0});
    away = vec3_unit_or(vec3_sub(h->to, h->from), away);
    if (away.y < 0 && victim->movement.flags & MOVEMENT_GROUNDED)
        away = vec3_unit_or(vec3_horizontal(away), (vec3){0});
    actor_set(w, victim,
              &(set_command){.fields = SET_VELOCITY, .velocity = vec3_scale(away, speed_m_s)});
}

// What an `ok` hit does to a victim that outlives it.
static void apply_on_hit(world *w, const hit *h, const weapon_settings *weapon, actor *victim) {
    effect_apply(w, victim, weapon->hit_effect, h->attack, h->by);
    knock_back(w, h, weapon->knockback_m_s, victim);
}

// Nobody is its own killer, so an effect on oneself cannot take a kill from an enemy.
static assailant killer_of(const world *w, const hit *h, const actor *victim) {
    if (h->by.player_id == victim->pub.player_id) return (assailant){0};
    return (assailant){h->by.actor_id, h->by.player_id, w->clock};
}

// A small hit would vanish in the rounding of vast health, so what rounding leaves over is carried
// to the next.
static void wound(actor *victim, float amount) {
    float before = victim->pub.health, *carried = &victim->fighter.carried_damage;
    float owed = before >= VAST_HEALTH ? amount + *carried : amount, after = before - owed;
    victim->pub.health = float_clamp(after, 0, float_max(victim->pub.full_health, before));
    *carried = after >= VAST_HEALTH && victim->pub.health == after ? owed - (before - after) : 0;
}

static bool reaches_body(lockon_verdict verdict) {
    return verdict == LOCKON_VERDICT_OK || verdict == LOCKON_VERDICT_INVULNERABLE ||
           verdict == LOCKON_VERDICT_PARRIED;
}

// The only place where a hit changes health.
static void damage_apply(world *w, const hit *h) {
    static const attack unarmed = {.weapon = NO_WEAPON};
    bool by_weapon = h->kind != HIT_HAZARD && h->kind != HIT_EFFECT && h->kind != HIT_ORDERED;
    if ((by_weapon || h->attack) && !ledger_is_open(w, h->attack)) return;
    const attack *at = h->attack ? ledger_entry(w, h->attack) : &unarmed;
    actor *victim = actor_find(w, h->victim_id), *attacker = actor_find(w, h->by.actor_id);

    lockon_event *event = attack_event(w, LOCKON_EVENT_DAMAGE, at, h->by);
    event->other_id = h->victim_id;
    event->projectile_id = h->projectile_id;
    event->lock.target_id = at->claim.lock_target_id;
    event->lock.switch_seq = at->claim.switch_seq;
    event->mark_seq = at->claim.mark_seq;
    measurement why = {0};
    event->effect = h->effect;
    event->verdict = judge(w, h, at, victim, &why);
    if (reaches_body(event->verdict)) event->position = by_weapon ? h->to : victim->pub.position;
    if (event->verdict != LOCKON_VERDICT_OK) {
        event_explain(w, attacker, why);
        bool blow = by_weapon && !h->projectile_id &&
                    !weapon_kind_traits(attack_weapon(w, at)->kind)->casts_ray;
        if (event->verdict == LOCKON_VERDICT_PARRIED && blow && attacker)
            stagger(w, attacker, actor_class(w, victim)->defence.parry_stun_ticks);
        return;
    }

    float amount = by_weapon               ? land(w, h, attack_weapon(w, at), victim, event)
                   : h->kind != HIT_HAZARD ? land_plain(w, h, victim)
                                           : w->settings.rules.combat.hazard_damage;
    amount = effects_soften(w, victim, amount, &event->absorbed);
    socket_wear(w, victim, event->weak_point, amount);
    event->amount = amount;
    wound(victim, amount);
    aggro_note(w, victim, h->by.actor_id, amount + event->absorbed);
    if (amount > 0 && h->by.actor_id && attacker != victim) {
        earn_meter(w, attacker, amount, 0);
        earn_meter(w, victim, 0, amount);
    }
    if (victim->pub.health <= 0) {
        actor_kill(w, victim, killer_of(w, h, victim), at->weapon);
        return;
    }
    if (amount > 0) effects_end_on(w, victim, LOCKON_ENDS_ON_DAMAGE);
    if (by_weapon) apply_on_hit(w, h, attack_weapon(w, at), victim);
}

static void apply_effects(world *w) {
    for (const actor *a = w->actors; w->effects && a < w->actors + w->slot_count; a++) {
        hit due[MAX_CARRIED_EFFECTS];
        uint32_t count = a->pub.effects ? effects_take_hits(w, a, due) : 0;
        for (const hit *h = due; h < due + count; h++) {
            if (a->pub.effects & effect_bit(h->effect)) damage_apply(w, h); // or the last ended it
            if (h->attack) ledger_release(w, h->attack);
        }
    }
}

void damage_by_order(world *w, lockon_id victim_id, float amount, source by) {
    const actor *victim = actor_find(w, victim_id);
    if (victim && victim->alive)
        damage_apply(w, &(hit){HIT_ORDERED, .by = by, .victim_id = victim_id, .amount = amount});
}

static void apply_hazards(world *w) {
    const combat_rules *rules = &w->settings.rules.combat;
    if (rules->hazard_damage <= 0 || !(map_kinds(w->map) & MAP_HAZARD)) return;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        actor *a = &w->actors[slot];
        if (!a->alive || actor_is_invulnerable(a) || w->clock < a->fighter.hazard_clock) continue;
        if (!map_overlaps(w->map, actor_body(a), MAP_HAZARD)) continue;
        a->fighter.hazard_clock = w->clock + rules->hazard_interval_ticks;
        damage_apply(w, &(hit){.kind = HIT_HAZARD, .victim_id = a->pub.id});
    }
}

void damage_stage(world *w) {
    uint32_t count;
    const hit *hits = hits_take(w, &count);
    for (const hit *h = hits; h < hits + count; h++) {
        damage_apply(w, h);
        ledger_release(w, h->attack);
    }
    apply_effects(w);
    apply_hazards(w);
}
