// The picture of a scenario: each take from above and from the side, all at one scale.
#ifndef LAB_PLOT_PATHS_H
#define LAB_PLOT_PATHS_H

#include "view.h"

void paths_draw(FILE *out, const char *title, const take *takes, size_t count);

#endif
