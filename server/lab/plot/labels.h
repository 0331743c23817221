// Labels that keep out of each other's way and, where they can, off what is drawn.
#ifndef LAB_PLOT_LABELS_H
#define LAB_PLOT_LABELS_H

#include "svg.h"

enum { LABEL_CELL_PX = 4, LABEL_COLUMNS = 256, LABEL_ROWS = 160 };

// Start with {x, y}. Labels stay within those axes.
typedef struct labels {
    const scale *x, *y;
    uint8_t cells[LABEL_ROWS][LABEL_COLUMNS];
} labels;

// Notes that a line is drawn there.
void labels_avoid(labels *l, pixel from, pixel to);

// Puts the text near a point, or leaves it out if there is no room.
void labels_add(FILE *out, labels *l, pixel about, const char *colour, const char *format, ...)
    PRINTF_LIKE(5, 6);

#endif
