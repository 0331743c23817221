#include "attack_row.h"

#include "math/vec3.h"
#include "schema/schema.h"

// No settings go beyond these.
enum { LONGEST_STAGGER_TICKS = 60 * MAX_TICK_RATE };
#define LARGEST 1e5f
#define SLOWEST_M_S 0.01f

// Enums are plain numbers here. One from a newer release only makes the prediction wrong.
#define DESCRIBED weapon_settings
static const schema_member members[] = {
    {MEMBER(whiff_recovery_ticks, "whiffRecovery", DURATION)},
    {MEMBER(reload_ticks, "reload", DURATION)},
    {MEMBER(reserve, "reserve", COUNT)},
    {MEMBER(muzzle_m, "muzzle", VEC3)},
    {MEMBER(reach_m, "reach", FLOAT)},
    {MEMBER(arc_deg, "arc", FLOAT)},
    {MEMBER(max_range_m, "maxRange", LIMIT)},
    {MEMBER(speed_up_from_m_s, "speedUpFrom", FLOAT)},
    {MEMBER(speed_up_ticks, "speedUpOver", DURATION)},
    {MEMBER(count, "count", COUNT)},
    {MEMBER(stagger_ticks, "stagger", DURATION)},
    {MEMBER(spread_deg, "spread", FLOAT)},
    {MEMBER(launch, "launch", U32)},
    {MEMBER(select, "select", U32)},
    {MEMBER(guidance.law, "law", U32)},
    {MEMBER(guidance.turn_rate_deg_s, "turnRate", LIMIT)},
    {MEMBER(guidance.iterations, "iterations", COUNT)},
    {MEMBER(guidance.gain, "gain", FLOAT)},
    {MEMBER(guidance.straight_ticks, "straightFor", DURATION)},
    {MEMBER(guidance.plane, "plane", U32)},
    {MEMBER(guidance.airborne_after_ticks, "airborneAfter", DURATION)},
    {MEMBER(guidance.slowdown_by, "slowdownBy", FLOAT)},
    {MEMBER(guidance.slowdown_ticks, "slowdownFor", DURATION)},
    {MEMBER(guidance.velocity_match.enabled, "matchesVelocity", BOOL)},
    {MEMBER(guidance.velocity_match.gain, "matchGain", FLOAT)},
    {MEMBER(guidance.velocity_match.turn_rate_deg_s, "matchTurnRate", LIMIT)},
    {MEMBER(guidance.velocity_match.min_distance_m, "matchMinDistance", FLOAT)},
    {MEMBER(guidance.velocity_match.min_target_speed_m_s, "matchMinTargetSpeed", FLOAT)},
};
static const schema row_schema = {SCHEMA(members), .on_wire = true};
#undef DESCRIBED

void attack_row_write(pack_writer *w, const weapon_settings *weapon) {
    schema_pack_array(w, &row_schema, weapon);
}

static weapon_settings from_summary(const weapon_summary *s) {
    return (weapon_settings){
        .kind = s->kind,
        .damage = s->damage,
        .profile = s->profile,
        .needs_lock = s->needs_lock,
        .startup_ticks = s->startup_ticks,
        .recovery_ticks = s->recovery_ticks,
        .cooldown_ticks = s->cooldown_ticks,
        .while_dodging = s->while_dodging,
        .magazine = s->magazine,
        .reserve = AMMO_UNLIMITED,
        .reload_ticks = NEVER_TICKS,
        .meter_cost = s->meter_cost,
        .speed_m_s = s->speed_m_s,
        .radius_m = s->radius_m,
        .lifetime_ticks = s->lifetime_ticks,
        .multi_lock = {.enabled = s->max_marks > 0, .max = s->max_marks},
        .guidance = {.tracking = s->snapshot_ticks < 0 ? TRACKING_LIVE : TRACKING_SNAPSHOT,
                     .snapshot_ticks = s->snapshot_ticks},
        .gravity_m_s2 = s->gravity_m_s2,
    };
}

static void hold_count(int32_t *count, int32_t least, int32_t most) {
    *count = *count < least ? least : *count > most ? most : *count;
}

static void hold_amount(float *amount, float least, float most) {
    *amount = float_clamp(*amount, least, most);
}

// So that no sum of ticks overflows, and no step of a flight is infinite.
static void hold_within_settings(weapon_settings *w) {
    hold_count(&w->count, 1, MAX_VOLLEY);
    hold_count(&w->stagger_ticks, 0, LONGEST_STAGGER_TICKS);
    hold_count(&w->lifetime_ticks, 1, INT32_MAX);
    int32_t *durations[] = {&w->startup_ticks, &w->recovery_ticks, &w->whiff_recovery_ticks};
    for (size_t i = 0; i < sizeof durations / sizeof *durations; i++)
        hold_count(durations[i], 0, INT32_MAX);
    hold_amount(&w->speed_m_s, SLOWEST_M_S, LARGEST);
    hold_amount(&w->max_range_m, 0, INFINITY);
    hold_amount(&w->guidance.slowdown_by, 0, 1);
    float *amounts[] = {&w->radius_m, &w->gravity_m_s2, &w->speed_up_from_m_s, &w->guidance.gain,
                        &w->guidance.velocity_match.gain};
    for (size_t i = 0; i < sizeof amounts / sizeof *amounts; i++)
        hold_amount(amounts[i], 0, LARGEST);
    if (!(vec3_length(w->muzzle_m) <= LARGEST)) w->muzzle_m = (vec3){0};
}

void attack_row_read(pack_reader *r, const weapon_summary *summary, weapon_settings *weapon) {
    *weapon = from_summary(summary);
    if (r) schema_read_array(r, &row_schema, weapon);
    hold_within_settings(weapon);
}
