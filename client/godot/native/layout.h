// Copies between a C struct and a script's object that has a property for each of its fields.
#ifndef GODOT_LAYOUT_H
#define GODOT_LAYOUT_H

#include "engine.h"

typedef enum field_kind {
    FIELD_BOOL,
    FIELD_INT32,
    FIELD_UINT32, // enums too
    FIELD_INT64,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_VEC3,
    FIELD_CHARS,  // an array with a NUL, which only leaves C
    FIELD_BYTES,  // a pointer and then a size, which only leave C
    FIELD_TEXT,   // a pointer, for which NULL and "" are the same
    FIELD_STRUCT, // the property already holds an object for it
} field_kind;

typedef struct layout layout;

typedef struct field {
    const char *property;
    field_kind kind;
    size_t offset;
    const layout *inner; // of a FIELD_STRUCT
    string_name name;    // the property's, between layout_start and layout_stop
} field;

struct layout {
    field *fields;
    size_t count;
};

void layout_start(const layout *l);
void layout_stop(const layout *l);

void layout_to_object(const layout *l, const void *from, const variant *object);

// `to` starts as zero. Its texts are copies, which layout_release frees.
void layout_from_object(const layout *l, const variant *object, void *to);
void layout_release(const layout *l, void *to);

#endif
