// The attacks that move their owner. In a lunge or a charge, which are rushes, its own body is the
// flight; a teleport puts it beside its target. The server and a client each keep the other bodies
// in their own way, so they answer for those through a scene.
#ifndef COMMON_COMBAT_DASH_H
#define COMMON_COMBAT_DASH_H

#include "combat/seeker.h"

// A lunge or charge under way.
typedef struct rush {
    seeker seeker;
    vec3 heading;
    float travelled_m;
} rush;

// To and from what its owner's client is told. The second is safe on any status, and false unless
// that is of a rush on its way.
void rush_describe(const rush *r, attack_status *status);
bool rush_resume(rush *r, const weapon_settings *weapon, const attack_status *status);

// The direction that a lock assists.
static inline vec3 rush_unassisted(const weapon_settings *weapon, const lockon_actor *a) {
    return weapon_kind_traits(weapon->kind)->slides ? a->facing : a->aim;
}

// The heading on which it sets off. `aim` is as assisted.
vec3 rush_heading(const weapon_settings *weapon, const lockon_actor *a, vec3 aim, quarry target,
                  float tick_s);

// Whether `a` would meet `other`, which began this tick at `other_from`, before `*earliest` of the
// motion. That is then set to when it does.
bool rush_meets(const weapon_settings *weapon, const map *m, const lockon_actor *a, vec3 motion,
                const lockon_actor *other, vec3 other_from, float *earliest);

typedef struct rush_scene {
    void *context;
    const lockon_actor *actor; // which `carry` moves
    bool (*target_is_in_reach)(void *context);
    bool (*meet_body)(void *context, vec3 *motion); // the first, at which it cuts the motion short
    bool (*carry)(void *context, vec3 motion);      // false if a wall was in the way
} rush_scene;

typedef struct rush_stride {
    vec3 motion; // as it was tried
    bool ended;
    bool stopped; // by a wall
} rush_stride;

// Takes a rush that has been steered through one tick, of at most `step_m`.
rush_stride rush_step(rush *r, const weapon_settings *weapon, float step_m,
                      const rush_scene *scene);

// So that clients, and missiles that lead it, see the body move.
void rush_show_motion(const rush *r, vec3 velocity, lockon_actor *a, movement_state *body);

// How far a blow from `from` must reach to strike a body at the point `to`.
static inline float blow_gap_m(capsule body, vec3 from, vec3 to) {
    // A weak point may stand out from the body.
    return float_clamp(capsule_distance(body, from), 0, vec3_distance(from, to));
}

typedef struct teleport_scene {
    void *context;
    const map *map;
    bool (*is_taken)(void *context, capsule body); // by anybody but the one who teleports
    bool target_stands;                            // so the spot needs footing too
} teleport_scene;

// Where a teleport puts `a`. False if the target is too far, or has no room beside it.
bool teleport_find_spot(const weapon_settings *weapon, const lockon_actor *a,
                        const lockon_actor *target, const teleport_scene *scene, vec3 *spot);

#endif
