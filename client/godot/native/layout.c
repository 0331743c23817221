#include "layout.h"

#include <stdlib.h>

typedef struct span {
    const void *bytes;
    size_t size;
} span;

void layout_start(const layout *l) {
    for (size_t i = 0; i < l->count; i++) l->fields[i].name = name_create(l->fields[i].property);
}

void layout_stop(const layout *l) {
    for (size_t i = 0; i < l->count; i++) name_destroy(&l->fields[i].name);
}

static variant read_field(field_kind kind, const void *at) {
    switch (kind) {
    case FIELD_BOOL: return variant_from_bool(*(const bool *)at);
    case FIELD_INT32: return variant_from_int(*(const int32_t *)at);
    case FIELD_UINT32: return variant_from_int(*(const uint32_t *)at);
    case FIELD_INT64: return variant_from_int(*(const int64_t *)at);
    case FIELD_FLOAT: return variant_from_float(*(const float *)at);
    case FIELD_DOUBLE: return variant_from_float(*(const double *)at);
    case FIELD_VEC3: return variant_from_vec3(*(const lockon_vec3 *)at);
    case FIELD_CHARS: return variant_from_text(at);
    case FIELD_TEXT: return variant_from_text(*(const char *const *)at);
    case FIELD_BYTES:
        return variant_from_bytes(((const span *)at)->bytes, ((const span *)at)->size);
    case FIELD_STRUCT: break;
    }
    return (variant){0};
}

void layout_to_object(const layout *l, const void *from, const variant *object) {
    for (const field *f = l->fields; f < l->fields + l->count; f++) {
        const void *at = (const char *)from + f->offset;
        variant value = f->inner ? variant_get(object, &f->name) : read_field(f->kind, at);
        if (f->inner)
            layout_to_object(f->inner, at, &value);
        else
            variant_set(object, &f->name, &value);
        variant_destroy(&value);
    }
}

static void write_field(const field *f, const variant *value, void *at) {
    switch (f->kind) {
    case FIELD_BOOL: *(bool *)at = variant_bool(value); break;
    case FIELD_INT32: *(int32_t *)at = (int32_t)variant_int(value); break;
    case FIELD_UINT32: *(uint32_t *)at = (uint32_t)variant_int(value); break;
    case FIELD_INT64: *(int64_t *)at = variant_int(value); break;
    case FIELD_FLOAT: *(float *)at = (float)variant_float(value); break;
    case FIELD_DOUBLE: *(double *)at = variant_float(value); break;
    case FIELD_VEC3: *(lockon_vec3 *)at = variant_vec3(value); break;
    case FIELD_TEXT: *(char **)at = variant_text(value); break;
    case FIELD_STRUCT: layout_from_object(f->inner, value, at); break;
    case FIELD_CHARS:
    case FIELD_BYTES: break;
    }
}

void layout_from_object(const layout *l, const variant *object, void *to) {
    for (const field *f = l->fields; f < l->fields + l->count; f++) {
        variant value = variant_get(object, &f->name);
        write_field(f, &value, (char *)to + f->offset);
        variant_destroy(&value);
    }
}

void layout_release(const layout *l, void *to) {
    for (const field *f = l->fields; f < l->fields + l->count; f++) {
        void *at = (char *)to + f->offset;
        if (f->kind == FIELD_TEXT) free(*(char **)at);
        if (f->inner) layout_release(f->inner, at);
    }
}
