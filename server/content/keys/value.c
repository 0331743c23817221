#include "value.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/quantity.h"
#include "phrase.h"

typedef union stored {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
} stored;

double field_load(const void *owner, key_field field) {
    assert(field.size <= sizeof(stored));
    stored s = {.u64 = 0};
    memcpy(&s, (const char *)owner + field.offset, field.size);
    if (field.storage == KEY_STORE_REAL) return field.size == sizeof s.f32 ? s.f32 : s.f64;
    bool is_signed = field.storage == KEY_STORE_SIGNED;
    switch (field.size) {
    case 1: return is_signed ? (double)s.i8 : (double)s.u8;
    case 2: return is_signed ? (double)s.i16 : (double)s.u16;
    case 4: return is_signed ? (double)s.i32 : (double)s.u32;
    default: return is_signed ? (double)s.i64 : (double)s.u64;
    }
}

void field_store(void *owner, key_field field, double value) {
    assert(field.size <= sizeof(stored));
    stored s;
    if (field.storage == KEY_STORE_REAL) {
        s = field.size == sizeof s.f32 ? (stored){.f32 = (float)value} : (stored){.f64 = value};
    } else {
        uint64_t bits = (uint64_t)(int64_t)value;
        s = field.size == 1   ? (stored){.u8 = (uint8_t)bits}
            : field.size == 2 ? (stored){.u16 = (uint16_t)bits}
            : field.size == 4 ? (stored){.u32 = (uint32_t)bits}
                              : (stored){.u64 = bits};
    }
    memcpy((char *)owner + field.offset, &s, field.size);
}

// Whether the row's field would hold the same for both.
static bool same_stored(const key_row *row, double a, double b) {
    key_field field = {0, row->field.size, row->field.storage};
    stored x, y;
    field_store(&x, field, a);
    field_store(&y, field, b);
    return field_load(&x, field) == field_load(&y, field);
}

static bool stores_ticks(const key_row *row) {
    return row->type == KEY_TYPE_DURATION && row->field.storage != KEY_STORE_REAL;
}

const key_word *value_words(const key_row *row) {
    static const key_word unlimited[] = {{"unlimited", INFINITY}, {NULL, 0}};
    if (row->words) return row->words;
    return row->type == KEY_TYPE_TURN_RATE ? unlimited : unlimited + 1;
}

const key_word *value_find_word(const key_row *row, const char *text) {
    for (const key_word *w = value_words(row); w->word; w++)
        if (name_find(&(name_list){&w->word, 1}, text) == 0) return w;
    return NULL;
}

const char *value_word_for(const key_row *row, double value) {
    for (const key_word *w = value_words(row); w->word; w++)
        if (same_stored(row, w->value, value)) return w->word;
    return NULL;
}

int value_truth(const char *text) {
    int index = name_find(KEY_NAMES("false", "true", "no", "yes", "off", "on"), text);
    return index < 0 ? -1 : index % 2;
}

static void append(char *out, const char *separator, const char *text) {
    size_t length = strlen(out);
    snprintf(out + length, VALUE_RULE_BYTES - length, "%s%s", length ? separator : "", text);
}

bool value_takes_name(const key_row *row, uint32_t index) {
    return index >= 32 || !(row->barred_names >> index & 1);
}

const char *value_rule(const key_row *row, char out[VALUE_RULE_BYTES]) {
    char min[QUANTITY_TEXT_BYTES], max[QUANTITY_TEXT_BYTES];
    out[0] = '\0';
    if (row->type == KEY_TYPE_BOOL) {
        append(out, "", "true or false");
    } else if (row->names) {
        for (uint32_t i = 0; i < row->names->count; i++)
            if (value_takes_name(row, i)) append(out, ", ", row->names->names[i]);
    } else {
        bool shows_unit = row->unit && strcmp(row->unit, "%") != 0;
        snprintf(out, VALUE_RULE_BYTES, "%s%s to %s%s%s",
                 row->type == KEY_TYPE_INTEGER ? "a whole number from " : "",
                 quantity_format(row->min, row->type != KEY_TYPE_INTEGER, min),
                 quantity_format(row->max, row->type != KEY_TYPE_INTEGER, max),
                 shows_unit ? " " : "", shows_unit ? row->unit : "");
    }
    for (const key_word *w = value_words(row); w->word; w++) append(out, ", or ", w->word);
    return out;
}

