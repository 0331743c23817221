#include "figures.h"

#include "math/trig.h"

bool figure_attacks(const weapon_settings *weapon) {
    const weapon_traits *t = weapon_kind_traits(weapon->kind);
    return t->launches || t->rushes || t->teleports || t->swings || t->casts_ray;
}

int32_t figure_shots(const weapon_settings *weapon) {
    const multi_lock_settings *marks = &weapon->multi_lock;
    if (marks->enabled) return marks->per_target < marks->max ? marks->per_target : marks->max;
    return weapon_kind_traits(weapon->kind)->launches ? weapon->count : 1;
}

int32_t figure_most_shots(const weapon_settings *weapon) {
    return weapon->multi_lock.enabled ? weapon->multi_lock.max : figure_shots(weapon);
}

int32_t figure_marking_ticks(const weapon_settings *weapon, int32_t marks) {
    const multi_lock_settings *rules = &weapon->multi_lock;
    return rules->enabled ? (marks - 1) * (rules->interval_ticks ? rules->interval_ticks : 1) : 0;
}

static float speed_at_m_s(const weapon_settings *weapon, float age_ticks) {
    if (age_ticks >= (float)weapon->speed_up_ticks) return weapon->speed_m_s;
    float share = age_ticks / (float)weapon->speed_up_ticks;
    return weapon->speed_up_from_m_s + (weapon->speed_m_s - weapon->speed_up_from_m_s) * share;
}

float figure_reach_m(const weapon_settings *weapon, uint32_t tick_rate) {
    float life = (float)weapon->lifetime_ticks;
    float ramp = float_min((float)weapon->speed_up_ticks, life);
    weapon_settings steady = *weapon;
    if (ramp > 0)
        steady.speed_m_s -= (weapon->speed_m_s - speed_at_m_s(weapon, ramp / 2)) * ramp / life;
    return weapon_range_m(&steady, tick_rate);
}

turning_radii figure_turning_radii(const weapon_settings *weapon) {
    const guidance_settings *g = &weapon->guidance;
    float rate = g->turn_rate_deg_s * RADIANS_PER_DEGREE;
    float top_m_s = speed_at_m_s(weapon, (float)weapon->lifetime_ticks);
    float first_m_s = float_min(speed_at_m_s(weapon, (float)g->straight_ticks + 0.5f), top_m_s);
    if (g->slowdown_ticks) first_m_s *= 1 - g->slowdown_by;
    return (turning_radii){first_m_s / rate, top_m_s / rate};
}
