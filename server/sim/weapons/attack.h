// An attack from its acceptance to the end of its recovery, and what each kind of weapon does.
#ifndef SIM_ATTACK_H
#define SIM_ATTACK_H

#include "world/ledger.h"

// ---- attack.c

// Drops what the actor's attack has not yet launched, and its recovery. What it cost stays spent.
void attack_cancel(world *w, actor *a);

// `ok`, or the `busy` or `noAmmo` that an attack with the weapon in that slot would get now.
lockon_verdict attack_readiness(const world *w, const actor *a, uint32_t slot, measurement *why);

// ---- volley.c

// Reserves room for the shots of the attack that the actor has just begun.
void volley_open(world *w, actor *a, int32_t count);

// Gives up the shots that this attack has not yet launched.
void volley_stop(world *w, attack *at);

// Launches every shot of the actor's that is due. Calling it again in a tick does nothing.
void volleys_advance(world *w, actor *a);

// Gives up every shot that the actor has not yet launched.
void volleys_cancel(world *w, actor *a);

// ---- ammo.c

// The first slot that holds the weapon. Slots with the same weapon share its state.
uint32_t loadout_slot(const actor *a, uint32_t weapon);

// Whether the magazine and the meter allow an attack now.
bool ammo_suffices(const world *w, const actor *a, uint32_t slot, measurement *why);

// Pays for an attack, starts the cooldown, and reloads a magazine that this empties.
void ammo_spend(const world *w, actor *a, uint32_t slot);

void ammo_reload(const world *w, actor *a, uint32_t slot);

slot_status ammo_status(const world *w, const actor *a, uint32_t weapon);

// ---- guard.c

// Starts a parry, and raises or lowers the block, as this tick's input asks.
void guard_update(const world *w, actor *a);

void guard_drop(const world *w, actor *a);

// Whether the actor's block covers a hit from that direction.
bool guard_blocks(const world *w, const actor *a, vec3 towards_hit);

// ---- aiming.c

// Whether `direction` is within a full angle of `arc_deg` about `facing`, seen from above.
bool arc_contains(vec3 facing, float arc_deg, vec3 direction);

// The actor's facing, which is level; or its aim, if that is straight up or down.
vec3 swing_facing(const actor *a);

// Where the attacker saw the centre of `other`. Its view runs on through the startup, as far
// behind as it was. False, with `position` untouched, if `other` had not spawned by then.
bool attack_seen_position(const world *w, const attack *at, const actor *other, vec3 *position);

// `direction`, as the lock assists it towards the claimed target: with `rewind`, as that was seen.
vec3 attack_direction(const world *w, const actor *a, const attack *at, vec3 direction,
                      bool rewind);

// The target, if any, for something that the attack launches now, and the socket on it.
seeker attack_select_target(const world *w, const actor *a, attack *at);

// What the attack goes for on `other`, whose centre it takes to be there.
uint32_t attack_socket(const world *w, const actor *a, const attack *at, const actor *other,
                       vec3 centre);

// The unit vector along which the weapon's `launch` rule sends that seeker off from `from`.
vec3 launch_direction(const world *w, const attack *at, const seeker *s, vec3 from, vec3 aim);

// ---- launch.c

// Launches the projectile or grenade that has that place in the volley.
void launch_projectile(world *w, const actor *a, uint32_t attack_number, int32_t ordinal);

// ---- strike.c. Those that return a bool say whether they met anybody.

bool strike_ray(world *w, actor *a);

// Swings about `facing`. With `rewind`, at the bodies as the attacker saw them.
bool strike_swing(world *w, actor *a, vec3 facing, bool rewind);

// Whether a swing about `facing` would reach `other` now.
bool strike_reaches(const world *w, const actor *a, vec3 facing, const actor *other);

bool strike_by_teleport(world *w, actor *a);

// ---- rush.c

typedef enum rush_outcome { RUSH_GOES_ON, RUSH_HIT, RUSH_MISSED } rush_outcome;

void rush_begin(world *w, actor *a);

// One tick of a lunge or charge.
rush_outcome rush_advance(world *w, actor *a);

static inline attack *actor_attack(const world *w, const actor *a) {
    return ledger_entry(w, a->fighter.attack);
}

#endif
