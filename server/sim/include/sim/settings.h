// Everything that tunes one arena. Flat and free of pointers, so that it can be copied; the keys,
// defaults and ranges are in server/content. A reference is an index, or -1 for none.
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include "base/limits.h"
#include "movement/movement.h"
#include "rules/profile.h"
#include "sim/objects.h"
#include "sim/weapon.h"

typedef struct rules_settings {
    int32_t max_rewind_ticks;
    float camera_height_m;
    int32_t heavy_hitstun_ticks;
    bool device_profiles_in_pvp; // otherwise every device gets the same profile there
    float aggro_per_damage;      // of the aggro-table entry, for damage equal to full health
    bool aggro_for_players;      // enemies always keep a table
    float aggro_per_healing;
    float aggro_half_life_s;
    uint32_t max_objects;
    int32_t max_spawned_enemies; // alive at once, beside those that the settings count
    combat_rules combat;
} rules_settings;

typedef struct team_settings {
    char name[LOCKON_NAME_BYTES];
} team_settings;

typedef struct match_settings {
    game_mode mode;
    int32_t profile; // serves the weapons and classes that name none
    uint32_t team_count;
    team_settings teams[MAX_TEAMS]; // team n is at n - 1
    bool balance_teams;
    uint32_t min_players;
    uint32_t fill; // server-run players make up this many; 0 for none
    float fill_skill;
    bool fill_every_class, ready_check;
    int32_t warmup_ticks;
    uint32_t rounds;
    int32_t kill_score;
    int32_t score_limit;      // 0 for none
    int32_t time_limit_ticks; // or NEVER_TICKS
    bool elimination;         // no respawn within a round, which the last side alive wins
    int32_t respawn_ticks;    // or NEVER_TICKS
    int32_t spawn_protection_ticks;
    int32_t round_over_ticks, results_ticks;
    int32_t hold_seat_ticks;
} match_settings;

typedef struct class_settings {
    char name[LOCKON_NAME_BYTES];
    body_settings body;
    float health, threat;
    lockon_tier tier;
    uint32_t flags;
    int32_t profile;        // serves its weapons that name none
    bool playable;          // players may choose it
    uint32_t loadout_count; // with none, it carries the first MAX_LOADOUT weapons
    uint8_t loadout[MAX_LOADOUT];
    movement_settings movement;
    defence_settings defence;
    uint32_t weak_point_count;
    weak_point weak_points[MAX_WEAK_POINTS];
} class_settings;

// Profile 0 is `default`. There is at least one class; the first playable one is the default.
typedef struct settings {
    uint32_t tick_rate;
    rules_settings rules;
    match_settings match;
    uint32_t profile_count, weapon_count, class_count, npc_count;
    targeting_profile profiles[MAX_PROFILES];
    weapon_settings weapons[MAX_WEAPONS];
    class_settings classes[MAX_CLASSES];
    npc_settings npcs[MAX_NPC_KINDS];
    uint32_t effect_count, object_count;
    lockon_effect effects[MAX_EFFECTS];          // effect n is at n - 1
    object_settings objects[MAX_OBJECT_DESIGNS]; // likewise
} settings;

// By exact name. A team is its number, from 1; the others are indices. -1 if there is none.
int settings_find_team(const settings *s, const char *name);
int settings_find_class(const settings *s, const char *name);
int settings_find_weapon(const settings *s, const char *name);
int settings_find_enemy(const settings *s, const char *name);
int settings_find_effect(const settings *s, const char *name);
int settings_find_object(const settings *s, const char *name);

// "" for LOCKON_NO_TEAM and for a number past the list.
const char *settings_team_name(const settings *s, uint32_t team);

static inline const mode_traits *settings_mode(const settings *s) {
    return game_mode_traits(s->match.mode);
}

static inline bool settings_is_pvp(const settings *s) {
    return settings_mode(s)->is_pvp;
}

// The class of a player who chooses none.
uint32_t settings_default_class(const settings *s);

// The COUNTERMEASURE_ bits of one of its weapons.
uint32_t settings_countermeasures(const settings *s, const weapon_settings *weapon);

// The most players that the mode seats.
uint32_t settings_seat_limit(const settings *s);

// How many players a match is kept at: `match.fill`, within that limit.
uint32_t settings_fill(const settings *s);

// The index of the profile for a class that holds a weapon (or NO_WEAPON), on a device, before any
// change for a state.
uint32_t settings_profile_for(const settings *s, uint32_t class_index, uint32_t weapon,
                              lockon_device device);

// Whether the device changes any profile in this arena, which a welcome must disclose.
bool settings_devices_differ(const settings *s);

#endif
