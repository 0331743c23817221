// The cells of a sweep: every combination of weapon, range and varied key.
#ifndef LAB_GRID_H
#define LAB_GRID_H

#include "series.h"
#include "trials.h"

enum { MAX_AXES = 8, MAX_CELLS = 10000 };

typedef struct axis {
    char key[128]; // as it was typed
    const char *flag_name;
    bool is_whole;
    series series;
    bool has_effect; // on the bench, once grid_check has run
} axis;

typedef struct grid {
    document *document;
    const char *class_name;
    series weapons;
    float ranges_m[MAX_SERIES];
    size_t range_count;
    axis axes[MAX_AXES];
    size_t axis_count;
    settings settings; // of the last cell that was read
} grid;

typedef struct cell {
    const char *weapon;
    float range_m;
    const char *values[MAX_AXES];
} cell;

// A double, since a mistaken sweep can have more than any integer holds.
double grid_size(const grid *g);

// Of both actors, in the last settings that were read.
const class_settings *grid_class(const grid *g);

// Reads the cell's settings into the grid. The last axis changes fastest.
bool grid_read(grid *g, size_t index, cell *out, lockon_error *error);

// What the last settings that were read tell of the axis's key, when it is `weapon` that is tried.
bool grid_key_facts(const grid *g, const axis *a, const char *weapon, key_facts *out,
                    lockon_error *error);

// Reads every cell, of at most MAX_CELLS, so that a mistake shows before the first trial.
bool grid_check(grid *g, lockon_error *error);

// grid_read, and the bench for those settings.
duel *grid_duel(grid *g, size_t index, cell *out, lockon_error *error);

#endif
