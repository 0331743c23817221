// A panel of labels and values under a title.
#ifndef PLAY_SHEET_H
#define PLAY_SHEET_H

#include "canvas.h"

typedef struct sheet {
    canvas *canvas;
    box rest; // within the margins, from the middle of the next row down
} sheet;

sheet sheet_begin(canvas *c, box b, const char *title);
void sheet_row(sheet *s, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
