// The lines of `sweep --json`, read back as a table over the things that vary.
#ifndef LAB_PLOT_RESULTS_H
#define LAB_PLOT_RESULTS_H

#include "fairness/grid.h"

enum { MAX_DIMENSIONS = MAX_AXES + 2 };

// The weapon, the range or a varied key.
typedef struct dimension {
    char name[128];
    series values; // in the order in which they came
} dimension;

typedef struct result {
    uint8_t at[MAX_DIMENSIONS]; // an index into the values of each dimension
    route route;
    uint64_t hits, trials;
} result;

typedef struct results {
    dimension dimensions[MAX_DIMENSIONS]; // weapon, range, then the keys
    size_t dimension_count;
    size_t varying[MAX_DIMENSIONS]; // those with several values
    size_t varying_count;
    uint32_t routes; // a bit for each
    result *rows;
    size_t row_count;
} results;

// `name` stands for the file in errors. The caller frees `rows`, also on failure.
bool results_parse(results *out, const char *name, const char *text, size_t size,
                   lockon_error *error);

// Over the rows of these routes that match `at`, which holds a value's index for each dimension
// that varies. Its `trials` is 0 if there are none.
hit_rate results_rate(const results *r, const size_t *at, uint32_t routes);

#endif
