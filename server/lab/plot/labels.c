#include "labels.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>

enum { TEXT_HEIGHT = 14, GAP_PX = 9, RINGS = 4, COST_OF_A_RING = 3, MOST_STEPS = 512 };
enum { CELL_FREE, CELL_INKED, CELL_TAKEN };

// NULL outside the axes.
static uint8_t *cell_at(labels *l, pixel at) {
    double top = fmin(l->y->from, l->y->to);
    double column = (at.x - l->x->from) / LABEL_CELL_PX, row = (at.y - top) / LABEL_CELL_PX;
    bool inside = column >= 0 && column < LABEL_COLUMNS && at.x <= l->x->to && row >= 0 &&
                  row < LABEL_ROWS && at.y <= fmax(l->y->from, l->y->to);
    return inside ? &l->cells[(size_t)row][(size_t)column] : NULL;
}

void labels_avoid(labels *l, pixel from, pixel to) {
    int steps = 1 + (int)fmin(hypot(to.x - from.x, to.y - from.y) * 2 / LABEL_CELL_PX, MOST_STEPS);
    for (int i = 0; i <= steps; i++) {
        uint8_t *cell = cell_at(
            l, (pixel){from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps});
        if (cell && *cell == CELL_FREE) *cell = CELL_INKED;
    }
}

// How many inked cells a label there would cover, or INT_MAX if it cannot go there.
static int cover(labels *l, pixel corner, double width, bool take) {
    int inked = 0;
    for (int down = 0; down <= TEXT_HEIGHT; down += LABEL_CELL_PX - 1) {
        for (int across = 0; across <= width; across += LABEL_CELL_PX) {
            uint8_t *cell = cell_at(l, (pixel){corner.x + across, corner.y + down});
            if (cell && take) *cell = CELL_TAKEN;
            if (!take && (!cell || *cell == CELL_TAKEN)) return INT_MAX;
            inked += cell && *cell == CELL_INKED;
        }
    }
    return inked;
}

// Eight ways from the point, then the same farther out.
static pixel way_of(int place) {
    static const pixel ways[] = {{0, -1}, {1, 0},   {0, 1}, {-1, 0},
                                 {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};
    return ways[place % 8];
}

static pixel anchor_of(pixel about, int place) {
    int ring = place / 8;
    double gap = GAP_PX + ring * TEXT_HEIGHT;
    return (pixel){about.x + way_of(place).x * gap, about.y + way_of(place).y * gap};
}

static pixel corner_of(pixel about, int place, double width) {
    pixel anchor = anchor_of(about, place), way = way_of(place);
    return (pixel){anchor.x + (way.x - 1) * width / 2, anchor.y + (way.y - 1) * TEXT_HEIGHT / 2};
}

void labels_add(FILE *out, labels *l, pixel about, const char *colour, const char *format, ...) {
    char text[SVG_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    double width = svg_text_width(text);
    int best = -1, least_cost = INT_MAX;
    for (int place = 0; place < 8 * RINGS; place++) {
        int inked = cover(l, corner_of(about, place, width), width, false);
        if (inked >= least_cost - place / 8 * COST_OF_A_RING) continue;
        least_cost = inked + place / 8 * COST_OF_A_RING;
        best = place;
    }
    if (best < 0 || !cell_at(l, about)) return;
    pixel corner = corner_of(about, best, width), anchor = anchor_of(about, best);
    cover(l, corner, width, true);
    if (best >= 8) svg_line(out, about, anchor, (pen){colour, 0.5, NULL});
    double way = way_of(best).x;
    svg_text(out, (pixel){anchor.x, corner.y + TEXT_HEIGHT - 3},
             way > 0   ? "halo"
             : way < 0 ? "halo end"
                       : "halo middle",
             colour, "%s", text);
}
