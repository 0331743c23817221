#include "targeting/assist.h"

#include "combat/aim.h"
#include "math/trig.h"
#include "world/sockets.h"

// The share of the profile's assist that the player has left on.
static float assist_strength(const world *w, const actor *a) {
    return a->posed ? 0 : 1 - w->seats[a->slot].preferences.assist_reduction;
}

static const assist_settings *assist_of(const world *w, const actor *a) {
    return &w->settings.profiles[a->pub.profile].assist;
}

static void turn_to_target(const world *w, actor *a, float strength) {
    const lockon_lock *lock = &a->pub.lock;
    const actor *target = actor_find(w, lock->target_id);
    vec3 offset =
        vec3_sub(socket_position(w, target, lock->socket, target->pub.position), actor_eye(a));
    float max_deg = aim_turn_limit_deg(assist_of(w, a), strength, w->tick_s);
    a->pub.facing = aim_face_target(&a->pub, offset, max_deg);
    if (vec3_length_squared(a->input.input.aim) == 0) {
        a->pub.aim = vec3_turn_towards(a->pub.aim, vec3_unit_or(offset, a->pub.aim), max_deg);
    }
}

void facing_stage(world *w) {
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive || a->posed || a->fighter.carried) continue;
        float strength = assist_strength(w, a);
        if (aim_is_turned(&a->pub, &a->movement, strength)) {
            turn_to_target(w, a, strength);
        } else {
            a->pub.facing = aim_heading(a->pub.aim, a->pub.facing);
        }
    }
}

vec3 assist_attack_direction(const world *w, const actor *a, vec3 direction, vec3 target_point) {
    return aim_assist(&a->pub, assist_of(w, a), assist_strength(w, a), direction, target_point);
}
