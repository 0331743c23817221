// A schema describes a struct as a list of members. It gives the struct's packed form, an array of
// those members in order, and its JSON. A schema only gains members at its end.
//
// A struct with one form lists its members where it is packed. Those with several forms have a
// table in schema/tables.h, from which their schemas are generated.
#ifndef PROTO_SCHEMA_H
#define PROTO_SCHEMA_H

#include "base/names.h"
#include "schema/pack.h"

typedef enum member_kind {
    MEMBER_BOOL,
    MEMBER_U32,
    MEMBER_I32,
    MEMBER_TICK,
    MEMBER_COUNT,     // an int32_t from -1 up
    MEMBER_DURATION,  // a count of ticks, which the stream gives in seconds, and -1 as 0
    MEMBER_TICK_RATE, // of the durations that follow it
    MEMBER_FLOAT,
    MEMBER_LIMIT,  // a float that is not negative; INFINITY is null in JSON
    MEMBER_DOUBLE, // packed to four decimals
    MEMBER_VEC3,
    MEMBER_TEXT,  // an array of char
    MEMBER_VALUE, // a lockon_value
    MEMBER_ENUM,  // its name in JSON
    MEMBER_FLAGS, // a list of names in JSON
    // Numbers that JSON shows by the name that the stream gave them.
    MEMBER_WEAPON,
    MEMBER_TEAM,
    MEMBER_CLASS,
    MEMBER_PROFILE,
    MEMBER_EFFECT,
    MEMBER_EFFECTS, // a bit for each
    MEMBER_OBJECT,
    // In JSON only.
    MEMBER_PLAYER_NAME, // of the player with this id
    MEMBER_DESCRIPTION, // of the whole struct
    // Other structs.
    MEMBER_NESTED,
    MEMBER_OPTIONAL, // with a bool at `count_offset`
    MEMBER_ARRAY,    // in place, with a uint32_t at `count_offset`
    MEMBER_LIST,     // behind a pointer, with a size_t at `count_offset`
} member_kind;

// Prediction adds durations together, so a server's are cut to what cannot overflow: some weeks.
enum { SCHEMA_MOST_COUNT = INT32_MAX / 8 };

typedef struct schema schema;

typedef struct schema_member {
    const char *key;
    member_kind kind;
    float scale; // above 0, floats are packed as whole numbers of 1 / scale
    size_t offset, size, count_offset;
    int64_t min, max; // of an integer, unless `max` is 0; or of a count
    const name_list *names;
    const schema *child;
    const char *(*describe)(const void *value, char *out, size_t capacity);
} schema_member;

struct schema {
    const schema_member *members;
    size_t count, size;
    const uint8_t *order; // if not NULL, the `count` indices into `members` that it has
    // Unless this is 0, the members after this many are left off the end while they are zero, so
    // that what does not use them pays nothing for them. They must be plain values.
    size_t required;
    // The wire's messages give durations in ticks and no limit as the largest float, where the
    // stream and replays have seconds and -1.
    bool on_wire;
};

// With DESCRIBED defined as the struct's type, {MEMBER(lock.mode, "mode", ENUM(lock_mode_names))}
// is a member, and {SCHEMA(members)} a schema.
#define MEMBER(member, json_key, its_kind) \
    .key = (json_key), .offset = offsetof(DESCRIBED, member), \
    .size = sizeof(__typeof__(((DESCRIBED *)0)->member)), .kind = MEMBER_##its_kind
#define SCHEMA(list) \
    .members = (list), .count = sizeof(list) / sizeof *(list), .size = sizeof(DESCRIBED)

// The kinds that take arguments.
#define MEMBER_ENUM(list) MEMBER_ENUM, .names = &(list)
#define MEMBER_FLAGS(list) MEMBER_FLAGS, .names = &(list)
#define MEMBER_UP_TO(most) MEMBER_U32, .max = (most)
#define MEMBER_INDEX(count) MEMBER_I32, .min = -1, .max = (count)-1 // or -1 for none
#define MEMBER_TICKS_LEFT MEMBER_TICK, .min = -1, .max = PACK_MAX_INTEGER
#define MEMBER_NESTED(of) MEMBER_NESTED, .child = &(of)
#define MEMBER_OPTIONAL(of, present) MEMBER_OPTIONAL, MEMBER_HOLDS(of, present, 1)
#define MEMBER_ARRAY(of, count, most) MEMBER_ARRAY, MEMBER_HOLDS(of, count, most)
#define MEMBER_LIST(of, count, most) MEMBER_LIST, MEMBER_HOLDS(of, count, most)
#define MEMBER_HOLDS(of, count, most) \
    .child = &(of), .count_offset = offsetof(DESCRIBED, count), .max = (most)

static inline const schema_member *schema_member_at(const schema *s, size_t index) {
    return &s->members[s->order ? s->order[index] : index];
}

// How many values schema_pack writes: at most, and for this struct.
size_t schema_width(const schema *s);
size_t schema_packed_width(const schema *s, const void *value);

// Writes the members with no array around them, or as an array of their own.
void schema_pack(pack_writer *w, const schema *s, const void *value);
void schema_pack_array(pack_writer *w, const schema *s, const void *value);

// Reads the same. A struct with lists must start zeroed, and whatever comes of it, schema_release
// must free them.
void schema_read(pack_reader *r, const schema *s, void *value);
void schema_read_array(pack_reader *r, const schema *s, void *value);
void schema_release(const schema *s, void *value);

// The structs that a member of the last four kinds holds.
const char *schema_children(const schema_member *m, const void *value, size_t *count);

// A MEMBER_DURATION as the stream gives it.
float schema_seconds(int32_t ticks, uint32_t tick_rate);

#endif
