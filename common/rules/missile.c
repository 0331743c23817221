#include "rules/missile.h"

#include <stdlib.h>

#include "math/shapes.h"
#include "math/trig.h"

lockon_missile missile_towards(const lockon_projectile *p, const lockon_actor *target) {
    vec3 offset = vec3_sub(p->position, target->position);
    vec3 heading = vec3_unit_or(vec3_horizontal(target->aim), target->facing);
    vec3 right = {-heading.z, 0, heading.x};
    capsule body = {target->position, target->radius, target->height};
    float gap_m = float_max(capsule_distance(body, p->position), 0);
    // It is taken to turn straight for its target, so the warning errs on the early side.
    float closing_m_s =
        vec3_length(p->velocity) + vec3_dot(target->velocity, vec3_unit_or(offset, heading));
    return (lockon_missile){
        .located = true,
        .projectile_id = p->id,
        .bearing_deg = trig_atan2(vec3_dot(offset, right), vec3_dot(offset, heading)),
        .elevation_deg = vec3_pitch(offset),
        .impact_s = closing_m_s > 0 ? gap_m / closing_m_s : INFINITY,
    };
}

static int compare_impacts(const void *one, const void *other) {
    const lockon_missile *a = one, *b = other;
    if (a->impact_s != b->impact_s) return a->impact_s < b->impact_s ? -1 : 1;
    return (a->projectile_id > b->projectile_id) - (a->projectile_id < b->projectile_id);
}

void missiles_sort(lockon_missile *missiles, size_t count) {
    if (count > 1) qsort(missiles, count, sizeof *missiles, compare_impacts);
}
