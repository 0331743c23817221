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
    const char *unit; // of the key, or NULL
    series series;
    bool has_effect;   // on the bench, once grid_check has run
    bool has_mattered; // to some trial, among the cells that grid_note_trace has been given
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
    // What the class can do in any cell, once grid_check has run.
    uint32_t routes;
    control_set controls;
    uint64_t traces[MAX_CELLS];
} grid;

typedef struct cell {
    const char *weapon;
    float range_m;
    const char *values[MAX_AXES];
} cell;

// What the bench made of a cell.
typedef struct measured {
    cell cell;
    lockon_verdict verdict;
    double full_damage;        // if every shot were to hit
    char caveat[CAVEAT_BYTES]; // or empty
    trial_results results;
} measured;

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

// Runs the plan's trials on a cell's bench, and fills in all but `out->cell`.
bool grid_measure(const duel *d, trial_plan *plan, measured *out, lockon_error *error);

// Takes the trace of each cell's trials, in order, to find the axes that matter.
void grid_note_trace(grid *g, size_t index, uint64_t trace);

#endif
