#include "lob.h"

#include "math/trig.h"

#define MAX_LOFT_DEG 20.f

// The server applies gravity before each step, so a fall is half a tick ahead of the parabola.
static float fall_m(const lob *l, float time_s) {
    return l->gravity_m_s2 * time_s * (time_s + l->tick_s) / 2;
}

lob lob_plan(const lockon_weapon *grenade, float tick_s, vec3 from, vec3 aim, const vec3 *ground) {
    lob l = {from, vec3_scale(aim, grenade->speed_m_s), grenade->gravity_m_s2, tick_s,
             (float)grenade->lifetime_ticks * tick_s};
    if (!ground) return l;
    vec3 offset = vec3_sub(*ground, from);
    offset.y += grenade->radius_m;
    const float ticks = roundf(vec3_length(offset) / (grenade->speed_m_s * tick_s));
    const float time_s = float_max(ticks, 1) * tick_s;
    offset.y += fall_m(&l, time_s);
    l.velocity = vec3_scale(offset, 1 / time_s);
    l.duration_s = float_min(l.duration_s, time_s);
    return l;
}

vec3 lob_aim(const lockon_weapon *grenade, vec3 offset) {
    const float g = grenade->gravity_m_s2, v2 = grenade->speed_m_s * grenade->speed_m_s;
    const float level_m = vec3_length(vec3_horizontal(offset));
    const float spare = v2 * v2 - g * (g * level_m * level_m + 2 * offset.y * v2);
    const float needed_deg = spare > 0 ? trig_atan2(v2 - sqrtf(spare), g * level_m) : 90;
    const float most_deg = float_max(vec3_pitch(offset), 0) + MAX_LOFT_DEG;
    return vec3_from_angles(vec3_yaw(offset), float_min(needed_deg, most_deg));
}

vec3 lob_position(const lob *l, float time_s) {
    vec3 position = vec3_add_scaled(l->from, l->velocity, time_s);
    position.y -= fall_m(l, time_s);
    return position;
}
