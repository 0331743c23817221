// The settings of weapons, of defence and of server-run enemies. docs/weapons.md explains them.
//
// INFINITY stands for `never`, `none` and `unlimited`. Angles of arcs are full angles.
#ifndef SIM_WEAPON_H
#define SIM_WEAPON_H

#include "common/combat.h"

enum { MAX_NPC_KINDS = 16, MAX_VOLLEY = 256 };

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
    float straight_for_s;
    tracking_rule tracking;
    float snapshot_at_s;
    guidance_plane plane;
    float airborne_after_s;
    float slowdown_by, slowdown_for_s;
    velocity_match velocity_match;
} guidance_settings;

typedef struct weapon_settings {
    char name[LOCKON_NAME_BYTES];
    weapon_kind kind;
    float damage;    // negative heals
    int32_t profile; // or -1 for the class's
    lock_need needs_lock;
    lockon_vec3 muzzle_m; // from the eye: x along the aim, y up, z to the right

    float startup_s, recovery_s, whiff_recovery_s, cooldown_s;
    float hitstun_s, blockstun_s;
    float counter_hit_from_s, counter_hit_for_s, counter_hit_scale;
    bool super_armor, lethal_cast;
    reflect_rule on_reflect;

    int32_t magazine, reserve; // or AMMO_UNLIMITED
    float reload_s;
    float meter_cost;

    // Rays and swings.
    float reach_m, arc_deg;
    bool converge;
    cleave_rule cleave;

    // Whatever travels: a projectile, a grenade, or the attacker in a lunge, charge or teleport.
    float speed_m_s, radius_m, lifetime_s, max_range_m;
    float speed_up_from_m_s, speed_up_over_s;
    int32_t count;
    float stagger_s, spread_deg;
    launch_rule launch;
    select_rule select;
    guidance_settings guidance;
    bool clashes;
    int32_t clash_priority, clash_durability;
    float gravity_m_s2;                    // of a grenade
    float splash_radius_m, splash_falloff; // the share of the damage that is lost at the edge
} weapon_settings;

// A class's guard and meter.
typedef struct defence_settings {
    float parry_s;          // 0 for no parry
    float parry_cooldown_s; // from its end
    float parry_stun_s;     // of an attacker whose blow is parried
    float block_arc_deg;    // 0 for no block
    float block_damage_scale;
    float full_meter, start_meter;
    float meter_per_damage_dealt, meter_per_damage_taken;
} defence_settings;

// Part of an arena's `rules`.
typedef struct combat_rules {
    bool friendly_fire;
    float hazard_damage, hazard_interval_s;
} combat_rules;

// A kind of server-run enemy. Its class gives it a body, a tier and weapons.
typedef struct npc_settings {
    char name[LOCKON_NAME_BYTES];
    int32_t class_index;
    int32_t team; // from 1, or -1 to let the mode decide
    int32_t count;
    float notice_range_m; // it goes for the nearest enemy within this, until one earns its aggro
    float keep_distance_m;
    float turn_rate_deg_s;
    float reaction_s; // from a completed lock to the first attack
    float attack_pause_s;
    float strafe; // how much of its walking goes into circling, 0 to 1
} npc_settings;

// The farthest that the weapon can hit a still target.
float weapon_range_m(const weapon_settings *weapon);

weapon_summary weapon_summarise(const weapon_settings *weapon, uint32_t tick_rate);

#endif
