// A targeting profile: how an actor finds, holds and loses a target. Clients get it for their HUD.
#ifndef COMMON_PROFILE_H
#define COMMON_PROFILE_H

#include "base/names.h"
#include "lockon/types.h"
#include "rules/mode.h"

// clang-format off
#define TARGET_MASKS(X) X(TARGETS_ENEMIES, "enemies") X(TARGETS_ALLIES, "allies") X(TARGETS_ALL, "all")
#define SIGHT_RULES(X) X(SIGHT_HARD, "hard") X(SIGHT_SOFT, "soft") X(SIGHT_NONE, "none")
#define SIGHT_POINTS(X) X(SIGHT_TO_BODY, "body") X(SIGHT_TO_CENTRE, "centre")
#define TIER_RULES(X) X(TIERS_IGNORE, "ignore") X(TIERS_STRICT, "strict")
#define SOFT_RULES(X) \
    X(SOFT_NEVER, "never") X(SOFT_ALWAYS, "always") X(SOFT_WHILE_ATTACKING, "whileAttacking")
#define VIEWPOINTS(X) X(VIEWPOINT_EYE, "eye") X(VIEWPOINT_CAMERA, "camera")

typedef enum target_mask { TARGET_MASKS(LOCKON_ENUMERATOR) } target_mask;
typedef enum sight_rule { SIGHT_RULES(LOCKON_ENUMERATOR) } sight_rule;
typedef enum sight_point { SIGHT_POINTS(LOCKON_ENUMERATOR) } sight_point;
typedef enum tier_rule { TIER_RULES(LOCKON_ENUMERATOR) } tier_rule;
typedef enum soft_rule { SOFT_RULES(LOCKON_ENUMERATOR) } soft_rule;
typedef enum viewpoint { VIEWPOINTS(LOCKON_ENUMERATOR) } viewpoint;
// clang-format on

extern const name_list target_mask_names, sight_rule_names, sight_point_names, tier_rule_names,
    soft_rule_names, viewpoint_names;

enum { DEVICE_COUNT = LOCKON_DEVICE_TOUCH + 1, MAX_WEAK_POINTS = 8 };

// Full angles. 360 by 180 is everything.
typedef struct cone {
    float horizontal_deg, vertical_deg;
} cone;

typedef struct score_terms {
    float distance, facing, threat, damage;
} score_terms;

// The most help that a player can have. Its own preferences only scale these down.
typedef struct assist_settings {
    float turn_rate_deg_s; // towards a hard lock's target
    float attack_yaw_deg;  // how far past the facing an attack turns to it
    float soft_bias;       // the share of the angle to a soft lock's target that an attack gives up
    float soft_bias_max_deg;
    float strafe; // how much of the sideways movement becomes an orbit of the target, 0 to 1
} assist_settings;

typedef struct targeting_profile {
    char name[LOCKON_NAME_BYTES];

    target_mask targets;
    float range_min_m, range_max_m;
    float flyer_range_m;
    cone cone;
    cone precision_cone; // narrows `cone` while precision aim is held
    sight_rule sight;
    sight_point sight_to;
    float sight_radius_m; // above 0, sight casts a capsule
    viewpoint viewpoint;
    float camera_distance_m; // the furthest that a camera viewpoint may be from the eye

    score_terms weights;
    float near_distance_m;
    float damage_half_life_s;
    bool add_cap;
    float add_cap_factor, add_cap_except_within_m;
    tier_rule tiers;
    float tie_epsilon;

    soft_rule soft;
    bool hard_lock;
    int32_t lock_ticks;
    float switch_margin;
    int32_t switch_dwell_ticks;
    bool cycle_needs_margin;
    bool switch_during_super_armor;
    float break_range_m;
    bool break_on_dodge, break_on_hitstun;
    bool has_hold_cone;
    cone hold_cone;
    int32_t occlusion_grace_ticks, smoke_grace_ticks;
    float look_override; // a look input above this ends a soft lock
    assist_settings assist;

    // Other profiles that take this one's place, by index, or -1. They apply in this order.
    int32_t by_mode[GAME_MODE_COUNT];
    int32_t by_device[DEVICE_COUNT];
    int32_t in_wind_up, in_precision;
} targeting_profile;

// A socket that precision aim prefers to the centre.
typedef struct weak_point {
    char name[LOCKON_NAME_BYTES];
    lockon_vec3 offset_m; // from the centre: x ahead of the actor, y up, z to its right
    float radius_m;
    float damage_scale;
    float health; // it breaks after this much damage; 0 for never
} weak_point;

// Where `point` is on an actor at `centre` that faces `facing`.
lockon_vec3 weak_point_position(const weak_point *point, lockon_vec3 centre, lockon_vec3 facing);

#endif
