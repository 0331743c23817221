#include "movement/solids.h"

// Kept between two bodies. More than rounding to the grid of movement can take away.
#define SKIN_M 0.002f

enum { POSITION_STEPS_PER_M = 128, SIZE_STEPS_PER_M = 1000, MAX_CONTACTS = 3 };

static float on_grid(float metres, float steps_per_m) {
    float steps = float_clamp(metres, -1e6f, 1e6f) * steps_per_m;
    return (float)(int32_t)(steps + (steps < 0 ? -0.5f : 0.5f)) / steps_per_m;
}

capsule solid_body(vec3 centre, float radius, float height) {
    return (capsule){{on_grid(centre.x, POSITION_STEPS_PER_M),
                      on_grid(centre.y, POSITION_STEPS_PER_M),
                      on_grid(centre.z, POSITION_STEPS_PER_M)},
                     on_grid(radius, SIZE_STEPS_PER_M),
                     on_grid(height, SIZE_STEPS_PER_M)};
}

static bool is_beside(const solid_list *solids, const capsule *solid, capsule body) {
    return solid != solids->own &&
           fabsf(body.centre.y - solid->centre.y) < (body.height + solid->height) / 2;
}

static vec3 away_from(const capsule *solid, vec3 point) {
    return vec3_horizontal(vec3_sub(point, solid->centre));
}

// The solid that a level motion meets first, or NULL. One that it leaves is not met.
static const capsule *first_met(const solid_list *solids, capsule body, vec3 motion,
                                float *fraction) {
    const capsule *first = NULL;
    *fraction = 1;
    for (const capsule *solid = solids->bodies; solid < solids->bodies + solids->count; solid++) {
        vec3 away = away_from(solid, body.centre);
        float at;
        if (vec3_dot(away, motion) < -1e-6f && is_beside(solids, solid, body) &&
            sweep_sphere_sphere(away, motion, body.radius, (vec3){0}, solid->radius, &at) &&
            at < *fraction) {
            *fraction = at;
            first = solid;
        }
    }
    return first;
}

static vec3 clip(vec3 v, vec3 normal) {
    return vec3_add_scaled(v, normal, -float_min(vec3_dot(v, normal), 0));
}

vec3 solids_deflect(const solid_list *solids, capsule body, vec3 motion, vec3 *velocity) {
    vec3 done = {0, motion.y, 0}, rest = vec3_horizontal(motion);
    for (int contact = 0; contact < MAX_CONTACTS; contact++) {
        float fraction;
        const capsule *solid = first_met(solids, body, rest, &fraction);
        if (!solid) return vec3_add(done, rest);
        vec3 step = vec3_scale(rest, fraction);
        vec3 normal = vec3_unit_or(away_from(solid, vec3_add(body.centre, step)), (vec3){0});
        step = vec3_add_scaled(step, normal, SKIN_M);
        body.centre = vec3_add(body.centre, step);
        done = vec3_add(done, step);
        rest = clip(vec3_scale(rest, 1 - fraction), normal);
        *velocity = clip(*velocity, normal);
    }
    return done;
}

bool solids_forbid(const solid_list *solids, capsule body, vec3 to) {
    for (const capsule *solid = solids->bodies; solid < solids->bodies + solids->count; solid++) {
        float reach_m = body.radius + solid->radius;
        float squared_m2 = vec3_length_squared(away_from(solid, to));
        if (squared_m2 < reach_m * reach_m && is_beside(solids, solid, body) &&
            squared_m2 < vec3_length_squared(away_from(solid, body.centre)))
            return true;
    }
    return false;
}
