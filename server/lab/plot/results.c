#include "results.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MAX_ROWS = MAX_CELLS * ROUTE_COUNT };

_Static_assert(MAX_SERIES <= UINT8_MAX + 1, "result.at holds an index into a series");

static bool place_value(dimension *d, const char *text, uint8_t *index, lockon_error *error) {
    size_t i = 0;
    while (i < d->values.count && strcmp(d->values.values[i], text) != 0) i++;
    if (i == MAX_SERIES)
        return error_fail(error, "%s has more than %d values", d->name, MAX_SERIES);
    if (i == d->values.count &&
        !text_copy(d->values.values[d->values.count++], SERIES_VALUE_BYTES, text))
        return error_fail(error, "a value of %s is too long", d->name);
    *index = (uint8_t)i;
    return true;
}

static const char *value_text(const json_t *value, char number[SERIES_VALUE_BYTES]) {
    if (json_is_boolean(value)) return json_is_true(value) ? "true" : "false";
    if (!json_is_number(value)) return json_string_value(value);
    snprintf(number, SERIES_VALUE_BYTES, "%.9g", json_number_value(value));
    return number;
}

static bool place_keys(results *r, json_t *values, result *row, lockon_error *error) {
    const char *key;
    json_t *value;
    if (!r->row_count) {
        json_object_foreach(values, key, value) {
            if (r->dimension_count == MAX_DIMENSIONS) break;
            dimension *d = &r->dimensions[r->dimension_count++];
            text_copy(d->name, sizeof d->name, key);
        }
    }
    for (size_t i = 2; i < r->dimension_count; i++) {
        char number[SERIES_VALUE_BYTES];
        const char *text = value_text(json_object_get(values, r->dimensions[i].name), number);
        if (!text) return error_fail(error, "there is no value of %s", r->dimensions[i].name);
        if (!place_value(&r->dimensions[i], text, &row->at[i], error)) return false;
    }
    return json_object_size(values) + 2 == r->dimension_count ||
           error_fail(error, "other keys vary here than in the first line");
}

static bool add_row(results *r, json_t *line, lockon_error *error) {
    const char *weapon, *route_name;
    double range_m;
    json_int_t hits, trials;
    json_t *values;
    json_error_t cause;
    if (json_unpack_ex(line, &cause, 0, "{ss sF so ss sI sI}", "weapon", &weapon, "range", &range_m,
                       "values", &values, "route", &route_name, "hits", &hits, "trials", &trials))
        return error_fail(error, "%s", cause.text);
    int found = name_find(&route_names, route_name);
    if (found < 0) return error_fail(error, "there is no route \"%.64s\"", route_name);
    if (trials < 1 || trials > INT32_MAX || hits < 0 || hits > trials)
        return error_fail(error, "%lld hits in %lld trials cannot be", hits, trials);
    if (r->row_count == MAX_ROWS) return error_fail(error, "past the limit of %d lines", MAX_ROWS);

    result row = {.route = (route)found, .hits = (uint64_t)hits, .trials = (uint64_t)trials};
    char range[SERIES_VALUE_BYTES];
    snprintf(range, sizeof range, "%g m", range_m);
    if (!place_value(&r->dimensions[0], weapon, &row.at[0], error) ||
        !place_value(&r->dimensions[1], range, &row.at[1], error) ||
        !place_keys(r, values, &row, error))
        return false;
    r->routes |= 1u << found;
    r->rows[r->row_count++] = row;
    return true;
}

bool results_parse(results *out, const char *name, const char *text, size_t size,
                   lockon_error *error) {
    memset(out, 0, sizeof *out);
    text_copy(out->dimensions[0].name, sizeof out->dimensions->name, "weapon");
    text_copy(out->dimensions[1].name, sizeof out->dimensions->name, "range");
    out->dimension_count = 2;
    out->rows = calloc(MAX_ROWS, sizeof *out->rows);
    if (!out->rows) return error_fail(error, "out of memory");
    const char *end = text + size;
    size_t start;
    if (!text_find_start(text, size, &start, error))
        return error_fail(error, "%s: %s", name, error->message);
    text += start;
    for (size_t number = 1; text < end; number++) {
        const char *newline = memchr(text, '\n', (size_t)(end - text));
        size_t length = (size_t)((newline ? newline : end) - text), blanks = 0;
        while (blanks < length && strchr(" \t\r", text[blanks])) blanks++;
        json_t *line = json_loadb(text, length, 0, NULL);
        bool ok = blanks == length ||
                  (line ? add_row(out, line, error) : error_fail(error, "this is not JSON"));
        json_decref(line);
        if (!ok)
            return error_fail(error, "%s:%zu: %s; expected the output of `sweep --json`", name,
                              number, error->message);
        text += length + (newline != NULL);
    }
    for (size_t i = 0; i < out->dimension_count; i++)
        if (out->dimensions[i].values.count > 1) out->varying[out->varying_count++] = i;
    return out->row_count || error_fail(error, "%s: it holds no results", name);
}

hit_rate results_rate(const results *r, const size_t *at, uint32_t routes) {
    uint64_t hits = 0, trials = 0;
    for (const result *row = r->rows; row < r->rows + r->row_count; row++) {
        bool matches = routes >> row->route & 1;
        for (size_t i = 0; matches && i < r->varying_count; i++)
            matches = row->at[r->varying[i]] == at[i];
        if (!matches) continue;
        hits += row->hits;
        trials += row->trials;
    }
    return trials ? hit_rate_of(hits, trials) : (hit_rate){0};
}
