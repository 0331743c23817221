// The welcome: where a client has been admitted, and the settings that it may know. It comes again
// whenever the settings or the map change.
#ifndef PROTO_WELCOME_H
#define PROTO_WELCOME_H

#include "combat/weapon.h"
#include "movement/movement.h"
#include "rules/effect.h"
#include "rules/profile.h"
#include "wire/messages.h"

enum { MAX_WELCOME_BYTES = 96 << 10 };

typedef struct class_summary {
    char name[LOCKON_NAME_BYTES];
    body_settings body;
    float health;
    bool playable;
    uint32_t loadout_count;
    uint8_t loadout[MAX_LOADOUT];
    movement_settings movement;
    uint32_t weak_point_count;
    weak_point weak_points[MAX_WEAK_POINTS];
} class_summary;

// Entries past a count are undefined.
typedef struct arena_summary {
    game_mode mode;
    bool friendly_fire;
    bool devices_differ; // some device gets another targeting profile
    int32_t max_rewind_ticks;
    int32_t max_interpolation_ticks; // the longest delay that a claim's window allows for
    float camera_height_m;           // above the eye, up to which a reported camera counts
    uint32_t team_count, class_count, weapon_count, profile_count;
    char teams[MAX_TEAMS][LOCKON_NAME_BYTES]; // team n is at n - 1
    class_summary classes[MAX_CLASSES];
    weapon_summary weapons[MAX_WEAPONS];
    targeting_profile profiles[MAX_PROFILES]; // what a HUD draws; docs/protocol.md lists the fields
    uint32_t effect_count, object_count;
    lockon_effect effects[MAX_EFFECTS];                  // effect n is at n - 1
    char objects[MAX_OBJECT_DESIGNS][LOCKON_NAME_BYTES]; // likewise
    // Each weapon as far as predicting its attacks needs: nothing of what its hits do. From a
    // server that does not describe attacks, it has only what `weapons` says.
    bool describes_attacks;
    weapon_settings attacks[MAX_WEAPONS];
} arena_summary;

// What names a map and tells how to fetch it. See wire/map_package.h.
typedef struct map_offer {
    uint8_t hash[MAP_HASH_BYTES]; // SHA-256 of the map file
    uint32_t file_bytes;
    uint32_t package_bytes; // as sent, in chunks; equal to file_bytes if it is not compressed
} map_offer;

typedef struct welcome_message {
    uint32_t arena;      // from 1
    lockon_id player_id; // 0 for a spectator
    uint32_t tick_rate;
    uint32_t snapshot_ticks; // from one snapshot to the next; fixed for a connection, like the rate
    map_offer map;
} welcome_message;

// The summary is the same for a whole arena, so it is packed once and passed to welcome_write.
void arena_summary_write(pack_writer *w, const arena_summary *summary);
void welcome_write(pack_writer *w, const welcome_message *welcome, byte_span packed_summary);

// Every count and index in `summary` is within its array.
bool welcome_read(pack_reader *r, welcome_message *welcome, arena_summary *summary);

#endif
