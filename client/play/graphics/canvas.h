// Flat shapes and text, in the points of lens.h. Angles run clockwise from the right.
#ifndef PLAY_CANVAS_H
#define PLAY_CANVAS_H

#include "base/error.h"
#include "font.h"
#include "lens.h"
#include "mesh.h"

typedef struct canvas {
    mesh mesh;
    font *font;
    float pixels_per_point;
    // While it is set, strokes and text come out as a dark border for themselves, and panels not at
    // all. What is drawn so and then again as usual shows on any colour.
    bool bordering;
} canvas;

typedef struct box {
    float x, y, width, height;
} box;

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } alignment;

typedef struct text_style {
    float size;
    colour colour;
    alignment alignment;
    float max_width; // what is longer ends in an ellipsis; 0 for no limit
} text_style;

enum { TEXT_SMALL = 13, TEXT_BODY = 16, TEXT_LARGE = 22, TEXT_TITLE = 34 };

#define STYLE(points, tint, ...) ((text_style){.size = (points), .colour = (tint), __VA_ARGS__})
#define LEFT(points, tint) STYLE(points, tint, .alignment = ALIGN_LEFT)
#define CENTRED(points, tint) STYLE(points, tint, .alignment = ALIGN_CENTRE)
#define RIGHT(points, tint) STYLE(points, tint, .alignment = ALIGN_RIGHT)

spot spot_towards(spot from, float angle_deg, float distance);

void canvas_fill(canvas *c, box b, colour tint);
void canvas_panel(canvas *c, box b, colour tint); // with round corners
void canvas_bar(canvas *c, box b, float share, colour tint);
void canvas_line(canvas *c, spot from, spot to, float width, colour tint);
void canvas_arc(canvas *c, spot centre, float radius, float from_deg, float span_deg, float width,
                colour tint);

// A square that stands on a corner, `radius` from its centre.
void canvas_diamond(canvas *c, spot centre, float radius, float width, colour tint);

// A chevron with its tip at `tip`.
void canvas_arrow(canvas *c, spot tip, float angle_deg, float size, colour tint);

// Fades from `tint` at the edges of `b` to nothing at `depth` within.
void canvas_vignette(canvas *c, box b, float depth, colour tint);

// One line, whose middle is at `at.y`. Control characters are shown as escapes.
void canvas_text(canvas *c, spot at, text_style style, const char *format, ...) PRINTF_LIKE(4, 5);

float canvas_text_width(const canvas *c, float size, const char *text);

// Breaks at spaces to fit the style's max_width. Returns the y of the line after the last.
float canvas_paragraph(canvas *c, spot at, text_style style, const char *text);

// A panel of labels and values under a title.
typedef struct sheet {
    canvas *canvas;
    box rest; // within the margins, from the middle of the next row down
} sheet;

sheet sheet_begin(canvas *c, box b, const char *title);
void sheet_row(sheet *s, const char *label, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
