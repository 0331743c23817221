#include "sim/weapon.h"

#include <string.h>

#include "base/text.h"
#include "math/vec3.h"

static const name_list law_names = NAME_LIST(GUIDANCE_LAWS);
static const name_list tracking_names = NAME_LIST(TRACKING_RULES);

float weapon_range_m(const weapon_settings *weapon, uint32_t tick_rate) {
    const weapon_traits *traits = weapon_kind_traits(weapon->kind);
    if (traits->teleports) return float_min(weapon->max_range_m, 2 * MAX_MAP_EXTENT_M);
    float reach_m = traits->swings || traits->casts_ray ? weapon->reach_m : 0;
    if (!traits->launches && !traits->rushes) return reach_m;
    float flight_m = weapon->speed_m_s * (float)weapon->lifetime_ticks / (float)tick_rate;
    return float_min(flight_m, weapon->max_range_m) + reach_m;
}

weapon_summary weapon_summarise(const weapon_settings *weapon, uint32_t tick_rate) {
    weapon_summary summary = {
        .kind = weapon->kind,
        .needs_lock = weapon->multi_lock.enabled ? NEEDS_LOCK_NEVER : weapon->needs_lock,
        .max_marks = weapon->multi_lock.enabled ? weapon->multi_lock.max : 0,
        .while_dodging = weapon->while_dodging,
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
        .use_effect = weapon->use_effect,
        .use_object = weapon->use_object,
        .gravity_m_s2 = weapon->gravity_m_s2,
        .snapshot_ticks =
            weapon->guidance.tracking == TRACKING_SNAPSHOT ? weapon->guidance.snapshot_ticks : -1,
        .hitstun_ticks = weapon->hitstun_ticks,
        .straight_ticks = weapon->guidance.straight_ticks,
        .turn_rate_deg_s = weapon->guidance.turn_rate_deg_s,
    };
    memcpy(summary.name, weapon->name, sizeof summary.name);
    text_copy(summary.law, sizeof summary.law, name_of(&law_names, weapon->guidance.law));
    text_copy(summary.tracking, sizeof summary.tracking,
              name_of(&tracking_names, weapon->guidance.tracking));
    return summary;
}
