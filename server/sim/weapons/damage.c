#include "weapons/damage.h"

#include <assert.h>
#include <stdlib.h>

#include "weapons/attack.h"
#include "weapons/credit.h"

// What a weapon found to be just in reach must not fail here by rounding.
#define REACH_SLACK_M 1e-3f

// Past this many hits in a tick, whatever could hit a crowd waits for the next.
enum { CROWD_HITS_A_TICK = 8192 };

// From here up a float's steps are coarser than a hundredth.
#define VAST_HEALTH 131072.0f

struct hit_queue {
    uint32_t count, capacity;
    hit hits[];
};

uint32_t hits_a_tick(uint32_t slot_capacity, uint32_t projectile_capacity) {
    // An actor can end one attack in a tick and land another. A projectile can pass through a
    // crowd and burst on it.
    uint32_t sources = 2 * slot_capacity + projectile_capacity;
    uint32_t most = 2 * sources * slot_capacity, allowed = CROWD_HITS_A_TICK + slot_capacity;
    return (most < allowed ? most : allowed) + sources;
}

hit_queue *hit_queue_create(uint32_t capacity) {
    hit_queue *queue = malloc(sizeof *queue + capacity * sizeof(hit));
    if (queue) *queue = (hit_queue){.capacity = capacity};
    return queue;
}

void hit_queue_destroy(hit_queue *queue) {
    free(queue);
}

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

static lockon_verdict judge(const world *w, const hit *h, const attack *at, const actor *victim,
                            measurement *why) {
    if (!victim || !victim->alive) return LOCKON_VERDICT_TARGET_GONE;
    if (h->kind == HIT_DIRECTED &&
        (h->victim_id != at->claim.lock_target_id || actor_is_gone(victim)))
        return LOCKON_VERDICT_TARGET_GONE;
    const weapon_settings *weapon = attack_weapon(w, at);
    lockon_verdict line = judge_line(w, h, weapon, why);
    if (line != LOCKON_VERDICT_OK) return line;
    if (h->fended != LOCKON_VERDICT_OK) return h->fended;
    // A lock can hold an actor that the weapon would pass through, such as an ally.
    if (!damage_affects(w, h->by, weapon, victim) || damage_is_evaded(weapon, victim))
        return LOCKON_VERDICT_INVULNERABLE;
    if (h->kind != HIT_SPLASH && damage_is_parried(w, weapon, victim))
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

// What a hit that lands does to its victim, health apart. Returns its amount.
static float land(world *w, const hit *h, const weapon_settings *weapon, actor *victim) {
    float amount = weapon->damage;
    if (h->kind == HIT_SPLASH)
        amount *= 1 - weapon->splash_falloff *
                          float_min(vec3_distance(h->from, h->to) / weapon->splash_radius_m, 1);
    if (weapon->damage < 0) return amount;

    fighter *f = &victim->fighter;
    f->last_hitter_id = h->by.actor_id;
    credit_note_hit(w, victim, h->by);
    if (guard_blocks(w, victim, vec3_sub(h->from, h->to))) {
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
    return socket_strike(w, victim, h->socket, amount);
}

// A small hit would vanish in the rounding of vast health, so what rounding leaves over is carried
// to the next.
static void wound(actor *victim, float amount) {
    float before = victim->pub.health, *carried = &victim->fighter.carried_damage;
    float owed = before >= VAST_HEALTH ? amount + *carried : amount, after = before - owed;
    victim->pub.health = float_clamp(after, 0, float_max(victim->pub.full_health, before));
    *carried = after >= VAST_HEALTH && victim->pub.health == after ? owed - (before - after) : 0;
}

// The only place where a hit changes health.
static void damage_apply(world *w, const hit *h) {
    const attack hazard = {.weapon = NO_WEAPON};
    if (h->kind != HIT_HAZARD && !ledger_is_open(w, h->attack)) return;
    const attack *at = h->kind == HIT_HAZARD ? &hazard : ledger_entry(w, h->attack);
    actor *victim = actor_find(w, h->victim_id), *attacker = actor_find(w, h->by.actor_id);

    lockon_event *event = attack_event(w, LOCKON_EVENT_DAMAGE, at, h->by);
    event->other_id = h->victim_id;
    event->projectile_id = h->projectile_id;
    event->lock.target_id = at->claim.lock_target_id;
    event->lock.switch_seq = at->claim.switch_seq;
    measurement why = {0};
    event->verdict = at == &hazard ? LOCKON_VERDICT_OK : judge(w, h, at, victim, &why);
    if (event->verdict != LOCKON_VERDICT_OK) {
        event_explain(w, attacker, why);
        bool blow = !h->projectile_id && attack_weapon(w, at)->kind != WEAPON_HITSCAN;
        if (event->verdict == LOCKON_VERDICT_PARRIED && blow && attacker)
            stagger(w, attacker, actor_class(w, victim)->defence.parry_stun_ticks);
        return;
    }

    float amount = at == &hazard ? w->settings.rules.combat.hazard_damage
                                 : land(w, h, attack_weapon(w, at), victim);
    event->amount = amount;
    wound(victim, amount);
    if (at != &hazard) aggro_note(w, victim, h->by.actor_id, amount);
    if (amount > 0 && at != &hazard) {
        earn_meter(w, attacker, amount, 0);
        earn_meter(w, victim, 0, amount);
    }
    if (victim->pub.health <= 0) actor_kill(w, victim, h->by.actor_id, h->by.player_id, at->weapon);
}

void damage_queue(world *w, const hit *h) {
    hit_queue *queue = w->combat.hits;
    assert(queue->count < queue->capacity);
    ledger_hold(w, h->attack);
    queue->hits[queue->count++] = *h;
}

bool damage_has_room_for_crowd(const world *w) {
    return w->combat.hits->count < CROWD_HITS_A_TICK;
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
    hit_queue *queue = w->combat.hits;
    for (uint32_t i = 0; i < queue->count; i++) {
        damage_apply(w, &queue->hits[i]);
        ledger_release(w, queue->hits[i].attack);
    }
    queue->count = 0;
    apply_hazards(w);
}
