#include "results.h"

#include <assert.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "base/text.h"

enum { MAX_ROWS = MAX_CELLS * MAX_ROUTES };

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

static bool place_keys(results *r, json_t *values, json_t *units, result *row,
                       lockon_error *error) {
    const char *key;
    json_t *value;
    if (!r->row_count) {
        json_object_foreach(values, key, value) {
            if (r->dimension_count == MAX_DIMENSIONS) break;
            dimension *d = &r->dimensions[r->dimension_count++];
            text_copy(d->name, sizeof d->name, key);
            const char *unit = json_string_value(json_object_get(units, key));
            if (unit) text_copy(d->unit, sizeof d->unit, unit);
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
    const char *weapon, *route_name, *verdict = "ok";
    double range_m, damage = NAN;
    json_int_t hits, trials;
    json_t *values;
    json_error_t cause;
    if (json_unpack_ex(line, &cause, 0, "{ss sF so ss sI sI s?F s?s}", "weapon", &weapon, "range",
                       &range_m, "values", &values, "route", &route_name, "hits", &hits, "trials",
                       &trials, "expectedDamage", &damage, "verdict", &verdict))
        return error_fail(error, "%s", cause.text);
    if (damage < 0 || damage > 1e30) return error_fail(error, "a damage of %g cannot be", damage);
    if (trials < 1 || trials > INT32_MAX || hits < 0 || hits > trials)
        return error_fail(error, "%lld hits in %lld trials cannot be", hits, trials);
    if (r->row_count == MAX_ROWS) return error_fail(error, "past the limit of %d lines", MAX_ROWS);

    result row = {.refused = strcmp(verdict, "ok") != 0,
                  .hits = (uint64_t)hits,
                  .trials = (uint64_t)trials,
                  .damage = damage};
    char range[SERIES_VALUE_BYTES];
    snprintf(range, sizeof range, "%g m", range_m);
    if (!place_value(&r->dimensions[0], weapon, &row.at[0], error) ||
        !place_value(&r->dimensions[1], range, &row.at[1], error) ||
        !place_value(&r->routes, route_name, &row.route, error) ||
        !place_keys(r, values, json_object_get(line, "units"), &row, error))
        return false;
    if (row.route == MAX_ROUTES)
        return error_fail(error, "past the limit of %d routes", MAX_ROUTES);
    r->rows[r->row_count++] = row;
    return true;
}

// ---- Putting a dimension's values in order

// What a number is in the base unit, of which a bare one is a multiple; NAN if it is no such thing.
static double in_base(const char *text, const char *base) {
    quantity q;
    if (!quantity_split(text, &q, NULL)) return NAN;
    double factor = *q.unit ? quantity_factor(q.unit, base) : 1;
    return factor > 0 && isfinite(q.number * factor) ? q.number * factor : NAN;
}

// Gives each value's number in one unit, which is the first that is written out or else the key's.
static void choose_unit(dimension *d, double numbers[MAX_SERIES]) {
    static const char *const bases[] = {"s", "deg/s", "deg", "m", "m/s", "m/s2", "%"};
    char base[sizeof d->unit];
    memcpy(base, d->unit, sizeof base);
    double factor = 1;
    bool written = false;
    for (size_t i = 0; i < d->values.count && !written; i++) {
        quantity q;
        if (!quantity_split(d->values.values[i], &q, NULL) || !*q.unit) continue;
        for (size_t b = 0; b < sizeof bases / sizeof *bases && !written; b++) {
            written = quantity_factor(q.unit, bases[b]) > 0;
            if (!written) continue;
            factor = quantity_factor(q.unit, bases[b]);
            text_copy(base, sizeof base, bases[b]);
            text_copy(d->unit, sizeof d->unit, q.unit);
        }
    }
    if (!written && strcmp(base, "%") == 0) factor = 0.01; // a bare share is of 1
    for (size_t i = 0; i < d->values.count; i++)
        numbers[i] = in_base(d->values.values[i], base) / factor;
}

static bool comes_before(double a, double b) {
    return a < b || (!isnan(a) && isnan(b));
}

static void put_in_order(results *r, size_t index) {
    dimension *d = &r->dimensions[index];
    double numbers[MAX_SERIES] = {0};
    uint8_t places[MAX_SERIES] = {0};
    choose_unit(d, numbers);
    series sorted = {.count = d->values.count};
    for (size_t i = 0; i < sorted.count; i++) {
        for (size_t j = 0; j < sorted.count; j++)
            places[i] += j < i ? !comes_before(numbers[i], numbers[j])
                               : comes_before(numbers[j], numbers[i]);
        d->numbers[places[i]] = numbers[i];
        d->number_count += !isnan(numbers[i]);
        if (isnan(numbers[i]))
            memcpy(sorted.values[places[i]], d->values.values[i], SERIES_VALUE_BYTES);
        else
            snprintf(sorted.values[places[i]], SERIES_VALUE_BYTES, "%g", numbers[i]);
    }
    d->values = sorted;
    if (!d->number_count) *d->unit = '\0';
    for (result *row = r->rows; row < r->rows + r->row_count; row++)
        row->at[index] = places[row->at[index]];
}

// ---- The whole table

bool results_parse(results *out, const char *name, const char *text, size_t size,
                   lockon_error *error) {
    memset(out, 0, sizeof *out);
    text_copy(out->dimensions[0].name, sizeof out->dimensions->name, "weapon");
    text_copy(out->dimensions[1].name, sizeof out->dimensions->name, "range");
    text_copy(out->routes.name, sizeof out->routes.name, "route");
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
    for (size_t i = 1; i < out->dimension_count; i++) put_in_order(out, i); // a weapon is a name
    for (size_t i = 0; i < out->dimension_count; i++)
        if (out->dimensions[i].values.count > 1) out->varying[out->varying_count++] = i;
    return out->row_count || error_fail(error, "%s: it holds no results", name);
}

const char *results_value(const dimension *d, size_t index, char *out, size_t capacity) {
    const char *unit = index < d->number_count ? d->unit : "";
    snprintf(out, capacity, "%s%s%s", d->values.values[index], *unit && *unit != '%' ? " " : "",
             unit);
    return out;
}

void results_pool(const results *r, uint32_t routes, point *out, size_t count) {
    memset(out, 0, count * sizeof *out);
    for (const result *row = r->rows; row < r->rows + r->row_count; row++) {
        if (!(routes >> row->route & 1)) continue;
        size_t index = 0;
        for (size_t i = 0; i < r->varying_count; i++)
            index = index * r->dimensions[r->varying[i]].values.count + row->at[r->varying[i]];
        assert(index < count);
        out[index].refused |= row->refused;
        if (row->refused) continue;
        out[index].rate.hits += row->hits;
        out[index].rate.trials += row->trials;
        out[index].rate.damage += row->damage * (double)row->trials;
    }
    for (point *p = out; p < out + count; p++) {
        if (!p->rate.trials) continue;
        double damage = p->rate.damage / (double)p->rate.trials;
        p->rate = hit_rate_of(p->rate.hits, p->rate.trials);
        p->rate.damage = damage;
    }
}
