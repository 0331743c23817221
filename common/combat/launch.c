#include "combat/launch.h"

#include "combat/guidance.h"
#include "math/trig.h"

// How far below an airborne target a grenade looks for the ground.
#define GROUND_SEARCH_M 100.0f

// A volley fans out evenly, from left to right. Once the two ends of the fan would be nearer to
// each other than neighbours are, it is an even ring.
static vec3 fan_out(const weapon_settings *weapon, int32_t ordinal, int32_t count, vec3 direction) {
    if (count < 2 || weapon->spread_deg == 0) return direction;
    float ring_deg = 360 - 360 / (float)count;
    float angle_deg =
        float_min(weapon->spread_deg, ring_deg) * ((float)ordinal / (float)(count - 1) - 0.5f);
    return vec3_add_scaled(vec3_scale(direction, trig_cos(angle_deg)), vec3_right_of(direction),
                           trig_sin(angle_deg));
}

// Finds the ground under the target. Where there is none, its feet stand in.
static bool find_ground(const map *m, const lockon_actor *target, vec3 *point) {
    map_hit ground;
    *point = target->position;
    bool found = map_sweep_sphere(m, *point, (vec3){0, -GROUND_SEARCH_M, 0}, 0, MAP_SOLID, &ground);
    point->y -= found ? ground.fraction * GROUND_SEARCH_M : target->height / 2;
    return found;
}

// The velocity that brings a grenade to the target's feet in a whole number of ticks. Its life is
// cut to that, so that it goes off there even in mid-air.
static vec3 lob(const weapon_settings *weapon, const map *m, vec3 from, const lockon_actor *target,
                float tick_s, int32_t *life_ticks) {
    vec3 point;
    bool on_ground = find_ground(m, target, &point);
    point.y += weapon->radius_m;
    vec3 offset = vec3_sub(point, from);
    float steps = vec3_length(offset) / (weapon->speed_m_s * tick_s);
    int32_t ticks = (int32_t)float_clamp(steps + 0.5f, 1, 1e6f);
    float time_s = (float)ticks * tick_s;
    // Gravity acts before each step, so the fall is g T (T + one tick) / 2.
    offset.y += weapon->gravity_m_s2 * time_s * (time_s + tick_s) / 2;
    if (ticks + on_ground < *life_ticks) *life_ticks = ticks + on_ground;
    return vec3_scale(offset, 1 / time_s);
}

vec3 weapon_muzzle(const weapon_settings *weapon, const map *m, vec3 eye, vec3 direction) {
    vec3 offset = weapon->muzzle_m;
    if (vec3_length_squared(offset) == 0) return eye;
    vec3 right = vec3_right_of(direction), muzzle = vec3_add_scaled(eye, direction, offset.x);
    muzzle = vec3_add_scaled(muzzle, vec3_cross(right, direction), offset.y);
    muzzle = vec3_add_scaled(muzzle, right, offset.z);
    return map_blocked(m, eye, muzzle, MAP_SOLID) ? eye : muzzle;
}

// Where a shot that leaves now meets the target, from `offset` away after this tick's movement.
static vec3 lead(const weapon_settings *weapon, vec3 offset, vec3 velocity, float tick_s) {
    // The shot has yet to fly this tick. Speeding up is as good as leaving late at full speed.
    float late_s = (1 - weapon->speed_up_from_m_s / weapon->speed_m_s) *
                   (float)weapon->speed_up_ticks * tick_s / 2;
    vec3 start = vec3_add_scaled(offset, velocity, late_s - tick_s);
    float time_s = guidance_intercept_s(start, velocity, weapon->speed_m_s);
    return time_s > 0 ? vec3_add_scaled(start, velocity, time_s) : offset;
}

vec3 launch_direction(const weapon_settings *weapon, vec3 from, vec3 aim, quarry target,
                      float tick_s) {
    if (weapon->launch == LAUNCH_AIM || !target.actor) return aim;
    vec3 offset = vec3_sub(target.point, from);
    if (weapon->launch == LAUNCH_LEAD && !target.frozen)
        offset = lead(weapon, offset, target.actor->velocity, tick_s);
    return vec3_unit_or(offset, aim);
}

launch launch_shot(const weapon_settings *weapon, const map *m, vec3 eye, vec3 aim, quarry target,
                   int32_t ordinal, int32_t count, float tick_s) {
    launch shot = {weapon_muzzle(weapon, m, eye, aim), .life_ticks = weapon->lifetime_ticks};
    vec3 velocity = weapon_kind_traits(weapon->kind)->falls && target.actor
                        ? lob(weapon, m, shot.position, target.actor, tick_s, &shot.life_ticks)
                        : vec3_scale(launch_direction(weapon, shot.position, aim, target, tick_s),
                                     weapon->speed_m_s);
    vec3 direction = fan_out(weapon, ordinal, count, vec3_unit_or(velocity, aim));
    shot.velocity = vec3_scale(direction, vec3_length(velocity));
    return shot;
}
