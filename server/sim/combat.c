// The life cycle of the combat state: creation, copies, the hash, reloads and new lives.
#include "ai/npcs.h"
#include "base/error.h"
#include "projectiles/collision.h"
#include "projectiles/homing.h"
#include "projectiles/splash.h"
#include "weapons/attack.h"
#include "weapons/damage.h"

bool combat_create(world *w, uint32_t projectile_capacity, lockon_id last_projectile_id) {
    // An attack is held by an actor, a place in the pool or a hit, and only actors open new ones:
    // at most one each in a tick, beside the one that they end in it.
    uint32_t slots = w->slot_capacity;
    combat *c = &w->combat;
    *c = (combat){
        .ledger = ledger_create(projectile_capacity + 2 * slots),
        .projectiles = projectiles_create(projectile_capacity),
        .collision = collision_create(slots),
        .clashes = clashes_create(projectile_capacity),
        .bursts = bursts_create(projectile_capacity),
        .hits = hit_queue_create(hits_a_tick(slots, projectile_capacity)),
        .npcs = npcs_create(&w->settings),
    };
    if (c->projectiles) c->projectiles->last_id = last_projectile_id;
    return c->ledger && c->projectiles && c->collision && c->clashes && c->bursts && c->hits &&
           c->npcs;
}

void combat_destroy(world *w) {
    combat *c = &w->combat;
    ledger_destroy(c->ledger);
    projectiles_destroy(c->projectiles);
    collision_destroy(c->collision);
    clashes_destroy(c->clashes);
    bursts_destroy(c->bursts);
    hit_queue_destroy(c->hits);
    npcs_destroy(c->npcs);
}

void combat_copy(world *to, const world *from) {
    ledger_copy(to->combat.ledger, from->combat.ledger);
    projectiles_copy(to->combat.projectiles, from->combat.projectiles);
    bursts_copy(to->combat.bursts, from->combat.bursts);
    npcs_copy(to->combat.npcs, from->combat.npcs);
}

static uint64_t fighter_hash(uint64_t hash, const world *w, const actor *a) {
    const fighter *f = &a->fighter;
    hash = hash_u64(hash, f->phase);
    if (f->phase != ATTACK_NONE) {
        hash = attack_hash(hash, actor_attack(w, a));
        hash = hash_u64(hash, f->phase_clock);
    }
    for (uint32_t number = f->volleys; number; number = ledger_entry(w, number)->next_volley)
        hash = attack_hash(hash, ledger_entry(w, number));
    if (f->carried) {
        hash = seeker_hash(hash, &f->rush.seeker);
        hash = hash_float(hash_vec3(hash, f->rush.heading), f->rush.travelled_m);
    }
    hash = hash_u64(hash, f->free_clock);
    hash = hash_u64(hash_u64(hash, f->counter_from_clock), f->counter_until_clock);
    hash = hash_float(hash, f->counter_scale);
    hash = hash_u64(hash_u64(hash, f->parry_until_clock), f->parry_ready_clock);
    hash = hash_u64(hash_u64(hash, f->hazard_clock), f->blocking);
    hash = hash_u64(hash_float(hash, f->meter), f->last_hitter_id);
    hash = hash_u64(hash_u64(hash, f->assailant.actor_id), f->assailant.player_id);
    hash = hash_u64(hash, f->assailant.clock);
    if (f->carried_damage != 0) hash = hash_float(hash, f->carried_damage);
    for (uint32_t slot = 0; slot < a->loadout_count; slot++) {
        const weapon_state *state = &f->weapons[slot];
        hash = hash_u64(hash_u64(hash, state->ready_clock), state->loaded_clock);
        hash = hash_u64(hash_u64(hash, state->magazine_spent), state->reserve_spent);
    }
    return hash;
}

uint64_t combat_hash(uint64_t hash, const world *w) {
    for (uint32_t slot = 0; slot < w->slot_count; slot++)
        if (w->actors[slot].pub.id) hash = fighter_hash(hash, w, &w->actors[slot]);
    return npcs_hash(bursts_hash(projectiles_hash(hash, w), w), w->combat.npcs);
}

bool combat_retune(world *w, const settings *next, lockon_error *error) {
    if (!npcs_same_roster(&w->settings, next))
        return error_fail(error, "the names, counts, classes and teams of enemies cannot change "
                                 "during a match");
    if (!ledger_retire(w, next))
        return error_fail(error,
                          "attacks under way already use %d earlier versions of weapons; try "
                          "again once they have landed",
                          MAX_RETIRED_WEAPONS);
    return true;
}

void combat_clear(world *w) {
    for (uint32_t slot = 0; slot < w->slot_count; slot++) fighter_retire(w, &w->actors[slot]);
    bursts_clear(w);
    projectiles_clear(w);
    npcs_restart(w->combat.npcs);
}

void fighter_spawn(world *w, actor *a) {
    a->fighter = (fighter){.meter = actor_class(w, a)->defence.start_meter};
}

void fighter_retire(world *w, actor *a) {
    attack_cancel(w, a);
    volleys_cancel(w, a);
    guard_drop(w, a);
}

lockon_action fighter_action(const world *w, const actor *a) {
    if (!a->alive) return LOCKON_ACTION_DEAD;
    if (a->fighter.blocking) return LOCKON_ACTION_BLOCK;
    if (movement_is_stunned(&a->movement)) return LOCKON_ACTION_STUNNED;
    if (movement_is_dodging(&a->movement)) return LOCKON_ACTION_DODGE;
    switch (a->fighter.phase) {
    case ATTACK_STARTUP: return LOCKON_ACTION_STARTUP;
    case ATTACK_ACTIVE: return LOCKON_ACTION_ACTIVE;
    case ATTACK_RECOVERY: return LOCKON_ACTION_RECOVERY;
    default:
        if (a->fighter.volleys) return LOCKON_ACTION_ACTIVE;
        return w->clock < a->fighter.parry_until_clock ? LOCKON_ACTION_PARRY : LOCKON_ACTION_IDLE;
    }
}
