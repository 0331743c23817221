// What snapshots are made of. An entity is a row of integers in a slot of one of four tables, and a
// record is a row's difference from what an earlier row predicts.
#ifndef PROTO_RECORDS_H
#define PROTO_RECORDS_H

#include "movement/movement.h"
#include "rules/combat.h"
#include "rules/profile.h"
#include "schema/pack.h"

enum {
    // A baseline is fewer snapshots old than this. An entity with no record for this many is gone.
    SNAPSHOT_HISTORY = 32,
    MAX_RECORD_FIELDS = 33,
    MAX_RECORD_BYTES = 13 + 5 * MAX_RECORD_FIELDS,
    RECORD_REMOVED = -1, // in place of an age
};

typedef enum table_id {
    TABLE_OWN,         // slot 0: what only the player itself is told
    TABLE_LOADOUT,     // a slot for each of its weapons
    TABLE_ACTORS,      // its own included
    TABLE_PROJECTILES, //
    TABLE_COUNT,
} table_id;

// Fields are in wire order, with those that change most often first, which keeps masks short.
// clang-format off
enum actor_field {
    ACTOR_X, ACTOR_Z, ACTOR_VELOCITY_X, ACTOR_VELOCITY_Z, ACTOR_YAW, ACTOR_PITCH, ACTOR_FACING_YAW,
    ACTOR_Y, ACTOR_VELOCITY_Y, ACTOR_ACTION, ACTOR_FLAGS, ACTOR_HEALTH,
    ACTOR_LOCK_PROGRESS, ACTOR_LOCK_PHASE, ACTOR_LOCK_MODE, ACTOR_WEAPON,
    ACTOR_LOCK_TARGET, ACTOR_SWITCH_SEQ, ACTOR_BREAK_REASON, ACTOR_LOCK_SOCKET,
    ACTOR_TELEPORTS, ACTOR_FACING_PITCH, ACTOR_ID, ACTOR_PLAYER_ID, ACTOR_TEAM, ACTOR_CLASS,
    ACTOR_TIER, ACTOR_FULL_HEALTH, ACTOR_RADIUS, ACTOR_HEIGHT, ACTOR_EYE, ACTOR_BROKEN_POINTS,
    ACTOR_HEALTH_EXPONENT,
    ACTOR_FIELDS,
};

enum projectile_field {
    PROJECTILE_X, PROJECTILE_Y, PROJECTILE_Z,
    PROJECTILE_VELOCITY_X, PROJECTILE_VELOCITY_Y, PROJECTILE_VELOCITY_Z,
    PROJECTILE_PHASE, PROJECTILE_LIFE, PROJECTILE_ID, PROJECTILE_ACTOR_ID, PROJECTILE_TARGET_ID,
    PROJECTILE_WEAPON,
    PROJECTILE_FIELDS,
};

enum own_field {
    OWN_MOVEMENT, // the MOVEMENT_WORDS of movement_pack
    OWN_BUSY = OWN_MOVEMENT + MOVEMENT_WORDS,
    OWN_ACTOR_ID, OWN_LOCKED_BY, OWN_METER, OWN_FULL_METER, OWN_PROFILE,
    OWN_CONE_HORIZONTAL, OWN_CONE_VERTICAL,
    OWN_FIELDS,
};

enum loadout_field {
    LOADOUT_COOLDOWN, LOADOUT_RELOAD, LOADOUT_MAGAZINE, LOADOUT_RESERVE, LOADOUT_WEAPON,
    LOADOUT_FIELDS,
};
// clang-format on

typedef struct table_layout {
    uint32_t field_count;
    uint32_t slot_limit;
    int32_t velocity_scale; // position steps a second, for a velocity of 1; 0 if nothing moves
    uint8_t position[3], velocity[3]; // fields
    int32_t countdown;                // a field that falls by one a tick, or -1
} table_layout;

extern const table_layout table_layouts[TABLE_COUNT];

// The row that `from` leads to after `ticks`, in the protocol's integer arithmetic.
void row_predict(table_id table, const int32_t *from, int32_t ticks, uint32_t tick_rate,
                 int32_t *predicted);

// Writes `row` as a record against `predicted`, from a baseline `age` snapshots old; or, with NULL
// and an age of 0, in full. Returns how many values it wrote.
uint32_t record_write(pack_writer *w, table_id table, uint32_t slot, uint32_t age,
                      const int32_t *row, const int32_t *predicted);
uint32_t record_write_removal(pack_writer *w, uint32_t slot);

// Reads a record's mask and values, and adds them to the prediction in `row`.
void record_read_values(pack_reader *r, table_id table, int32_t *row);

// What only an actor's own player is told.
typedef struct own_state {
    lockon_id actor_id;      // 0 before the first spawn
    movement_state movement; // exact, for prediction
    combat_status combat;
    uint32_t locked_by; // how many hard locks are on it, from the seen and the hidden alike
    uint32_t profile;   // the targeting profile in force
    cone cone;          // of acquisition, as precision aim leaves it
} own_state;

// Between rows and states. All that settings can bring about fits; anything more is clamped. Any
// row is safe to expand, but its enums and indices may be past the end of their lists.
void actor_quantise(const lockon_actor *actor, int32_t row[ACTOR_FIELDS]);
lockon_actor actor_expand(const int32_t row[ACTOR_FIELDS]);
void projectile_quantise(const lockon_projectile *projectile, int32_t row[PROJECTILE_FIELDS]);
lockon_projectile projectile_expand(const int32_t row[PROJECTILE_FIELDS]);
void own_quantise(const own_state *own, int32_t row[OWN_FIELDS]);
void own_expand(const int32_t row[OWN_FIELDS], own_state *own); // all but the weapons' slots
void loadout_quantise(const slot_status *slot, int32_t row[LOADOUT_FIELDS]);
slot_status loadout_expand(const int32_t row[LOADOUT_FIELDS]);

#endif
