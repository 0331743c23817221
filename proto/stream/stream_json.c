// The JSON form. It is written directly: a tree of Jansson values would cost hundreds of
// allocations a state, and print a float's 0.1 as 0.10000000149011612.
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/quantity.h"
#include "base/text.h"
#include "stream_printer.h"

enum { MAX_DECIMALS = 12, DOUBLE_DECIMALS = 4 };

// `digits` with its last `decimals` after the point. Unlike printf, it ignores the locale.
static void put_decimal(stream_printer *p, int64_t digits, int decimals) {
    char text[32], *end = text + sizeof text, *at = end;
    uint64_t rest = digits < 0 ? -(uint64_t)digits : (uint64_t)digits;
    for (; decimals > 0 && rest % 10 == 0; decimals--) rest /= 10;
    for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && place > 0) *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (digits < 0) *--at = '-';
    buffer_append(&p->line, at, (size_t)(end - at));
}

static bool put_if_huge(stream_printer *p, double value, double limit) {
    if (fabs(value) < limit) return false;
    char text[DBL_MAX_10_EXP + 3];
    snprintf(text, sizeof text, "%.0f", value);
    put(p, isfinite(value) ? text : "null");
    return true;
}

// The fewest decimals that read back as the same float.
static void put_float(stream_printer *p, float value) {
    if (put_if_huge(p, value, 1e15)) return;
    int decimals = 0;
    double scale = 1;
    while (decimals < MAX_DECIMALS && (float)(rint(value * scale) / scale) != value) {
        decimals++;
        scale *= 10;
    }
    put_decimal(p, (int64_t)rint(value * scale), decimals);
}

static void put_double(stream_printer *p, double value) {
    if (!put_if_huge(p, value, 1e14)) put_decimal(p, (int64_t)rint(value * 1e4), DOUBLE_DECIMALS);
}

// Also escapes what JSON allows but a terminal would act on.
static void put_string(stream_printer *p, const char *text) {
    if (!text) {
        put(p, "null");
        return;
    }
    put(p, "\"");
    const char *plain = text, *end = text + strlen(text);
    while (*text) {
        uint32_t code;
        size_t size = text_decode(text, (size_t)(end - text), &code);
        bool quoting = code == '"' || code == '\\';
        if (size && !quoting && !text_steers_display(code)) {
            text += size;
            continue;
        }
        char escape[12] = {'\\', (char)code};
        if (!size || !quoting) snprintf(escape, sizeof escape, "\\u%04x", size ? code : 0xfffd);
        buffer_append(&p->line, plain, (size_t)(text - plain));
        put(p, escape);
        plain = text += size ? size : 1;
    }
    put(p, plain);
    put(p, "\"");
}

static void put_vec3(stream_printer *p, lockon_vec3 v) {
    put(p, "[");
    put_float(p, v.x);
    put(p, ",");
    put_float(p, v.y);
    put(p, ",");
    put_float(p, v.z);
    put(p, "]");
}

static void put_flags(stream_printer *p, uint32_t flags, const name_list *names) {
    const char *separator = "";
    put(p, "[");
    for (uint32_t bit = 0; bit < names->count; bit++) {
        if (!(flags >> bit & 1)) continue;
        put(p, separator);
        put_string(p, names->names[bit]);
        separator = ",";
    }
    put(p, "]");
}

static void put_effects(stream_printer *p, uint32_t set) {
    const char *separator = "";
    put(p, "[");
    for (uint32_t effect = 1; set; effect++, set >>= 1) {
        const char *name = set & 1 ? stream_effect_name(&p->names, effect) : NULL;
        if (!name) continue;
        put(p, separator);
        put_string(p, name);
        separator = ",";
    }
    put(p, "]");
}

void print_scalar(stream_printer *p, const lockon_value *value) {
    char text[QUANTITY_TEXT_BYTES];
    switch (value->kind) {
    case LOCKON_VALUE_NUMBER: put(p, quantity_format(value->number, false, text)); break;
    case LOCKON_VALUE_TEXT: put_string(p, value->text); break;
    case LOCKON_VALUE_BOOLEAN: put(p, value->number != 0 ? "true" : "false"); break;
    default: put(p, "null");
    }
}

