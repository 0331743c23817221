#include "canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "gpu.h"
#include "math/trig.h"

enum { LINE_BYTES = 512, ELLIPSIS = 0x2026 };

// In points, and never so thin that smoothing makes it pale.
static float border_width(const canvas *c) {
    return float_max(1.5f, 1.5f / c->pixels_per_point);
}

static colour border_colour(colour tint) {
    return colour_faded(BLACK, 1.5f * tint.a);
}

spot spot_towards(spot from, float angle_deg, float distance) {
    return (spot){from.x + distance * trig_cos(angle_deg), from.y + distance * trig_sin(angle_deg)};
}

static vertex solid(float x, float y, colour tint) {
    return (vertex){{x, y, 0}, {0, 1, 0}, tint};
}

void canvas_fill(canvas *c, box b, colour tint) {
    const float right = b.x + b.width, bottom = b.y + b.height;
    mesh_quad(&c->mesh, solid(b.x, b.y, tint), solid(right, b.y, tint), solid(right, bottom, tint),
              solid(b.x, bottom, tint));
}

void canvas_panel(canvas *c, box b, colour tint) {
    enum { CORNER_POINTS = 5, POINTS = 4 * CORNER_POINTS };
    if (c->bordering) return;
    const float radius = float_min(7, float_min(b.width, b.height) / 2);
    vertex outline[POINTS];
    for (int i = 0; i < POINTS; i++) {
        const int corner = i / CORNER_POINTS; // clockwise from the bottom right
        const spot centre = {corner == 0 || corner == 3 ? b.x + b.width - radius : b.x + radius,
                             corner < 2 ? b.y + b.height - radius : b.y + radius};
        const spot p =
            spot_towards(centre, 90.f * (float)(i - corner) / (CORNER_POINTS - 1), radius);
        outline[i] = solid(p.x, p.y, tint);
    }
    for (int i = 2; i < POINTS; i++)
        mesh_add(&c->mesh, (vertex[]){outline[0], outline[i - 1], outline[i]}, 3);
}

void canvas_bar(canvas *c, box b, float share, colour tint) {
    canvas_panel(c, b, colour_faded(BLACK, 0.55f * tint.a));
    b.width *= float_clamp(share, 0, 1);
    canvas_panel(c, b, tint);
}

// On one side of a stroke, a pixel past its edge so that the shader can smooth that.
static vertex stroke_edge(const canvas *c, spot middle, float across_deg, float side, float width,
                          colour tint) {
    const float half_px = width * c->pixels_per_point / 2, out_px = side * (half_px + 1);
    const spot p = spot_towards(middle, across_deg, out_px / c->pixels_per_point);
    return (vertex){{p.x, p.y, 0}, {out_px, half_px, 0}, tint};
}

static void stroke(canvas *c, spot a, float across_a_deg, spot b, float across_b_deg, float width,
                   colour tint) {
    if (c->bordering) {
        width += 2 * border_width(c);
        tint = border_colour(tint);
    }
    mesh_quad(&c->mesh, stroke_edge(c, a, across_a_deg, -1, width, tint),
              stroke_edge(c, a, across_a_deg, 1, width, tint),
              stroke_edge(c, b, across_b_deg, 1, width, tint),
              stroke_edge(c, b, across_b_deg, -1, width, tint));
}

void canvas_line(canvas *c, spot from, spot to, float width, colour tint) {
    const float across_deg = trig_atan2(to.y - from.y, to.x - from.x) + 90;
    if (c->bordering) {
        from = spot_towards(from, across_deg + 90, border_width(c));
        to = spot_towards(to, across_deg - 90, border_width(c));
    }
    stroke(c, from, across_deg, to, across_deg, width, tint);
}

void canvas_arc(canvas *c, spot centre, float radius, float from_deg, float span_deg, float width,
                colour tint) {
    if (c->bordering && span_deg > 0 && span_deg < 360) {
        const float border_deg = trig_atan2(border_width(c), radius);
        from_deg -= border_deg;
        span_deg += 2 * border_deg;
    }
    const int steps = 1 + (int)(fabsf(span_deg) / 7);
    for (int i = 0; i < steps; i++) {
        const float a = from_deg + span_deg * (float)i / (float)steps;
        const float b = from_deg + span_deg * (float)(i + 1) / (float)steps;
        stroke(c, spot_towards(centre, a, radius), a, spot_towards(centre, b, radius), b, width,
               tint);
    }
}

void canvas_diamond(canvas *c, spot centre, float radius, float width, colour tint) {
    for (int side = 0; side < 4; side++) {
        const float angle_deg = 90 * (float)side, along_deg = angle_deg + 135;
        // Each side reaches past both its ends, to fill the corners.
        const spot from = spot_towards(centre, angle_deg, radius);
        const spot to = spot_towards(centre, angle_deg + 90, radius);
        canvas_line(c, spot_towards(from, along_deg, -width / 2),
                    spot_towards(to, along_deg, width / 2), width, tint);
    }
}

void canvas_arrow(canvas *c, spot tip, float angle_deg, float size, colour tint) {
    const float width = size / 4;
    for (int side = -1; side <= 1; side += 2) {
        const float wing_deg = angle_deg + 135 * (float)side;
        canvas_line(c, spot_towards(tip, wing_deg, -width / 2), spot_towards(tip, wing_deg, size),
                    width, tint);
    }
}

