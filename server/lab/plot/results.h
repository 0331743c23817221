// The lines of `sweep --json`, read back as a table over the things that vary.
#ifndef LAB_PLOT_RESULTS_H
#define LAB_PLOT_RESULTS_H

#include "fairness/grid.h"

enum { MAX_DIMENSIONS = MAX_AXES + 2 };

// The weapon, the range or a varied key.
typedef struct dimension {
    char name[128];
    char unit[32]; // of all its numbers, or empty
    series values; // numbers from the least up and without their unit, then words as they came
    double numbers[MAX_SERIES];
    size_t number_count;
} dimension;

typedef struct result {
    uint8_t at[MAX_DIMENSIONS]; // an index into the values of each dimension
    uint8_t route;              // an index into `routes`
    bool refused;
    uint64_t hits, trials;
    double damage; // the mean; NAN in the results of a release that gave none
} result;

typedef struct results {
    dimension dimensions[MAX_DIMENSIONS]; // weapon, range, then the keys
    size_t dimension_count;
    size_t varying[MAX_DIMENSIONS]; // those with several values
    size_t varying_count;
    dimension routes;
    result *rows;
    size_t row_count;
} results;

// `name` stands for the file in errors. The caller frees `rows`, also on failure.
bool results_parse(results *out, const char *name, const char *text, size_t size,
                   lockon_error *error);

// A value as it is written beside its dimension's name, with its unit. Returns `out`.
const char *results_value(const dimension *d, size_t index, char *out, size_t capacity);

// One place in a chart. With no trials, the sweep left it out or its attack was refused.
typedef struct point {
    hit_rate rate;
    bool refused;
} point;

// Pools the rows of the routes in a set of bits, into a point for each combination of the values
// that vary. The last dimension changes fastest.
void results_pool(const results *r, uint32_t routes, point *out, size_t count);

#endif
