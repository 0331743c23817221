// This tick's hits. Weapons only propose them: the damage stage judges each again before anybody's
// health changes.
#ifndef SIM_HITS_H
#define SIM_HITS_H

#include "world/ledger.h"

typedef enum hit_kind {
    HIT_TOUCH,    // by a projectile or a charging body, which has come all the way
    HIT_SPLASH,   // within the splash radius
    HIT_STRIKE,   // a ray or a swing, within reach
    HIT_DIRECTED, // the same, but steered by the lock, so only at the claimed target
    HIT_HAZARD,   // by the map, with no attack
    HIT_EFFECT,   // by an effect that the victim carries, with the attack that applied it, if any
    HIT_ORDERED,  // by the game's own rules, with no attack
} hit_kind;

typedef struct hit {
    hit_kind kind;
    uint32_t attack;
    source by; // the attacker, or who reflected its projectile
    lockon_id victim_id, projectile_id;
    uint32_t socket;
    vec3 from, to;         // the line that must be short enough, and clear
    float depth_m;         // how much shorter the way to the nearest point of the body is
    lockon_verdict fended; // `invulnerable` or `parried`, if that already decided a flight
    uint32_t effect;       // of a HIT_EFFECT
    float amount;          // of a HIT_ORDERED
} hit;

typedef struct hit_queue hit_queue;

// The most hits that one tick of such a world can have, those by hazards apart.
uint32_t hits_a_tick(uint32_t slot_capacity, uint32_t projectile_capacity);

hit_queue *hit_queue_create(uint32_t capacity); // free() destroys it

static inline hit hit_by_touch(uint32_t attack_number, source by, const actor *victim, vec3 from,
                               vec3 to) {
    return (hit){HIT_TOUCH, attack_number, by, victim->pub.id, .from = from, .to = to};
}

// Keeps a hit for the damage stage, so that two attacks in one tick both land.
void hit_add(world *w, const hit *h);

// Empties the queue, and returns what was in it, which lasts until the next hit_add. Each hit holds
// its attack, for the caller to release.
const hit *hits_take(world *w, uint32_t *count);

// Whether this tick has room for something that may hit every actor. Whatever can do so asks first,
// and otherwise waits for a later tick; so a tick's hits are bounded, and none is lost.
bool hits_have_room_for_crowd(const world *w);

// Whether the weapon meets this actor at all: harm passes through allies, healing through enemies,
// and both through their owner and the dead.
static inline bool weapon_affects(const world *w, source by, const weapon_settings *weapon,
                                  const actor *a) {
    if (!a->alive || a->pub.player_id == by.player_id) return false;
    return weapon_affects_side(weapon, by.team, a->pub.team,
                               w->settings.rules.combat.friendly_fire);
}

static inline bool weapon_is_evaded(const weapon_settings *weapon, const actor *a) {
    return weapon->damage >= 0 && actor_is_invulnerable(a);
}

static inline bool weapon_is_parried(const world *w, const weapon_settings *weapon,
                                     const actor *a) {
    return weapon->damage >= 0 && weapon->on_reflect != REFLECT_IGNORE &&
           w->clock < a->fighter.parry_until_clock;
}

#endif
