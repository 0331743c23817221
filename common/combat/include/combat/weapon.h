// The settings of a weapon. docs/weapons.md explains them.
//
// INFINITY stands for `none` and `unlimited`, NEVER_TICKS for `never`. Arcs are full angles.
#ifndef COMMON_COMBAT_WEAPON_H
#define COMMON_COMBAT_WEAPON_H

#include "rules/combat.h"

enum { MAX_VOLLEY = 256 };

// A duration that does not end.
enum { NEVER_TICKS = -1 };

// clang-format off
#define GUIDANCE_LAWS(X) \
    X(LAW_NONE, "none") X(LAW_PURSUIT, "pursuit") X(LAW_INTERCEPT, "intercept") X(LAW_PN, "pn")
#define TRACKING_RULES(X) X(TRACKING_LIVE, "live") X(TRACKING_SNAPSHOT, "snapshot")
#define GUIDANCE_PLANES(X) X(PLANE_FULL, "full") X(PLANE_HORIZONTAL, "horizontal")
#define LAUNCH_RULES(X) X(LAUNCH_AIM, "aim") X(LAUNCH_TARGET, "target") X(LAUNCH_LEAD, "lead")
#define SELECT_RULES(X) \
    X(SELECT_LOCKED, "locked") \
    X(SELECT_NEAREST, "nearest") \
    X(SELECT_LAST_HITTER, "lastHitter") \
    X(SELECT_HIGHEST_HEALTH, "highestHealth")
#define CLEAVE_RULES(X) X(CLEAVE_ONE, "one") X(CLEAVE_ALL, "all")
#define REFLECT_RULES(X) \
    X(REFLECT_RETARGET, "retarget") X(REFLECT_STRIP, "strip") X(REFLECT_IGNORE, "ignore")

typedef enum guidance_law { GUIDANCE_LAWS(LOCKON_ENUMERATOR) } guidance_law;
typedef enum tracking_rule { TRACKING_RULES(LOCKON_ENUMERATOR) } tracking_rule;
typedef enum guidance_plane { GUIDANCE_PLANES(LOCKON_ENUMERATOR) } guidance_plane;
typedef enum launch_rule { LAUNCH_RULES(LOCKON_ENUMERATOR) } launch_rule;
typedef enum select_rule { SELECT_RULES(LOCKON_ENUMERATOR) } select_rule;
typedef enum cleave_rule { CLEAVE_RULES(LOCKON_ENUMERATOR) } cleave_rule;
typedef enum reflect_rule { REFLECT_RULES(LOCKON_ENUMERATOR) } reflect_rule;
// clang-format on

enum { ITERATIONS_EXACT = 0 };

// Stronger homing while the target is faster than the projectile.
typedef struct velocity_match {
    bool enabled;
    float gain;            // the share of the difference in speed that the projectile gains
    float turn_rate_deg_s; // the cap meanwhile; one below the usual cap changes nothing
    float min_distance_m, min_target_speed_m_s;
} velocity_match;

typedef struct guidance_settings {
    guidance_law law;
    float turn_rate_deg_s;
    int32_t iterations; // 1, 2 or ITERATIONS_EXACT
    float gain;
    int32_t straight_ticks;
    tracking_rule tracking;
    int32_t snapshot_ticks;
    guidance_plane plane;
    int32_t airborne_after_ticks; // or NEVER_TICKS
    float slowdown_by;
    int32_t slowdown_ticks;
    velocity_match velocity_match;
    float decoy_resistance;
} guidance_settings;

typedef struct multi_lock_settings {
    bool enabled;
    int32_t max, per_target, interval_ticks;
} multi_lock_settings;

typedef struct weapon_settings {
    char name[LOCKON_NAME_BYTES];
    weapon_kind kind;
    float damage;    // negative heals
    int32_t profile; // or -1 for the class's
    lock_need needs_lock;
    lockon_vec3 muzzle_m; // from the eye: x along the aim, y up, z to the right

    int32_t startup_ticks, recovery_ticks, cooldown_ticks;
    int32_t whiff_recovery_ticks; // added to the recovery of a blow that meets nobody
    int32_t hitstun_ticks, blockstun_ticks;
    int32_t counter_hit_from_ticks, counter_hit_ticks; // from acceptance
    float counter_hit_scale;
    bool super_armor, lethal_cast, while_dodging;
    reflect_rule on_reflect;

    int32_t magazine, reserve; // or AMMO_UNLIMITED
    int32_t reload_ticks;      // or NEVER_TICKS
    float meter_cost;

    // Rays and swings.
    float reach_m, arc_deg;
    bool converge;
    cleave_rule cleave;

    // Whatever travels: a projectile, a grenade, or the attacker in a lunge, charge or teleport.
    float speed_m_s, radius_m, max_range_m;
    int32_t lifetime_ticks;
    float speed_up_from_m_s;
    int32_t speed_up_ticks;
    int32_t count, stagger_ticks;
    float spread_deg;
    launch_rule launch;
    select_rule select;
    multi_lock_settings multi_lock; // in place of count, needs_lock and select
    guidance_settings guidance;
    bool clashes;
    int32_t clash_priority, clash_durability;
    float gravity_m_s2;                    // of a grenade
    float splash_radius_m, splash_falloff; // the share of the damage that is lost at the edge

    // Effects and objects, by number, or 0 for none.
    uint32_t hit_effect, use_effect, use_object, end_object;
    float knockback_m_s;
} weapon_settings;

// A mode's target mask is the teams that it hands out. This serves an owner who has since left.
static inline bool sides_hostile(uint32_t team, uint32_t other_team) {
    return team != other_team || team == LOCKON_NO_TEAM;
}

// Whether the weapon, used for `team`, does anything to another player of `other_team`.
static inline bool weapon_affects_side(const weapon_settings *weapon, uint32_t team,
                                       uint32_t other_team, bool friendly_fire) {
    bool hostile = sides_hostile(team, other_team);
    return weapon->damage < 0 ? !hostile : hostile || friendly_fire;
}

#endif
