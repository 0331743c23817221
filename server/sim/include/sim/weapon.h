// The settings of defence and of server-run enemies, beside those of weapons.
// docs/weapons.md explains them.
//
// INFINITY stands for `none` and `unlimited`, NEVER_TICKS for `never`. Arcs are full angles.
#ifndef SIM_WEAPON_H
#define SIM_WEAPON_H

#include "combat/weapon.h"

enum { MAX_NPC_KINDS = 16, MAX_NPC_POSTS = 16 };

// A class's guard and meter.
typedef struct defence_settings {
    int32_t parry_ticks;          // 0 for no parry
    int32_t parry_cooldown_ticks; // from its end
    int32_t parry_stun_ticks;     // of an attacker whose blow is parried
    float block_arc_deg;          // 0 for no block
    float block_damage_scale;
    float full_meter, start_meter;
    float meter_per_damage_dealt, meter_per_damage_taken;
} defence_settings;

// Part of an arena's `rules`.
typedef struct combat_rules {
    bool friendly_fire;
    int32_t credit_ticks; // for which a hit leaves its victim under fire
    float hazard_damage;
    int32_t hazard_interval_ticks;
} combat_rules;

// A kind of server-run enemy. Its class gives it a body, a tier and weapons.
typedef struct npc_settings {
    char name[LOCKON_NAME_BYTES];
    int32_t class_index;
    int32_t team; // from 1, or -1 to let the mode decide
    int32_t count;
    uint32_t post_count; // without posts it starts at the map's spawn points
    lockon_vec3 posts[MAX_NPC_POSTS];
    int32_t respawn_ticks; // or NEVER_TICKS, which is until the next round
    float notice_range_m;  // it goes for the nearest enemy within this, until one earns its aggro
    float keep_distance_m;
    float turn_rate_deg_s;
    int32_t reaction_ticks; // from a completed lock to the first attack
    int32_t attack_pause_ticks;
    float strafe; // how much of its walking goes into circling, 0 to 1
    float skill;  // the share of attacks that it tries to dodge, block or parry
} npc_settings;

// The farthest that the weapon can hit a still target.
float weapon_range_m(const weapon_settings *weapon, uint32_t tick_rate);

weapon_summary weapon_summarise(const weapon_settings *weapon, uint32_t tick_rate);

#endif