void canvas_vignette(canvas *c, box b, float depth, colour tint) {
    vertex outer[4], inner[4];
    for (int i = 0; i < 4; i++) {
        const bool right = i == 1 || i == 2, low = i >= 2;
        const float x = right ? b.x + b.width : b.x, y = low ? b.y + b.height : b.y;
        outer[i] = solid(x, y, tint);
        inner[i] = solid(right ? x - depth : x + depth, low ? y - depth : y + depth,
                         colour_faded(tint, 0));
    }
    for (int i = 0, last = 3; i < 4; last = i++)
        mesh_quad(&c->mesh, outer[last], outer[i], inner[i], inner[last]);
}

// ---- Text

typedef struct line {
    glyph glyphs[LINE_BYTES + 1];
    size_t count;
    float width_px;
} line;

static void lay_out(const canvas *c, line *l, text_style style, const char *text) {
    char shown[LINE_BYTES];
    const size_t size = strlen(text_printable(shown, sizeof shown, text));
    const int size_px = (int)float_max(style.size * c->pixels_per_point + 0.5f, 6);
    l->count = 0;
    l->width_px = 0;
    uint32_t code;
    for (size_t at = 0, length; at < size && (length = text_decode(shown + at, size - at, &code));
         at += length) {
        l->glyphs[l->count] = font_glyph(c->font, code, size_px);
        l->width_px += l->glyphs[l->count++].advance;
    }
    const float limit_px = style.max_width * c->pixels_per_point;
    if (limit_px == 0 || l->width_px <= limit_px) return;
    const glyph ellipsis = font_glyph(c->font, ELLIPSIS, size_px);
    l->width_px += ellipsis.advance;
    while (l->count > 0 && l->width_px > limit_px) l->width_px -= l->glyphs[--l->count].advance;
    l->glyphs[l->count++] = ellipsis;
}

static vertex glyph_corner(const canvas *c, const glyph *g, spot pen_px, int x, int y,
                           colour tint) {
    return (vertex){{(roundf(pen_px.x) + (float)(g->left + x)) / c->pixels_per_point,
                     (roundf(pen_px.y) + (float)(g->top + y)) / c->pixels_per_point, 0},
                    {(float)(g->atlas_x + x) / ATLAS_PX, (float)(g->atlas_y + y) / ATLAS_PX, 1},
                    tint};
}

static void draw_glyphs(canvas *c, const line *l, spot pen_px, colour tint) {
    for (const glyph *g = l->glyphs; g < l->glyphs + l->count; g++) {
        mesh_quad(&c->mesh, glyph_corner(c, g, pen_px, 0, 0, tint),
                  glyph_corner(c, g, pen_px, g->width, 0, tint),
                  glyph_corner(c, g, pen_px, g->width, g->height, tint),
                  glyph_corner(c, g, pen_px, 0, g->height, tint));
        pen_px.x += g->advance;
    }
}

void canvas_text(canvas *c, spot at, text_style style, const char *format, ...) {
    char text[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    line l;
    lay_out(c, &l, style, text);
    const spot pen_px = {at.x * c->pixels_per_point - l.width_px * (float)style.alignment / 2,
                         (at.y + 0.36f * style.size) * c->pixels_per_point};
    if (c->bordering) {
        for (int i = 0; i < 8; i++)
            draw_glyphs(c, &l, spot_towards(pen_px, 45 * (float)i, 1.2f),
                        border_colour(style.colour));
        return;
    }
    draw_glyphs(c, &l, (spot){pen_px.x + 1, pen_px.y + 1},
                colour_faded(BLACK, 0.7f * style.colour.a));
    draw_glyphs(c, &l, pen_px, style.colour);
}

float canvas_text_width(const canvas *c, float size, const char *text) {
    line l;
    lay_out(c, &l, LEFT(size, WHITE), text);
    return l.width_px / c->pixels_per_point;
}

static bool fits(const canvas *c, text_style style, const char *text, size_t size) {
    char start[LINE_BYTES];
    snprintf(start, sizeof start, "%.*s", (int)size, text);
    return canvas_text_width(c, style.size, start) <= style.max_width;
}

float canvas_paragraph(canvas *c, spot at, text_style style, const char *text) {
    for (; *text; at.y += 1.5f * style.size) {
        size_t size = strcspn(text, " ");
        while (text[size]) {
            const size_t longer = size + 1 + strcspn(text + size + 1, " ");
            if (!fits(c, style, text, longer)) break;
            size = longer;
        }
        canvas_text(c, at, style, "%.*s", (int)size, text);
        text += size + (text[size] == ' ');
    }
    return at.y;
}

#define PADDING 14.f
#define ROW_HEIGHT 19.f

sheet sheet_begin(canvas *c, box b, const char *title) {
    canvas_panel(c, b, PANEL);
    canvas_text(c, (spot){b.x + PADDING, b.y + 22}, LEFT(TEXT_BODY, WHITE), "%s", title);
    return (sheet){c, {b.x + PADDING, b.y + 50, b.width - 2 * PADDING, b.height - 50 - PADDING}};
}

void sheet_row(sheet *s, const char *label, const char *format, ...) {
    char value[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    canvas_text(s->canvas, (spot){s->rest.x, s->rest.y}, LEFT(TEXT_SMALL, GREY), "%s", label);
    canvas_text(s->canvas, (spot){s->rest.x + s->rest.width, s->rest.y}, RIGHT(TEXT_SMALL, WHITE),
                "%s", value);
    s->rest.y += ROW_HEIGHT;
    s->rest.height -= ROW_HEIGHT;
}
