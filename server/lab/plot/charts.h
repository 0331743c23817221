// The pictures of a sweep, with a panel for each route and one for all that evade.
#ifndef LAB_PLOT_CHARTS_H
#define LAB_PLOT_CHARTS_H

#include "results.h"

// Hit rate against the last thing that varies, with a curve for each value of another.
bool charts_draw_curves(FILE *out, const results *r, lockon_error *error);

// Hit rate over two things that vary.
bool charts_draw_heat_map(FILE *out, const results *r, lockon_error *error);

#endif
