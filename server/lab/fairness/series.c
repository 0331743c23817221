#include "series.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"

enum { DEFAULT_STEPS = 10 };

static bool copy_trimmed(const char *what, const char *start, const char *end, char *out,
                         lockon_error *error) {
    while (start < end && *start == ' ') start++;
    while (end > start && end[-1] == ' ') end--;
    if (start == end) return error_fail(error, "%s: a value is empty", what);
    if (end - start >= SERIES_VALUE_BYTES)
        return error_fail(error, "%s: a value has at most %d bytes", what, SERIES_VALUE_BYTES - 1);
    snprintf(out, SERIES_VALUE_BYTES, "%.*s", (int)(end - start), start);
    return true;
}

static bool read_part(const char *what, const char *start, const char *end, span *s, double *number,
                      lockon_error *error) {
    char text[SERIES_VALUE_BYTES];
    quantity q;
    lockon_error cause;
    if (!copy_trimmed(what, start, end, text, error)) return false;
    if (!quantity_split(text, &q, &cause))
        return error_fail(error, "%s: \"%s\" %s", what, text, cause.message);
    if (*q.unit && *s->unit && strcmp(q.unit, s->unit) != 0)
        return error_fail(error, "%s: a range takes one unit, not %s and %s", what, s->unit,
                          q.unit);
    if (*q.unit) snprintf(s->unit, sizeof s->unit, "%s", q.unit);
    *number = q.number;
    return true;
}

bool span_parse(const char *what, const char *text, span *out, lockon_error *error) {
    const char *dots = strstr(text, ".."), *end = text + strlen(text);
    if (!dots) return error_fail(error, "%s: expected FROM..TO, not \"%.64s\"", what, text);
    const char *colon = strchr(dots, ':');
    *out = (span){0};
    if (!read_part(what, text, dots, out, &out->from, error) ||
        !read_part(what, dots + 2, colon ? colon : end, out, &out->to, error) ||
        (colon && !read_part(what, colon + 1, end, out, &out->step, error)))
        return false;
    if (out->to < out->from)
        return error_fail(error, "%s: the range is empty, since %g is below %g", what, out->to,
                          out->from);
    return !colon || out->step > 0 || error_fail(error, "%s: the step must be above 0", what);
}

void span_value(const span *s, double number, int digits, char out[SERIES_VALUE_BYTES]) {
    char rounded[QUANTITY_TEXT_BYTES];
    snprintf(rounded, sizeof rounded, "%.*g", digits, s->is_whole ? round(number) : number);
    snprintf(out, SERIES_VALUE_BYTES, "%s%s%s",
             quantity_format(strtod(rounded, NULL), false, rounded), *s->unit ? " " : "", s->unit);
}

static bool expand_span(const char *what, const char *text, bool is_whole, series *out,
                        lockon_error *error) {
    span s;
    if (!span_parse(what, text, &s, error)) return false;
    double even = s.to > s.from ? (s.to - s.from) / DEFAULT_STEPS : 1;
    if (s.step == 0) s.step = is_whole ? ceil(even) : even;
    double count = floor((s.to - s.from) / s.step + 1e-9) + 1;
    if (!(count <= MAX_SERIES))
        return error_fail(error, "%s: %.6g values are past the limit of %d", what, count,
                          MAX_SERIES);
    for (out->count = 0; out->count < (size_t)count; out->count++)
        span_value(&s, s.from + s.step * (double)out->count, 9, out->values[out->count]);
    return true;
}

static void share_last_unit(series *s) {
    const char *unit = "";
    for (size_t i = s->count; i-- > 0;) {
        quantity q;
        if (!quantity_split(s->values[i], &q, NULL)) continue;
        size_t length = strlen(s->values[i]);
        if (*q.unit) {
            unit = q.unit;
        } else if (*unit && length + strlen(unit) + 1 < SERIES_VALUE_BYTES) {
            s->values[i][length] = ' ';
            memmove(s->values[i] + length + 1, unit, strlen(unit) + 1);
        }
    }
}

bool series_parse(const char *what, const char *text, series *out, lockon_error *error) {
    return series_parse_key(what, text, false, out, error);
}

bool series_parse_key(const char *what, const char *text, bool is_whole, series *out,
                      lockon_error *error) {
    if (!text[strspn(text, " ")]) return error_fail(error, "%s: the range is empty", what);
    if (strstr(text, "..")) return expand_span(what, text, is_whole, out, error);
    if (!series_split(what, text, out, error)) return false;
    share_last_unit(out);
    return true;
}

bool series_split(const char *what, const char *text, series *out, lockon_error *error) {
    out->count = 0;
    int depth = 0; // a comma within [x, y, z] separates nothing
    for (const char *start = text, *c = text;; c++) {
        depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
        if (*c && (*c != ',' || depth > 0)) continue;
        if (out->count == MAX_SERIES)
            return error_fail(error, "%s: past the limit of %d values", what, MAX_SERIES);
        if (!copy_trimmed(what, start, c, out->values[out->count++], error)) return false;
        if (!*c) return true;
        start = c + 1;
    }
}

bool series_parse_ranges(const char *text, float ranges_m[MAX_SERIES], size_t *count,
                         lockon_error *error) {
    series s;
    if (!series_parse("--range", text, &s, error)) return false;
    for (*count = 0; *count < s.count; ++*count) {
        quantity q;
        const char *value = s.values[*count];
        double metres = quantity_split(value, &q, NULL)
                            ? q.number * (*q.unit ? quantity_factor(q.unit, "m") : 1)
                            : 0;
        if (metres < 0.01 || metres > MAX_RANGE_M)
            return error_fail(error, "--range: \"%s\" is not a distance from 0.01 to %d m", value,
                              MAX_RANGE_M);
        ranges_m[*count] = (float)metres;
    }
    return true;
}
