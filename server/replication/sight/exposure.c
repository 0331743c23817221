#include "exposure.h"

#include "combat/launch.h"

static capsule body_of(const lockon_actor *a) {
    return (capsule){a->position, a->radius, a->height};
}

static bool could_be_shot(const sight_test *test, const settings *rules, const lockon_actor *target,
                          const vantage *attacker) {
    if (silhouette_shows(test, attacker->eye, body_of(target))) return true;
    if (attacker->actor->weapon >= rules->weapon_count) return false;
    // A muzzle that is only ahead of the eye has no line of fire that the eye lacks.
    const weapon_settings *weapon = &rules->weapons[attacker->actor->weapon];
    if (weapon->muzzle_m.y == 0 && weapon->muzzle_m.z == 0) return false;
    vec3 aim = vec3_unit_or(vec3_sub(target->position, attacker->eye), attacker->actor->aim);
    return silhouette_shows(test, weapon_muzzle(weapon, test->map, attacker->eye, aim),
                            body_of(target));
}

static bool could_hold(const sight_test *test, const targeting_profile *profile,
                       const lockon_actor *target, const vantage *attacker, vec3 socket) {
    if (profile->sight == SIGHT_NONE) return true;
    // What the eye could see of the body has been ruled out already.
    if (profile->viewpoint == VIEWPOINT_EYE && capsule_distance(body_of(target), socket) < 0)
        return false;
    return sight_is_clear(test, attacker->viewpoint, socket);
}

static bool could_be_locked(const sight_test *test, const settings *rules,
                            const lockon_actor *target, const vantage *attacker) {
    const targeting_profile *profile = &rules->profiles[attacker->actor->profile];
    if (profile->targets == TARGETS_ALLIES) return false;
    vec3 eye = vec3_add(target->position, (vec3){0, target->eye, 0});
    if (vec3_distance(attacker->eye, target->position) <= profile->range_max_m &&
        (could_hold(test, profile, target, attacker, target->position) ||
         could_hold(test, profile, target, attacker, eye)))
        return true;
    const class_settings *class = &rules->classes[target->class_index];
    for (uint32_t i = 0; i < class->weak_point_count; i++) {
        vec3 socket = weak_point_position(&class->weak_points[i], target->position, target->facing);
        if (vec3_distance(attacker->eye, socket) <= profile->range_max_m &&
            could_hold(test, profile, target, attacker, socket))
            return true;
    }
    return false;
}

bool exposed_to(const sight_test *test, const settings *rules, const lockon_actor *target,
                const vantage *attacker) {
    return could_be_shot(test, rules, target, attacker) ||
           could_be_locked(test, rules, target, attacker);
}
