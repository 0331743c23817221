#include "combat/dash.h"

#include <string.h>

#include "combat/launch.h"
#include "math/trig.h"

#define TELEPORT_GAP_M 0.1f
#define TELEPORT_RISE_M 0.5f // tried where the ground beside the target is higher
#define SAFE_DROP_M 3.0f     // a drop that is no longer than this counts as footing

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void rush_describe(const rush *r, attack_status *status) {
    status->target_id = r->seeker.target_id;
    status->socket = r->seeker.socket;
    status->steered_ticks = r->seeker.steered_ticks;
    status->heading_x = bits_of(r->heading.x);
    status->heading_y = bits_of(r->heading.y);
    status->heading_z = bits_of(r->heading.z);
    status->travelled_m = bits_of(r->travelled_m);
}

bool rush_resume(rush *r, const weapon_settings *weapon, const attack_status *status) {
    vec3 heading = {float_of(status->heading_x), float_of(status->heading_y),
                    float_of(status->heading_z)};
    float travelled_m = float_of(status->travelled_m);
    int64_t age_ticks = (int64_t)status->age_ticks - weapon->startup_ticks + 1;
    bool sound = fabsf(vec3_length(heading) - 1) < 0.01f && travelled_m >= 0 &&
                 travelled_m <= weapon->max_range_m && age_ticks > 0 &&
                 age_ticks <= weapon->lifetime_ticks && status->steered_ticks >= 0 &&
                 status->steered_ticks <= age_ticks;
    if (!sound) return false;
    seeker s = {status->target_id, .age_ticks = (int32_t)age_ticks,
                .steered_ticks = status->steered_ticks, .socket = (uint8_t)status->socket};
    *r = (rush){s, heading, travelled_m};
    return true;
}

vec3 rush_heading(const weapon_settings *weapon, const lockon_actor *a, vec3 aim, quarry target,
                  float tick_s) {
    vec3 heading = launch_direction(weapon, a->position, aim, target, tick_s);
    return weapon_kind_traits(weapon->kind)->slides ? aim_heading(heading, a->facing) : heading;
}

bool rush_meets(const weapon_settings *weapon, const map *m, const lockon_actor *a, vec3 motion,
                const lockon_actor *other, vec3 other_from, float *earliest) {
    capsule own = {a->position, a->radius + weapon->radius_m, a->height + 2 * weapon->radius_m};
    capsule body = {other_from, other->radius, other->height};
    vec3 relative = vec3_sub(motion, vec3_sub(other->position, other_from));
    float fraction;
    if (!sweep_capsule_capsule(own, relative, body, &fraction) || fraction >= *earliest)
        return false;
    vec3 contact = vec3_add_scaled(own.centre, motion, fraction);
    if (map_blocked(m, contact, other->position, MAP_SOLID) ||
        map_blocked(m, own.centre, contact, MAP_SOLID))
        return false;
    *earliest = fraction;
    return true;
}

rush_stride rush_step(rush *r, const weapon_settings *weapon, float step_m,
                      const rush_scene *scene) {
    bool swings = weapon_kind_traits(weapon->kind)->swings;
    step_m = float_min(step_m, weapon->max_range_m - r->travelled_m);
    if (swings && scene->target_is_in_reach(scene->context)) return (rush_stride){.ended = true};

    vec3 motion = vec3_scale(r->heading, step_m), before = scene->actor->position;
    bool met = scene->meet_body(scene->context, &motion);
    // Grazing a wall or the floor does not end it; losing most of a step does.
    bool stopped =
        !scene->carry(scene->context, motion) &&
        vec3_dot(vec3_sub(scene->actor->position, before), motion) < vec3_dot(motion, motion) / 2;
    r->travelled_m += step_m;
    bool spent = r->seeker.age_ticks >= weapon->lifetime_ticks ||
                 r->travelled_m >= weapon->max_range_m - 1e-4f;
    bool ended = met || stopped || spent || (swings && scene->target_is_in_reach(scene->context));
    return (rush_stride){motion, ended, stopped};
}

void rush_show_motion(const rush *r, vec3 velocity, lockon_actor *a, movement_state *body) {
    movement_launch(body, body->flags & MOVEMENT_GROUNDED ? vec3_horizontal(velocity) : velocity);
    a->velocity = body->velocity;
    a->facing = aim_heading(r->heading, a->facing);
}

static bool has_footing(const map *m, capsule body) {
    vec3 below = {body.centre.x, body.centre.y - body.height / 2 - SAFE_DROP_M, body.centre.z};
    return map_blocked(m, body.centre, below, MAP_SOLID);
}

// A spot must be in a clear line from the target, or it could be beyond a thin outer wall.
static bool is_free(const teleport_scene *scene, const lockon_actor *target, capsule body) {
    return !map_overlaps(scene->map, body, MAP_SOLID | MAP_HAZARD) &&
           !map_blocked(scene->map, target->position, body.centre, MAP_SOLID) &&
           (!scene->target_stands || has_footing(scene->map, body)) &&
           !scene->is_taken(scene->context, body);
}

// Tries the near side first, then round both ways to the far side.
bool teleport_find_spot(const weapon_settings *weapon, const lockon_actor *a,
                        const lockon_actor *target, const teleport_scene *scene, vec3 *spot) {
    static const float turns_deg[] = {0, 45, -45, 90, -90, 135, -135, 180};
    if (vec3_distance(aim_eye(a), target->position) > weapon->max_range_m) return false;
    float near_deg = vec3_yaw(vec3_sub(a->position, target->position));
    float distance_m = a->radius + target->radius + TELEPORT_GAP_M;
    for (int raised = 0; raised < 2; raised++) {
        for (size_t i = 0; i < sizeof turns_deg / sizeof *turns_deg; i++) {
            vec3 side = vec3_from_angles(near_deg + turns_deg[i], 0);
            *spot = vec3_add_scaled(target->position, side, distance_m);
            spot->y += (a->height - target->height) / 2 + (float)raised * TELEPORT_RISE_M;
            if (is_free(scene, target, (capsule){*spot, a->radius, a->height})) return true;
        }
    }
    return false;
}
