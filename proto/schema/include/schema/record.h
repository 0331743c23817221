// Structs described by tables. One table gives a struct's packed form, an array of its fields in
// order, and its JSON form. Tables only gain rows at the end.
#ifndef PROTO_RECORD_H
#define PROTO_RECORD_H

#include "base/names.h"
#include "schema/pack.h"

typedef enum field_kind {
    FIELD_BOOL,
    FIELD_U32,
    FIELD_I32,
    FIELD_TICK,
    FIELD_FLOAT,
    FIELD_LIMIT,  // a float that is not negative; INFINITY is null in JSON
    FIELD_DOUBLE, // packed to four decimals
    FIELD_VEC3,
    FIELD_TEXT,  // char[LOCKON_NAME_BYTES]
    FIELD_ENUM,  // its name in JSON
    FIELD_FLAGS, // a list of names in JSON
    // Numbers that JSON shows by the name that the stream gave them.
    FIELD_WEAPON,
    FIELD_TEAM,
    FIELD_PROFILE,
    // In JSON only.
    FIELD_PLAYER_NAME, // of the player with this id
    FIELD_DESCRIPTION, // of the whole struct
    // Other records.
    FIELD_RECORD,
    FIELD_OPTIONAL, // with a bool at `count_offset`
    FIELD_ARRAY,    // in place, with a uint32_t at `count_offset`
    FIELD_LIST,     // behind a pointer, with a size_t at `count_offset`
} field_kind;

typedef struct record_type record_type;

typedef struct record_field {
    const char *key;
    field_kind kind;
    size_t offset, count_offset;
    float scale;  // above 0, floats are packed as whole numbers of 1 / scale
    uint32_t max; // of a count, or if above 0 of a FIELD_U32
    const name_list *names;
    const record_type *type;
    const char *(*describe)(const void *record, char *out, size_t capacity);
} record_field;

struct record_type {
    const record_field *fields;
    size_t field_count, size;
};

// For tables. Define RECORD as the struct's type first.
#define FIELD(json_key, field_kind, member) \
    .key = (json_key), .kind = FIELD_##field_kind, .offset = offsetof(RECORD, member)
#define FIELD_COUNTED_BY(member) .count_offset = offsetof(RECORD, member)
#define RECORD_TYPE(table) \
    { (table), sizeof(table) / sizeof *(table), sizeof(RECORD) }

// How many values record_pack writes.
size_t record_width(const record_type *type);

// Writes the fields with no array around them.
void record_pack(pack_writer *w, const record_type *type, const void *record);

// Reads into a zeroed record. Whatever comes of it, call record_release to free the lists.
void record_read(pack_reader *r, const record_type *type, void *record);
void record_release(const record_type *type, void *record);

// The records that a field of the last four kinds holds.
const char *record_children(const record_field *field, const void *record, size_t *count);

#endif
