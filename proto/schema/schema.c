#include "schema/schema.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>

#include "base/limits.h"
#include "schema/grid.h"

static const double DOUBLE_SCALE = 1e4;

#define AT(type, value, offset) (*(type *)((char *)(value) + (offset)))

static void pack_members(pack_writer *w, const schema *s, const void *value, uint32_t tick_rate);
static void read_members(pack_reader *r, const schema *s, void *value, uint32_t tick_rate);

static bool is_zero(const schema_member *m, const void *value) {
    if (m->child) return false;
    for (size_t i = 0; i < m->size; i++)
        if (AT(const char, value, m->offset + i)) return false;
    return true;
}

// How many of the members are packed.
static size_t packed_count(const schema *s, const void *value) {
    size_t count = s->count;
    while (s->required && count > s->required && is_zero(schema_member_at(s, count - 1), value))
        count--;
    return count;
}

size_t schema_width(const schema *s) {
    size_t width = 0;
    for (size_t i = 0; i < s->count; i++) {
        const schema_member *m = schema_member_at(s, i);
        assert(m->key); // or a table has skipped this place
        width += m->kind != MEMBER_PLAYER_NAME && m->kind != MEMBER_DESCRIPTION;
    }
    return width;
}

size_t schema_packed_width(const schema *s, const void *value) {
    return schema_width(s) - (s->count - packed_count(s, value));
}

const char *schema_children(const schema_member *m, const void *value, size_t *count) {
    assert(m->child);
    switch (m->kind) {
    case MEMBER_OPTIONAL: *count = AT(const bool, value, m->count_offset); break;
    case MEMBER_ARRAY: *count = AT(const uint32_t, value, m->count_offset); break;
    case MEMBER_LIST:
        *count = AT(const size_t, value, m->count_offset);
        return AT(const char *const, value, m->offset);
    default: *count = 1;
    }
    return (const char *)value + m->offset;
}

float schema_seconds(int32_t ticks, uint32_t tick_rate) {
    return ticks > 0 && tick_rate ? (float)ticks / (float)tick_rate : 0;
}

static int64_t nearest_integer(double value) {
    if (fabs(value) < (double)PACK_MAX_INTEGER) return (int64_t)(value + copysign(0.5, value));
    return value < 0 ? -PACK_MAX_INTEGER : PACK_MAX_INTEGER;
}

static void pack_real(pack_writer *w, const schema *s, const schema_member *m, float value) {
    if (m->scale > 0)
        pack_int(w, nearest_integer((double)value * m->scale));
    else if (isfinite(value))
        pack_float(w, value);
    else if (s->on_wire)
        pack_float(w, copysignf(FLT_MAX, value));
    else
        pack_int(w, m->kind == MEMBER_LIMIT ? -1 : 0);
}

static void pack_children(pack_writer *w, const schema_member *m, const void *value,
                          uint32_t tick_rate) {
    size_t count, width = schema_width(m->child);
    const char *child = schema_children(m, value, &count);
    if (m->kind != MEMBER_NESTED) pack_array(w, count);
    for (size_t i = 0; i < count; i++, child += m->child->size) {
        pack_array(w, width - (m->child->count - packed_count(m->child, child)));
        pack_members(w, m->child, child, tick_rate);
    }
}

static void pack_members(pack_writer *w, const schema *s, const void *value, uint32_t tick_rate) {
    for (size_t i = 0, count = packed_count(s, value); i < count; i++) {
        const schema_member *m = schema_member_at(s, i);
        const void *at = (const char *)value + m->offset;
        switch (m->kind) {
        case MEMBER_BOOL: pack_bool(w, *(const bool *)at); break;
        case MEMBER_U32:
        case MEMBER_ENUM:
        case MEMBER_FLAGS:
        case MEMBER_WEAPON:
        case MEMBER_TEAM:
        case MEMBER_CLASS:
        case MEMBER_EFFECT:
        case MEMBER_EFFECTS:
        case MEMBER_OBJECT:
        case MEMBER_PROFILE: pack_int(w, *(const uint32_t *)at); break;
        case MEMBER_I32:
        case MEMBER_COUNT: pack_int(w, *(const int32_t *)at); break;
        case MEMBER_TICK: pack_int(w, *(const lockon_tick *)at); break;
        case MEMBER_TICK_RATE: pack_int(w, tick_rate = *(const uint32_t *)at); break;
        case MEMBER_DURATION:
            if (s->on_wire)
                pack_int(w, *(const int32_t *)at);
            else
                pack_float(w, schema_seconds(*(const int32_t *)at, tick_rate));
            break;
        case MEMBER_FLOAT:
        case MEMBER_LIMIT: pack_real(w, s, m, *(const float *)at); break;
        case MEMBER_DOUBLE: pack_int(w, nearest_integer(*(const double *)at * DOUBLE_SCALE)); break;
        case MEMBER_VEC3:
            pack_array(w, 3);
            pack_real(w, s, m, ((const vec3 *)at)->x);
            pack_real(w, s, m, ((const vec3 *)at)->y);
            pack_real(w, s, m, ((const vec3 *)at)->z);
            break;
        case MEMBER_TEXT: pack_text(w, at); break;
        case MEMBER_VALUE: pack_value(w, at); break;
        case MEMBER_PLAYER_NAME:
        case MEMBER_DESCRIPTION: break;
        case MEMBER_NESTED:
        case MEMBER_OPTIONAL:
        case MEMBER_ARRAY:
        case MEMBER_LIST: pack_children(w, m, value, tick_rate); break;
        }
    }
}

void schema_pack(pack_writer *w, const schema *s, const void *value) {
    pack_members(w, s, value, 0);
}

