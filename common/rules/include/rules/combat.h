// What a client is told of weapons: enough for a HUD, and for a bot to know when it may fire.
#ifndef COMMON_COMBAT_H
#define COMMON_COMBAT_H

#include "base/limits.h"
#include "base/names.h"

// clang-format off
#define WEAPON_KINDS(X) \
    X(WEAPON_PROJECTILE, "projectile") \
    X(WEAPON_HITSCAN, "hitscan") \
    X(WEAPON_MELEE, "melee") \
    X(WEAPON_LUNGE, "lunge") \
    X(WEAPON_CHARGE, "charge") \
    X(WEAPON_TELEPORT, "teleport") \
    X(WEAPON_GRENADE, "grenade") \
    X(WEAPON_ABILITY, "ability")

#define LOCK_NEEDS(X) \
    X(NEEDS_LOCK_NEVER, "never") \
    X(NEEDS_LOCK_AT_LAUNCH, "atLaunch") \
    X(NEEDS_LOCK_THROUGHOUT, "throughout")

typedef enum weapon_kind { WEAPON_KINDS(LOCKON_ENUMERATOR) } weapon_kind;
typedef enum lock_need { LOCK_NEEDS(LOCKON_ENUMERATOR) } lock_need;
// clang-format on

extern const name_list weapon_kind_names, lock_need_names;

enum { WEAPON_KIND_COUNT = NAME_LIST_COUNT(WEAPON_KINDS) };

// What a kind of weapon is like. Code asks these, and never which kind it has.
typedef struct weapon_traits {
    bool launches;  // a volley of projectiles
    bool falls;     // they are lobbed, and gravity pulls them
    bool rushes;    // the attacker's own body is the flight
    bool slides;    // that flight stays level
    bool teleports; // the attacker appears beside its target
    bool swings;    // it hits within an arc and a reach
    bool casts_ray; // it hits at once along a line
} weapon_traits;

extern const weapon_traits weapon_kinds[];

// A kind that a newer server has sent has none of the traits.
static inline const weapon_traits *weapon_kind_traits(weapon_kind kind) {
    static const weapon_traits none = {0};
    return (uint32_t)kind < WEAPON_KIND_COUNT ? &weapon_kinds[kind] : &none;
}

// The weapon of damage that no attack caused: a hazard's.
enum { NO_WEAPON = MAX_WEAPONS };

enum { AMMO_UNLIMITED = -1, RULE_NAME_BYTES = 24 };

// What a weapon can do against locks and missiles, by the effects and objects that it brings about.
enum {
    COUNTERMEASURE_DECOY = 1 << 0,  // it drops a decoy
    COUNTERMEASURE_CLOAK = 1 << 1,  // it cloaks its owner
    COUNTERMEASURE_SHIELD = 1 << 2, // it spares its owner some damage, or all
    COUNTERMEASURE_SCREEN = 1 << 3, // it puts smoke around its owner
    COUNTERMEASURE_BLIND = 1 << 4,  // it puts smoke where its shot ends
    COUNTERMEASURE_JAM = 1 << 5,    // it jams whoever it hits
};

typedef struct weapon_summary {
    char name[LOCKON_NAME_BYTES];
    weapon_kind kind;
    lock_need needs_lock;
    int32_t profile; // its targeting profile, or -1 for the class's
    float damage;    // negative heals
    float range_m;   // the farthest that it can hit a still target
    float speed_m_s, radius_m;
    int32_t lifetime_ticks;
    int32_t startup_ticks, recovery_ticks, cooldown_ticks, reload_ticks;
    int32_t magazine; // or AMMO_UNLIMITED
    float meter_cost;
    float gravity_m_s2;     // of a grenade
    int32_t snapshot_ticks; // when its target's position freezes; -1 for live tracking
    int32_t max_marks;      // 0 without multi-lock
    bool while_dodging;
    uint32_t use_effect, use_object; // those of its `onUse`, or 0
    uint32_t countermeasures;        // COUNTERMEASURE_ bits
    // Only the stream has these.
    int32_t hitstun_ticks, straight_ticks;
    float turn_rate_deg_s;
    char law[RULE_NAME_BYTES], tracking[RULE_NAME_BYTES];
} weapon_summary;

// Timers count the coming ticks in which an attack would be refused.
typedef struct slot_status {
    uint32_t weapon;
    int32_t cooldown_ticks, reload_ticks;
    int32_t magazine, reserve; // or AMMO_UNLIMITED
} slot_status;

// What an actor's own player sees of it.
typedef struct combat_status {
    int32_t busy_ticks; // for every weapon; a lunge or charge counts as missing
    float meter, full_meter;
    uint32_t slot_count;
    slot_status slots[MAX_LOADOUT];
} combat_status;

// What a player's client needs to carry its own attack on. All zero outside of one.
typedef struct attack_status {
    uint32_t phase;    // an attack_phase
    int32_t age_ticks; // since the tick that accepted it
    uint32_t weapon;
    lockon_id target_id;
    uint32_t socket;
    int32_t unlaunched; // shots, of this attack and of earlier volleys
    // A lunge or charge on its way. Floats come as their bits, so that none is lost.
    int32_t steered_ticks;
    uint32_t heading_x, heading_y, heading_z, travelled_m;
} attack_status;

#endif
