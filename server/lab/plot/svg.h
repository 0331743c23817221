// Writing SVG: shapes, text that stays text, and axes.
#ifndef LAB_PLOT_SVG_H
#define LAB_PLOT_SVG_H

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"

enum { SVG_MARGIN = 20, SVG_HEADING_HEIGHT = 66, SVG_LINE_HEIGHT = 18, SVG_TEXT_BYTES = 256 };

#define SVG_INK "#1f2937"
#define SVG_GREY "#6b7280"

typedef struct pixel {
    double x, y;
} pixel;

typedef struct pen {
    const char *colour;
    double width;
    const char *dashes; // or NULL
} pen;

// Colours that stay apart under the common kinds of colour blindness. They repeat past the last.
enum { SVG_COLOURS = 8 };
const char *svg_colour(size_t index);

void svg_begin(FILE *out, pixel size, const char *title, const char *subtitle);
void svg_end(FILE *out);

// `style` is any of: middle, end, strong, halo, upright.
void svg_text(FILE *out, pixel at, const char *style, const char *colour, const char *format, ...)
    PRINTF_LIKE(5, 6);
double svg_text_width(const char *text); // an estimate, on the wide side

void svg_line(FILE *out, pixel from, pixel to, pen p);
void svg_circle(FILE *out, pixel centre, double radius, const char *fill, pen p);
void svg_rectangle(FILE *out, pixel a, pixel b, double rounding, const char *fill, double opacity);

// A line through points, or with a fill a translucent area: open, one point or more, close.
void svg_path_open(FILE *out, const char *fill, pen p);
void svg_path_point(FILE *out, pixel at);
void svg_path_close(FILE *out);

// One axis. `low` is drawn at `from`.
typedef struct scale {
    double low, high;
    double from, to; // pixels
} scale;

double scale_at(const scale *s, double value);

// 1, 2 or 5 times a power of ten, and at least `least`.
double round_step(double least);

// Grid lines at round values, and their numbers below or to the left.
void svg_grid_x(FILE *out, const scale *x, const scale *y);
void svg_grid_y(FILE *out, const scale *x, const scale *y);
void svg_border(FILE *out, const scale *x, const scale *y);

// What is drawn between these two is cut off at the axes.
void svg_clip_open(FILE *out, const scale *x, const scale *y);
void svg_clip_close(FILE *out);

#endif