static void put_members(stream_printer *p, const schema *s, const void *whole, bool first);

static void put_children(stream_printer *p, const schema_member *m, const void *whole) {
    bool is_list = m->kind == MEMBER_ARRAY || m->kind == MEMBER_LIST;
    size_t count;
    const char *children = schema_children(m, whole, &count);
    if (is_list) put(p, "[");
    for (size_t i = 0; i < count; i++) {
        put(p, i ? ",{" : "{");
        put_members(p, m->child, children + i * m->child->size, true);
        put(p, "}");
    }
    if (is_list) put(p, "]");
}

static void put_value(stream_printer *p, const schema_member *m, const void *whole) {
    const void *value = (const char *)whole + m->offset;
    const uint32_t *number = value;
    char text[EVIDENCE_TEXT_BYTES];
    switch (m->kind) {
    case MEMBER_BOOL: put(p, *(const bool *)value ? "true" : "false"); break;
    case MEMBER_TICK_RATE:
    case MEMBER_U32: put_decimal(p, *number, 0); break;
    case MEMBER_COUNT:
    case MEMBER_I32: put_decimal(p, *(const int32_t *)value, 0); break;
    case MEMBER_TICK: put_decimal(p, *(const lockon_tick *)value, 0); break;
    case MEMBER_DURATION:
        put_float(p, schema_seconds(*(const int32_t *)value, p->names.tick_rate));
        break;
    case MEMBER_FLOAT:
    case MEMBER_LIMIT: put_float(p, *(const float *)value); break;
    case MEMBER_DOUBLE: put_double(p, *(const double *)value); break;
    case MEMBER_VEC3: put_vec3(p, *(const lockon_vec3 *)value); break;
    case MEMBER_TEXT: put_string(p, value); break;
    case MEMBER_VALUE: print_scalar(p, value); break;
    case MEMBER_ENUM: put_string(p, name_of(m->names, *number)); break;
    case MEMBER_FLAGS: put_flags(p, *number, m->names); break;
    case MEMBER_WEAPON: put_string(p, stream_weapon_name(&p->names, *number)); break;
    case MEMBER_TEAM: put_string(p, stream_team_name(&p->names, *number)); break;
    case MEMBER_CLASS: put_string(p, stream_class_name(&p->names, *number)); break;
    case MEMBER_PROFILE: put_string(p, stream_profile_name(&p->names, *number)); break;
    case MEMBER_EFFECT: put_string(p, stream_effect_name(&p->names, *number)); break;
    case MEMBER_EFFECTS: put_effects(p, *number); break;
    case MEMBER_OBJECT: put_string(p, stream_object_name(&p->names, *number)); break;
    case MEMBER_PLAYER_NAME: put_string(p, stream_player_name(&p->names, *number)); break;
    case MEMBER_DESCRIPTION: put_string(p, m->describe(whole, text, sizeof text)); break;
    case MEMBER_NESTED:
    case MEMBER_OPTIONAL:
    case MEMBER_ARRAY:
    case MEMBER_LIST: put_children(p, m, whole); break;
    }
}

static void put_members(stream_printer *p, const schema *s, const void *whole, bool first) {
    for (size_t i = 0; i < s->count; i++) {
        const schema_member *m = schema_member_at(s, i);
        size_t count = 1;
        if (m->kind == MEMBER_OPTIONAL) schema_children(m, whole, &count);
        if (count == 0) continue;
        put(p, first ? "\"" : ",\"");
        put(p, m->key);
        put(p, "\":");
        put_value(p, m, whole);
        first = false;
    }
}

void print_json(stream_printer *p, const stream_frame *frame) {
    const schema *s = stream_schema(frame);
    if (!s) return;
    put(p, "{\"type\":");
    put_string(p, stream_type_name(frame));
    put(p, ",\"tick\":");
    put_decimal(p, frame->tick, 0);
    put_members(p, s, &frame->map, false);
    put(p, "}");
}
