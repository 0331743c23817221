// What snapshots are made of. An entity is a row of integers in a slot of one of five tables, and a
// record is a row's difference from what an earlier row predicts.
#ifndef PROTO_RECORDS_H
#define PROTO_RECORDS_H

#include "movement/movement.h"
#include "rules/combat.h"
#include "rules/profile.h"
#include "schema/tables.h"

enum {
    // A baseline is fewer snapshots old than this. An entity with no record for this many is gone.
    SNAPSHOT_HISTORY = 32,
    MASK_BITS = 53,      // and so the most fields that a table can have
    RECORD_REMOVED = -1, // in place of an age
};

typedef enum table_id {
    TABLE_OWN,         // slot 0: what only the player itself is told
    TABLE_LOADOUT,     // a slot for each of its weapons
    TABLE_ACTORS,      // its own included
    TABLE_PROJECTILES, //
    TABLE_OBJECTS,     //
    TABLE_COUNT,
} table_id;

// The tables that come before a snapshot's events. The rest come last, and only if they have
// records.
enum { LEADING_TABLES = TABLE_OBJECTS };

// The codings that a table's `wire` column can name, and the fields of the row that each takes, as
// ROW_FIELD(name, first bit, count). records.c has a PUT_ and a GET_ for each. `steps` is how many
// make one unit, or for a direction one turn.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FIELDS_WHOLE(name, bit) ROW_FIELD(name, bit, 1)
#define FIELDS_SCALED(name, bit, steps) ROW_FIELD(name, bit, 1)
#define FIELDS_FINE(name, bit, steps) ROW_FIELD(name, bit, 1) // not negative, and may be huge
#define FIELDS_VECTOR(name, x, y, z, steps) \
    ROW_FIELD(name##_X, x, 1) ROW_FIELD(name##_Y, y, 1) ROW_FIELD(name##_Z, z, 1) \
    ROW_STEPS(name##_STEPS, steps)
#define FIELDS_DIRECTION(name, yaw, pitch, steps) \
    ROW_FIELD(name##_YAW, yaw, 1) ROW_FIELD(name##_PITCH, pitch, 1)
#define FIELDS_HEALTH(name, bit, exponent, steps) \
    ROW_FIELD(name, bit, 1) ROW_FIELD(name##_EXPONENT, exponent, 1)
#define FIELDS_FULL_HEALTH(name, bit, steps) ROW_FIELD(name, bit, 1) // under the same exponent
#define FIELDS_MOVEMENT(name, bit) ROW_FIELD(name, bit, MOVEMENT_WORDS)
#define FIELDS_DEADLINE(name, bit) ROW_FIELD(name, bit, 1) // ticks left, as when they run out
#define FIELDS_ELSEWHERE
#define FIELDS_NEVER

// The `who` column sends a member to its entity's row, which players share, or to the own row.
#define IF_SHARED_ALL(...) __VA_ARGS__
#define IF_SHARED_VEILED(...) __VA_ARGS__
#define IF_SHARED_ALLIES(...) __VA_ARGS__
#define IF_SHARED_OWNER(...)
#define IF_SHARED_NOBODY(...)
#define IF_OWN_ALL(...)
#define IF_OWN_VEILED(...)
#define IF_OWN_ALLIES(...)
#define IF_OWN_OWNER(...) __VA_ARGS__
#define IF_OWN_NOBODY(...)
#define SHARED_ROW(member, key, kind, who, wire, stream) IF_SHARED_##who(FIELDS_##wire)
#define OWN_ROW(member, key, kind, who, wire, stream) IF_OWN_##who(FIELDS_##wire)

// Each of these is the ROW_FIELDs of one table of a snapshot.
#define EACH_OWN_FIELD OWN_TABLE(OWN_ROW) ACTOR_TABLE(OWN_ROW)
#define EACH_LOADOUT_FIELD LOADOUT_TABLE(OWN_ROW)
#define EACH_ACTOR_FIELD ACTOR_TABLE(SHARED_ROW)
#define EACH_PROJECTILE_FIELD PROJECTILE_TABLE(SHARED_ROW)
#define EACH_OBJECT_FIELD OBJECT_TABLE(SHARED_ROW)

// Indices into a row, such as ACTOR_ID and PROJECTILE_POSITION_X.
#define ROW_FIELD(name, bit, count) name = (bit),
#define ROW_STEPS(name, steps) name = (steps),
enum { EACH_OWN_FIELD EACH_LOADOUT_FIELD EACH_ACTOR_FIELD EACH_PROJECTILE_FIELD EACH_OBJECT_FIELD };
#undef ROW_FIELD
#undef ROW_STEPS
#define ROW_STEPS(name, steps)

#define ROW_FIELD(name, bit, count) +(count)
enum {
    OWN_FIELDS = EACH_OWN_FIELD,
    LOADOUT_FIELDS = EACH_LOADOUT_FIELD,
    ACTOR_FIELDS = EACH_ACTOR_FIELD,
    PROJECTILE_FIELDS = EACH_PROJECTILE_FIELD,
    OBJECT_FIELDS = EACH_OBJECT_FIELD,
    MAX_RECORD_FIELDS = ACTOR_FIELDS > OWN_FIELDS ? ACTOR_FIELDS : OWN_FIELDS,
    MAX_RECORD_BYTES = 13 + 5 * MAX_RECORD_FIELDS,
};
#undef ROW_FIELD

#define OWN_MEMBER(member, key, kind, who, wire, stream) \
    IF_OWN_##who(__typeof__(((lockon_actor *)0)->member) member;)
// NOLINTEND(bugprone-macro-parentheses)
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
    attack_status attack;
    // The actor at rest that a lunge, charge or teleport would go for, and what its row rounds
    // away.
    lockon_id anchor_id;
    uint32_t anchor_offset;
    cone cone;              // of acquisition, as precision aim leaves it
    uint32_t incoming;      // harmful projectiles that are aimed at it, seen or not
    ACTOR_TABLE(OWN_MEMBER) // those of the actor, such as `locked_by` and `profile`
} own_state;

// An anchor's offset, from its position on the grid of movement; and that position, from its row's.
uint32_t anchor_offset_of(vec3 exact);
vec3 anchor_position(vec3 rounded, uint32_t offset);

// Copy the actor's OWNER members to its player's own state, and back.
void own_take_from_actor(own_state *to, const lockon_actor *from);
void own_give_to_actor(const own_state *from, lockon_actor *to);

// `shown` is what the simulation's veil made of `truth`. Each leaves in it what the `who` column
// lets enemies know, and returns whether that differs from what allies are told.
bool actor_conceal(lockon_actor *shown, const lockon_actor *truth);
bool projectile_conceal(lockon_projectile *shown, const lockon_projectile *truth);
bool event_conceal(lockon_event *shown, const lockon_event *truth);

// Between rows and states. All that settings can bring about fits; anything more is clamped. Any
// row is safe to expand, but its enums and indices may be past the end of their lists.
void actor_quantise(const lockon_actor *from, int32_t row[ACTOR_FIELDS]);
lockon_actor actor_expand(const int32_t row[ACTOR_FIELDS]);
void projectile_quantise(const lockon_projectile *from, int32_t row[PROJECTILE_FIELDS]);
lockon_projectile projectile_expand(const int32_t row[PROJECTILE_FIELDS]);
// A row has when an object ends, so that it can stay the same; `tick` is that of the state.
void object_quantise(const lockon_object *from, lockon_tick tick, int32_t row[OBJECT_FIELDS]);
lockon_object object_expand(const int32_t row[OBJECT_FIELDS], lockon_tick tick);
void own_quantise(const own_state *from, int32_t row[OWN_FIELDS]);
void own_expand(const int32_t row[OWN_FIELDS], own_state *to); // all but the weapons' slots
void loadout_quantise(const slot_status *from, int32_t row[LOADOUT_FIELDS]);
slot_status loadout_expand(const int32_t row[LOADOUT_FIELDS]);

#endif
