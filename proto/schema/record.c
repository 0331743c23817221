#include "schema/record.h"

#include <math.h>
#include <stdlib.h>

static const double DOUBLE_SCALE = 1e4;

#define AT(type, record, offset) (*(type *)((char *)(record) + (offset)))

static bool is_packed(const record_field *field) {
    return field->kind != FIELD_PLAYER_NAME && field->kind != FIELD_DESCRIPTION;
}

size_t record_width(const record_type *type) {
    size_t width = 0;
    for (size_t i = 0; i < type->field_count; i++) width += is_packed(&type->fields[i]);
    return width;
}

const char *record_children(const record_field *field, const void *record, size_t *count) {
    switch (field->kind) {
    case FIELD_OPTIONAL: *count = AT(const bool, record, field->count_offset); break;
    case FIELD_ARRAY: *count = AT(const uint32_t, record, field->count_offset); break;
    case FIELD_LIST:
        *count = AT(const size_t, record, field->count_offset);
        return AT(const char *const, record, field->offset);
    default: *count = 1;
    }
    return (const char *)record + field->offset;
}

static int64_t nearest_integer(double value) {
    if (fabs(value) < (double)PACK_MAX_INTEGER) return (int64_t)(value + copysign(0.5, value));
    return value < 0 ? -PACK_MAX_INTEGER : PACK_MAX_INTEGER;
}

static void pack_scaled(pack_writer *w, float value, float scale) {
    if (scale > 0)
        pack_int(w, nearest_integer((double)value * scale));
    else
        pack_float(w, isfinite(value) ? value : 0);
}

static void pack_children(pack_writer *w, const record_field *field, const void *record) {
    size_t count, width = record_width(field->type);
    const char *child = record_children(field, record, &count);
    if (field->kind != FIELD_RECORD) pack_array(w, count);
    for (size_t i = 0; i < count; i++, child += field->type->size) {
        pack_array(w, width);
        record_pack(w, field->type, child);
    }
}

void record_pack(pack_writer *w, const record_type *type, const void *record) {
    for (const record_field *f = type->fields; f < type->fields + type->field_count; f++) {
        const void *value = (const char *)record + f->offset;
        switch (f->kind) {
        case FIELD_BOOL: pack_bool(w, *(const bool *)value); break;
        case FIELD_U32:
        case FIELD_ENUM:
        case FIELD_FLAGS:
        case FIELD_WEAPON:
        case FIELD_TEAM:
        case FIELD_PROFILE: pack_int(w, *(const uint32_t *)value); break;
        case FIELD_I32: pack_int(w, *(const int32_t *)value); break;
        case FIELD_TICK: pack_int(w, *(const lockon_tick *)value); break;
        case FIELD_FLOAT: pack_scaled(w, *(const float *)value, f->scale); break;
        case FIELD_LIMIT:
            pack_float(w, isfinite(*(const float *)value) ? *(const float *)value : -1);
            break;
        case FIELD_DOUBLE:
            pack_int(w, nearest_integer(*(const double *)value * DOUBLE_SCALE));
            break;
        case FIELD_VEC3: {
            const lockon_vec3 *v = value;
            pack_array(w, 3);
            pack_scaled(w, v->x, f->scale);
            pack_scaled(w, v->y, f->scale);
            pack_scaled(w, v->z, f->scale);
            break;
        }
        case FIELD_TEXT: pack_text(w, value); break;
        case FIELD_PLAYER_NAME:
        case FIELD_DESCRIPTION: break;
        case FIELD_RECORD:
        case FIELD_OPTIONAL:
        case FIELD_ARRAY:
        case FIELD_LIST: pack_children(w, f, record); break;
        }
    }
}

static float unscale(float value, float scale) {
    return scale > 0 ? value / scale : value;
}

static void read_children(pack_reader *r, const record_field *field, void *record) {
    pack_reader list = read_array(r);
    char *child = (char *)record + field->offset;
    if (field->kind == FIELD_RECORD) {
        record_read(&list, field->type, child);
        return;
    }
    size_t count = read_left(&list);
    if (count == 0) return;
    if (count > (field->kind == FIELD_OPTIONAL ? 1 : field->max) ||
        (field->kind == FIELD_LIST && !(child = calloc(count, field->type->size)))) {
        read_fail(r);
        return;
    }
    if (field->kind == FIELD_OPTIONAL) {
        AT(bool, record, field->count_offset) = true;
    } else if (field->kind == FIELD_ARRAY) {
        AT(uint32_t, record, field->count_offset) = (uint32_t)count;
    } else {
        AT(size_t, record, field->count_offset) = count;
        AT(void *, record, field->offset) = child;
    }
    for (size_t i = 0; i < count; i++, child += field->type->size) {
        pack_reader values = read_array(&list);
        record_read(&values, field->type, child);
    }
}

void record_read(pack_reader *r, const record_type *type, void *record) {
    for (const record_field *f = type->fields; f < type->fields + type->field_count; f++) {
        void *value = (char *)record + f->offset;
        switch (f->kind) {
        case FIELD_BOOL: *(bool *)value = read_bool(r); break;
        case FIELD_U32:
        case FIELD_ENUM:
        case FIELD_FLAGS:
        case FIELD_WEAPON:
        case FIELD_TEAM:
        case FIELD_PROFILE:
            *(uint32_t *)value = (uint32_t)read_int(r, 0, f->max ? f->max : UINT32_MAX);
            break;
        case FIELD_I32: *(int32_t *)value = (int32_t)read_int(r, INT32_MIN, INT32_MAX); break;
        case FIELD_TICK:
            *(lockon_tick *)value = read_int(r, -PACK_MAX_INTEGER, PACK_MAX_INTEGER);
            break;
        case FIELD_FLOAT: *(float *)value = unscale(read_float(r), f->scale); break;
        case FIELD_LIMIT: {
            float limit = read_float(r);
            *(float *)value = limit < 0 ? INFINITY : limit;
            break;
        }
        case FIELD_DOUBLE:
            *(double *)value =
                (double)read_int(r, -PACK_MAX_INTEGER, PACK_MAX_INTEGER) / DOUBLE_SCALE;
            break;
        case FIELD_VEC3: {
            lockon_vec3 v = read_vec3(r);
            *(lockon_vec3 *)value = (lockon_vec3){unscale(v.x, f->scale), unscale(v.y, f->scale),
                                                  unscale(v.z, f->scale)};
            break;
        }
        case FIELD_TEXT: read_text(r, value, LOCKON_NAME_BYTES); break;
        case FIELD_PLAYER_NAME:
        case FIELD_DESCRIPTION: break;
        case FIELD_RECORD:
        case FIELD_OPTIONAL:
        case FIELD_ARRAY:
        case FIELD_LIST: read_children(r, f, record); break;
        }
    }
}

void record_release(const record_type *type, void *record) {
    for (const record_field *f = type->fields; f < type->fields + type->field_count; f++) {
        if (!f->type) continue;
        size_t count;
        char *children = (char *)record_children(f, record, &count);
        for (size_t i = 0; i < count; i++) record_release(f->type, children + i * f->type->size);
        if (f->kind == FIELD_LIST) free(children);
    }
}