// In the row's base unit.
static bool parse_number(const key_row *row, const char *text, double *number,
                         lockon_error *error) {
    bool parsed = row->type == KEY_TYPE_DURATION ? duration_parse(text, M_IS_METRES, number, error)
                                                 : quantity_parse(text, row->unit, number, error);
    if (!parsed) return false;
    if (row->type == KEY_TYPE_INTEGER && *number != floor(*number))
        return error_fail(error, "is not a whole number");
    // A limit that is itself a fraction, such as one frame, must admit its own printed form.
    double slack = row->type == KEY_TYPE_INTEGER ? 0 : 1e-7;
    if (*number < row->min - slack * fabs(row->min) || *number > row->max + slack * fabs(row->max))
        return error_fail(error, "is out of range");
    return true;
}

static bool parse_name(const key_row *row, const char *text, double *value, lockon_error *error) {
    int index = name_find(row->names, text);
    *value = index;
    char advice[VALUE_RULE_BYTES];
    if (index >= 0)
        return value_takes_name(row, (uint32_t)index) ||
               error_fail(error, "cannot be given here (allowed: %s)", value_rule(row, advice));
    choices c = {.wrong = text};
    for (uint32_t i = 0; i < row->names->count; i++)
        if (value_takes_name(row, i)) choices_add(&c, row->names->names[i]);
    for (const key_word *w = value_words(row); w->word; w++) choices_add(&c, w->word);
    return error_fail(error, "is unknown; %s", choices_advice(&c, advice, sizeof advice));
}

bool value_parse(const key_row *row, const char *text, int32_t tick_rate, double *value,
                 lockon_error *error) {
    const key_word *word = value_find_word(row, text);
    if (word) {
        *value = word->value;
        return true;
    }
    if (row->names) return parse_name(row, text, value, error);
    if (row->type == KEY_TYPE_BOOL) {
        *value = value_truth(text);
        return *value >= 0 || error_fail(error, "is neither true nor false");
    }
    lockon_error cause;
    char rule[VALUE_RULE_BYTES];
    if (!parse_number(row, text, value, &cause))
        return error_fail(error, "%s (allowed: %s)", cause.message, value_rule(row, rule));
    // What may not be zero stays above zero at a low tick rate.
    if (stores_ticks(row))
        *value = fmax((double)quantity_ticks(*value, tick_rate), row->min > 0 ? 1 : -INFINITY);
    return true;
}

static bool try_text(const key_row *row, double value, int32_t tick_rate, double number,
                     const char *unit, char *out) {
    char digits[QUANTITY_TEXT_BYTES];
    bool single = row->field.storage == KEY_STORE_REAL && row->field.size == sizeof(float);
    snprintf(out, VALUE_TEXT_BYTES, "%s%s", quantity_format(number, single, digits), unit);
    double back;
    return value_parse(row, out, tick_rate, &back, NULL) && same_stored(row, back, value);
}

static bool format_duration(const key_row *row, double value, int32_t tick_rate, char *out) {
    double seconds = stores_ticks(row) ? value / tick_rate : value;
    double frames = round(seconds * FRAMES_PER_SECOND), ms = round(seconds * 1000);
    bool whole_ms = fabs(ms - seconds * 1000) < 1e-3;
    if (!whole_ms && fabs(frames - seconds * FRAMES_PER_SECOND) < 1e-4 &&
        try_text(row, value, tick_rate, frames, frames == 1 ? " frame" : " frames", out))
        return true;
    if (ms > 0 && ms < 1000 && try_text(row, value, tick_rate, ms, " ms", out)) return true;
    // Rounding to ticks can have carried a value just past the range that it came from.
    return try_text(row, value, tick_rate, ms / 1000, " s", out) ||
           try_text(row, value, tick_rate, seconds, " s", out) ||
           try_text(row, value, tick_rate, fmin(fmax(seconds, row->min), row->max), " s", out);
}

bool value_format(const key_row *row, double value, int32_t tick_rate, char out[VALUE_TEXT_BYTES]) {
    const char *word = value_word_for(row, value);
    if (!word && row->type == KEY_TYPE_BOOL) word = value != 0 ? "true" : "false";
    if (!word && row->names) word = name_of(row->names, (uint32_t)value);
    if (word) {
        snprintf(out, VALUE_TEXT_BYTES, "%s", word);
        return true;
    }
    if (row->type == KEY_TYPE_DURATION) return format_duration(row, value, tick_rate, out);
    if (row->type != KEY_TYPE_TURN_RATE) return try_text(row, value, tick_rate, value, "", out);
    double per_frame = round(value / FRAMES_PER_SECOND * 2) / 2;
    return try_text(row, value, tick_rate, per_frame, " deg/frame", out) ||
           try_text(row, value, tick_rate, value, " deg/s", out);
}
