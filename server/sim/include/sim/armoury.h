// What hosts can read of a world's weapons, beyond sim/world.h.
#ifndef SIM_ARMOURY_H
#define SIM_ARMOURY_H

#include "rules/combat.h"
#include "sim/world.h"

// Ammunition, cooldowns and meter of a living actor. False, and all zero, for any other id.
bool world_combat_status(const world *w, lockon_id actor_id, combat_status *status);

// The attack that a living actor has under way. All zero without one, and for any other id.
attack_status world_attack_status(const world *w, lockon_id actor_id);

// The marks that an actor holds, in the order of marking. Returns how many: 0 for an unknown id.
size_t world_marks(const world *w, lockon_id actor_id, lockon_mark out[MAX_MARKS]);

// The point that a projectile steers at, once `tracking: snapshot` has frozen one.
bool world_projectile_frozen_point(const world *w, size_t index, lockon_vec3 *point);

#endif
