// Where an actor looks and faces, what it goes for, and how a lock helps it.
#ifndef COMMON_COMBAT_AIM_H
#define COMMON_COMBAT_AIM_H

#include "combat/weapon.h"
#include "movement/movement.h"
#include "rules/profile.h"

// An attack goes for this socket when nothing else of its target shows. No lock holds it.
enum { SOCKET_EYE = UINT8_MAX };

// An attack's target as one tick finds it.
typedef struct quarry {
    const lockon_actor *actor; // NULL for none, or one that is gone
    vec3 point;                // the socket on it
    bool frozen;               // `point` is instead where a snapshot fixed that
} quarry;

static inline vec3 aim_eye(const lockon_actor *a) {
    return (vec3){a->position.x, a->position.y + a->eye, a->position.z};
}

// Where a socket is, on a body with these weak points that is centred at `centre`. 0, or one that
// it does not have, is the centre.
static inline vec3 socket_point(const lockon_actor *a, const weak_point *points, uint32_t count,
                                uint32_t socket, vec3 centre) {
    if (socket == SOCKET_EYE) return (vec3){centre.x, centre.y + a->eye, centre.z};
    return socket - 1 < count ? weak_point_position(&points[socket - 1], centre, a->facing)
                              : centre;
}

// Gives the actor an aim of any length. False for zero, which leaves the last.
static inline bool aim_take(lockon_actor *a, vec3 aim) {
    // Dividing by the largest part first keeps any finite length from overflowing or vanishing.
    float largest = float_max(fabsf(aim.x), float_max(fabsf(aim.y), fabsf(aim.z)));
    if (largest == 0) return false;
    a->aim = vec3_unit_or((vec3){aim.x / largest, aim.y / largest, aim.z / largest}, a->aim);
    return true;
}

static inline vec3 aim_heading(vec3 direction, vec3 fallback) {
    return vec3_unit_or(vec3_horizontal(direction), fallback);
}

static inline bool aim_is_vertical(vec3 direction) {
    return vec3_length_squared(vec3_horizontal(direction)) <= 1e-6f;
}

// Whether `direction` is within a full angle of `arc_deg` about `facing`, seen from above.
bool arc_contains(vec3 facing, float arc_deg, vec3 direction);

// Whether a weapon that selects its own target would take `other` over `best`, which may be NULL.
bool aim_prefers(select_rule rule, vec3 eye, const lockon_actor *other, const lockon_actor *best);

// ---- Assist. `strength` is the share of it that the player has left on.

// Whether the actor faces its lock's target, rather than along its aim.
static inline bool aim_is_turned(const lockon_actor *a, const movement_state *body,
                                 float strength) {
    return a->lock.mode == LOCKON_MODE_HARD && strength > 0 && !movement_is_dodging(body);
}

static inline float aim_turn_limit_deg(const assist_settings *assist, float strength,
                                       float tick_s) {
    return float_min(assist->turn_rate_deg_s * tick_s, 180) * strength;
}

// The facing after a tick of turning to a target that is `offset` from the eye.
vec3 aim_face_target(const lockon_actor *a, vec3 offset, float max_deg);

// Where an attack goes that would go along `direction` unassisted: a hard lock turns it to the
// target's point within the yaw limit, and a soft lock biases it.
vec3 aim_assist(const lockon_actor *a, const assist_settings *assist, float strength,
                vec3 direction, vec3 target_point);

#endif
