// The band that a weapon should lie in, and the search for a value of a key that puts it there.
#ifndef LAB_BAND_H
#define LAB_BAND_H

#include "grid.h"

typedef struct band {
    double low, high;
    bool of_damage; // it bounds the share of the full damage, and not the hit rate
} band;

// `text` is such as 40-55%, and `what` is NULL, "hits" or "damage".
bool band_parse(const char *text, const char *what, band *out, lockon_error *error);

// The figure that the band bounds, over the routes that evade.
double band_figure(const band *b, const measured *m);

// False also for an attack that was refused, which measures nothing.
bool band_holds(const band *b, const measured *m);

enum { SOLVE_SAMPLES = 9, SOLVE_HALVINGS = 10 };

// Gives an axis the values that a search starts with, so that grid_check can try them.
void band_sample(const span *range, axis *out);

typedef struct solution {
    measured best;
    bool found;
    // A value that was passed over because the weapon fails there on a still target, or empty.
    char passed_over[SERIES_VALUE_BYTES];
} solution;

// Searches the last axis of a grid that has no other choices, and leaves it the best value first.
bool band_solve(const band *b, const span *range, grid *g, trial_plan *plan, solution *out,
                lockon_error *error);

#endif
