// The other actors as the server will find them when it runs an own attack: those of the newest
// snapshot, carried on along their velocities.
#ifndef SDK_OTHERS_H
#define SDK_OTHERS_H

#include "combat/aim.h"
#include "parts/newest.h"

typedef struct others {
    const newest *snapshot;

    bool current; // whether the list is of the newest snapshot; it is made when first needed
    lockon_actor *actors;
    size_t count, capacity;
} others;

void others_free(others *all);

// The living ones, as of the newest snapshot. Without memory some are left out.
const lockon_actor *others_list(others *all, size_t *count);

// One of the list as that tick will leave it.
lockon_actor others_at(const others *all, const lockon_actor *other, lockon_tick tick);

// NULL if it is gone or hidden.
const lockon_actor *others_find(others *all, lockon_id id);

// Whether the own player's weapon does anything to it.
bool others_is_affected(const others *all, const weapon_settings *weapon,
                        const lockon_actor *other);

// Whom an attack goes for, and where on the body.
typedef struct aimed {
    lockon_id target_id;
    uint32_t socket;
} aimed;

// That target in that tick. `room` holds the actor for as long as the result is used.
quarry others_quarry(others *all, aimed at, lockon_tick tick, lockon_actor *room);

// The same for an attack that began in `began_tick`, whose weapon may have frozen the point since.
quarry others_tracked(others *all, aimed at, const weapon_settings *weapon, lockon_tick began_tick,
                      lockon_tick tick, lockon_actor *room);

// What the server should take an attack from `eye` to go for on that target, if no lock holds a
// weak point of it.
aimed others_aim_at(others *all, const map *m, vec3 eye, lockon_id target_id);

// A guess at the target that the weapon's `select` rule gives `self`. Only the server has all that
// decides it.
aimed others_select(others *all, const map *m, const lockon_actor *self,
                    const weapon_settings *weapon, aimed claimed);

// Undoes the rounding of the actor's body, where that is its class's.
void others_mend_body(const arena_summary *summary, lockon_actor *a);

#endif
