// The pictures of a sweep, with a panel for each route and one for all that evade.
#ifndef LAB_PLOT_CHARTS_H
#define LAB_PLOT_CHARTS_H

#include "results.h"

// The hit rate, or the expected damage, against the last thing that varies, with a curve for each
// value of another.
bool charts_draw_curves(FILE *out, const results *r, bool of_damage, lockon_error *error);

// The same over two things that vary, as colours.
bool charts_draw_heat_map(FILE *out, const results *r, bool of_damage, lockon_error *error);

#endif
