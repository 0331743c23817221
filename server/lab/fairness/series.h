// The values that a flag runs through: `2,6,11 deg/frame`, `pursuit,pn` or `10..30:5`.
#ifndef LAB_SERIES_H
#define LAB_SERIES_H

#include "base/error.h"

enum { MAX_SERIES = 256, SERIES_VALUE_BYTES = 96, MAX_RANGE_M = 1000 };

typedef struct series {
    char values[MAX_SERIES][SERIES_VALUE_BYTES]; // each as a settings file would have it
    size_t count;
} series;

// A list, whose last unit serves the bare numbers before it, or FROM..TO[:STEP] with one unit.
// Without a step a range has ten. `what` starts the error.
bool series_parse(const char *what, const char *text, series *out, lockon_error *error);

// The same for a key. If it takes whole numbers, a range without a step has a whole one.
bool series_parse_key(const char *what, const char *text, bool is_whole, series *out,
                      lockon_error *error);

// Only cuts the text at its commas, and trims each part.
bool series_split(const char *what, const char *text, series *out, lockon_error *error);

typedef struct span {
    double from, to, step; // `step` is 0 if none was given
    char unit[32];
    bool is_whole; // for the caller to set: span_value then gives whole numbers
} span;

bool span_parse(const char *what, const char *text, span *out, lockon_error *error);

// The number, rounded to `digits` significant ones, and the unit.
void span_value(const span *s, double number, int digits, char out[SERIES_VALUE_BYTES]);

// A series of distances, from above 0 to MAX_RANGE_M.
bool series_parse_ranges(const char *text, float ranges_m[MAX_SERIES], size_t *count,
                         lockon_error *error);

#endif
