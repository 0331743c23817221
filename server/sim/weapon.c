#include "sim/weapon.h"

#include <string.h>

#include "math/vec3.h"

float weapon_range_m(const weapon_settings *weapon, uint32_t tick_rate) {
    float flight_m = weapon->speed_m_s * (float)weapon->lifetime_ticks / (float)tick_rate;
    flight_m = float_min(flight_m, weapon->max_range_m);
    switch (weapon->kind) {
    case WEAPON_HITSCAN:
    case WEAPON_MELEE: return weapon->reach_m;
    case WEAPON_LUNGE: return flight_m + weapon->reach_m;
    case WEAPON_TELEPORT: return float_min(weapon->max_range_m, 2 * MAX_MAP_EXTENT_M);
    default: return flight_m;
    }
}

weapon_summary weapon_summarise(const weapon_settings *weapon, uint32_t tick_rate) {
    weapon_summary summary = {
        .kind = weapon->kind,
        .needs_lock = weapon->needs_lock,
        .profile = weapon->profile,
        .damage = weapon->damage,
        .range_m = weapon_range_m(weapon, tick_rate),
        .speed_m_s = weapon->speed_m_s,
        .radius_m = weapon->radius_m,
        .lifetime_ticks = weapon->lifetime_ticks,
        .startup_ticks = weapon->startup_ticks,
        .recovery_ticks = weapon->recovery_ticks,
        .cooldown_ticks = weapon->cooldown_ticks,
        .reload_ticks = weapon->reload_ticks == NEVER_TICKS ? 0 : weapon->reload_ticks,
        .magazine = weapon->magazine,
        .meter_cost = weapon->meter_cost,
        .gravity_m_s2 = weapon->gravity_m_s2,
        .snapshot_ticks =
            weapon->guidance.tracking == TRACKING_SNAPSHOT ? weapon->guidance.snapshot_ticks : -1,
    };
    memcpy(summary.name, weapon->name, sizeof summary.name);
    return summary;
}