void schema_pack_array(pack_writer *w, const schema *s, const void *value) {
    pack_array(w, schema_packed_width(s, value));
    pack_members(w, s, value, 0);
}

// Within the member's own range, or else its type's.
static int64_t read_ranged(pack_reader *r, const schema_member *m, int64_t min, int64_t max) {
    return m->max ? read_int(r, m->min, m->max) : read_int(r, min, max);
}

static int32_t read_count(pack_reader *r) {
    int64_t count = read_int(r, -1, INT32_MAX);
    return count < SCHEMA_MOST_COUNT ? (int32_t)count : SCHEMA_MOST_COUNT;
}

static int32_t read_seconds(pack_reader *r, uint32_t tick_rate) {
    return grid_within(float_max(read_float(r), 0), (float)tick_rate, SCHEMA_MOST_COUNT);
}

static float unscale(const schema_member *m, float value) {
    return m->scale > 0 ? value / m->scale : value;
}

static float read_real(pack_reader *r, const schema *s, const schema_member *m) {
    float value = unscale(m, read_float(r));
    return m->kind == MEMBER_LIMIT && !s->on_wire && value < 0 ? INFINITY : value;
}

static vec3 read_vector(pack_reader *r, const schema_member *m) {
    vec3 v = read_vec3(r);
    return (vec3){unscale(m, v.x), unscale(m, v.y), unscale(m, v.z)};
}

static void read_children(pack_reader *r, const schema_member *m, void *value, uint32_t tick_rate) {
    pack_reader list = read_array(r);
    char *child = (char *)value + m->offset;
    if (m->kind == MEMBER_NESTED) {
        read_members(&list, m->child, child, tick_rate);
        return;
    }
    size_t count = read_left(&list);
    if (count == 0) return;
    if (count > (size_t)m->max ||
        (m->kind == MEMBER_LIST && !(child = calloc(count, m->child->size)))) {
        read_fail(r);
        return;
    }
    if (m->kind == MEMBER_OPTIONAL) {
        AT(bool, value, m->count_offset) = true;
    } else if (m->kind == MEMBER_ARRAY) {
        AT(uint32_t, value, m->count_offset) = (uint32_t)count;
    } else {
        AT(size_t, value, m->count_offset) = count;
        AT(void *, value, m->offset) = child;
    }
    for (size_t i = 0; i < count; i++, child += m->child->size) {
        pack_reader values = read_array(&list);
        read_members(&values, m->child, child, tick_rate);
    }
}

static void read_members(pack_reader *r, const schema *s, void *value, uint32_t tick_rate) {
    for (size_t i = 0; i < s->count; i++) {
        const schema_member *m = schema_member_at(s, i);
        void *at = (char *)value + m->offset;
        switch (m->kind) {
        case MEMBER_BOOL: *(bool *)at = read_bool(r); break;
        case MEMBER_U32:
        case MEMBER_FLAGS:
        case MEMBER_WEAPON:
        case MEMBER_TEAM:
        case MEMBER_CLASS:
        case MEMBER_EFFECT:
        case MEMBER_EFFECTS:
        case MEMBER_OBJECT:
        case MEMBER_PROFILE: *(uint32_t *)at = (uint32_t)read_ranged(r, m, 0, UINT32_MAX); break;
        case MEMBER_ENUM:
            *(uint32_t *)at = (uint32_t)read_int(r, 0, s->on_wire ? UINT8_MAX : UINT32_MAX);
            break;
        case MEMBER_I32: *(int32_t *)at = (int32_t)read_ranged(r, m, INT32_MIN, INT32_MAX); break;
        case MEMBER_COUNT: *(int32_t *)at = read_count(r); break;
        case MEMBER_TICK:
            *(lockon_tick *)at = read_ranged(r, m, -PACK_MAX_INTEGER, PACK_MAX_INTEGER);
            break;
        case MEMBER_TICK_RATE:
            *(uint32_t *)at = tick_rate = (uint32_t)read_int(r, 0, MAX_TICK_RATE);
            break;
        case MEMBER_DURATION:
            *(int32_t *)at = s->on_wire ? read_count(r) : read_seconds(r, tick_rate);
            break;
        case MEMBER_FLOAT:
        case MEMBER_LIMIT: *(float *)at = read_real(r, s, m); break;
        case MEMBER_DOUBLE:
            *(double *)at = (double)read_int(r, -PACK_MAX_INTEGER, PACK_MAX_INTEGER) / DOUBLE_SCALE;
            break;
        case MEMBER_VEC3: *(vec3 *)at = read_vector(r, m); break;
        case MEMBER_TEXT: read_text(r, at, m->size); break;
        case MEMBER_VALUE: *(lockon_value *)at = read_scalar(r); break;
        case MEMBER_PLAYER_NAME:
        case MEMBER_DESCRIPTION: break;
        case MEMBER_NESTED:
        case MEMBER_OPTIONAL:
        case MEMBER_ARRAY:
        case MEMBER_LIST: read_children(r, m, value, tick_rate); break;
        }
    }
}

void schema_read(pack_reader *r, const schema *s, void *value) {
    read_members(r, s, value, 0);
}

void schema_read_array(pack_reader *r, const schema *s, void *value) {
    pack_reader values = read_array(r);
    read_members(&values, s, value, 0);
}

void schema_release(const schema *s, void *value) {
    for (size_t i = 0; i < s->count; i++) {
        const schema_member *m = schema_member_at(s, i);
        if (!m->child) continue;
        size_t count;
        char *children = (char *)schema_children(m, value, &count);
        for (size_t j = 0; j < count; j++) schema_release(m->child, children + j * m->child->size);
        if (m->kind == MEMBER_LIST) free(children);
    }
}
