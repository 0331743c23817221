#include "charts.h"

#include <string.h>

#include "base/quantity.h"
#include "svg.h"

enum {
    PANEL_WIDTH = 270,
    PANEL_HEIGHT = 170,
    MOST_COLUMNS = 3,
    ROOM_ABOVE = 26,
    ROOM_BELOW = 44,
    LEGEND_HEIGHT = 26,
    MAX_HEAT_CELLS = 2500,
};

// A dimension as an axis: short names for its values, and where each lies from 0 to 1.
typedef struct ruler {
    char title[SVG_TEXT_BYTES];
    char names[MAX_SERIES][SERIES_VALUE_BYTES];
    double places[MAX_SERIES];
    size_t count;
    double widest_px;
    bool ordered; // mostly numbers, so that a line may join them
} ruler;

typedef struct chart {
    const results *results;
    const dimension *other; // the second that varies, or NULL
    ruler across, upward;
    double room_left;
    void (*draw_panel)(FILE *, const struct chart *, uint32_t routes, scale x, scale y);
} chart;

// Numbers in one unit lie to scale if `to_scale`; anything else is spaced evenly.
static void make_ruler(const dimension *d, bool to_scale, ruler *r) {
    const char *unit = NULL;
    size_t numbers = 0;
    r->count = d->values.count;
    for (size_t i = 0; i < r->count; i++) {
        quantity q;
        const char *value = d->values.values[i];
        bool number = quantity_split(value, &q, NULL) && (!unit || strcmp(unit, q.unit) == 0);
        if (number) {
            unit = q.unit;
            r->places[i] = q.number;
            snprintf(r->names[i], SERIES_VALUE_BYTES, "%g", q.number);
        } else {
            snprintf(r->names[i], SERIES_VALUE_BYTES, "%s",
                     numbers && strcmp(value, "unlimited") == 0 ? "∞" : value);
        }
        numbers += number;
        to_scale &= number && (i == 0 || r->places[i] > r->places[i - 1]);
        r->widest_px = fmax(r->widest_px, svg_text_width(r->names[i]));
    }
    r->ordered = numbers > 1;
    double low = r->places[0], width = r->places[r->count - 1] - low;
    for (size_t i = 0; i < r->count; i++)
        r->places[i] = to_scale && isfinite(width) ? 0.05 + 0.9 * ((r->places[i] - low) / width)
                                                   : ((double)i + 0.5) / (double)r->count;
    snprintf(r->title, sizeof r->title, unit && *unit ? "%s (%s)" : "%s", d->name, unit);
}

// Names that would run into each other are left out, from the far end back.
static void name_across(FILE *out, const ruler *r, const scale *x, double bottom) {
    double free_until = INFINITY;
    for (size_t i = r->count; i-- > 0;) {
        double at = scale_at(x, r->places[i]), half = svg_text_width(r->names[i]) / 2;
        svg_line(out, (pixel){at, bottom}, (pixel){at, bottom + 3}, (pen){SVG_GREY, 1, NULL});
        if (at + half > free_until) continue;
        svg_text(out, (pixel){at, bottom + 16}, "middle", SVG_GREY, "%s", r->names[i]);
        free_until = at - half - 3;
    }
    svg_text(out, (pixel){scale_at(x, 0.5), bottom + 33}, "middle", SVG_GREY, "%s", r->title);
}

static hit_rate rate_at(const chart *c, size_t across, size_t other, uint32_t routes) {
    return results_rate(c->results, c->other ? (size_t[]){other, across} : &across, routes);
}

// ---- Curves

static void draw_curve(FILE *out, const chart *c, uint32_t routes, size_t curve, const scale *x,
                       const scale *y) {
    const char *colour = svg_colour(c->other ? curve : 1);
    pixel last = {NAN, NAN};
    for (size_t i = 0; i < c->across.count; i++) {
        hit_rate rate = rate_at(c, i, curve, routes);
        if (!rate.trials) continue;
        pixel at = {scale_at(x, c->across.places[i]), scale_at(y, 100 * rate.rate)};
        if (c->across.ordered && !isnan(last.x)) svg_line(out, last, at, (pen){colour, 1.8, NULL});
        svg_line(out, (pixel){at.x, scale_at(y, 100 * rate.low)},
                 (pixel){at.x, scale_at(y, 100 * rate.high)}, (pen){colour, 1, NULL});
        svg_circle(out, at, c->across.count > 30 ? 1.2 : 2.8, colour, (pen){0});
        last = at;
    }
}

static void draw_curves(FILE *out, const chart *c, uint32_t routes, scale x, scale y) {
    y.low = -5;
    y.high = 105;
    svg_grid_y(out, &x, &y);
    svg_border(out, &x, &y);
    for (size_t curve = 0; curve < (c->other ? c->other->values.count : 1); curve++)
        draw_curve(out, c, routes, curve, &x, &y);
    svg_text(out, (pixel){x.from - 34, scale_at(&y, 50)}, "middle upright", SVG_GREY,
             "hit rate (%%)");
}

static void draw_curve_legend(FILE *out, const dimension *d, pixel at) {
    svg_text(out, at, "", SVG_INK, "%s:", d->name);
    at.x += svg_text_width(d->name) + 16;
    for (size_t i = 0; i < d->values.count; i++) {
        svg_line(out, (pixel){at.x, at.y - 4}, (pixel){at.x + 18, at.y - 4},
                 (pen){svg_colour(i), 3, NULL});
        svg_text(out, (pixel){at.x + 23, at.y}, "", SVG_INK, "%s", d->values.values[i]);
        at.x += svg_text_width(d->values.values[i]) + 38;
    }
}

// ---- Heat maps

// From pale yellow to dark red, darker all the way.
static const char *heat_colour(double rate, char out[8]) {
    static const double stops[3][3] = {{255, 250, 220}, {245, 140, 55}, {125, 10, 40}};
    size_t half = rate > 0.5;
    unsigned rgb = 0;
    for (size_t i = 0; i < 3; i++) {
        double from = stops[half][i], to = stops[half + 1][i];
        rgb = rgb << 8 | (unsigned)(from + (to - from) * (2 * rate - (double)half));
    }
    snprintf(out, 8, "#%06x", rgb & 0xffffff);
    return out;
}

static void draw_heat(FILE *out, const chart *c, uint32_t routes, scale x, scale y) {
    pixel half = {PANEL_WIDTH / 2.0 / (double)c->across.count,
                  PANEL_HEIGHT / 2.0 / (double)c->upward.count};
    size_t named_rows = (size_t)ceil(7 / half.y);
    for (size_t row = 0; row < c->upward.count; row++) {
        pixel at = {.y = scale_at(&y, c->upward.places[row])};
        if (row % named_rows == 0)
            svg_text(out, (pixel){x.from - 6, at.y + 4}, "end", SVG_GREY, "%s",
                     c->upward.names[row]);
        for (size_t column = 0; column < c->across.count; column++) {
            hit_rate rate = rate_at(c, column, row, routes);
            char colour[8];
            if (!rate.trials) continue;
            at.x = scale_at(&x, c->across.places[column]);
            svg_rectangle(out, (pixel){at.x - half.x, at.y - half.y},
                          (pixel){at.x + half.x + 0.5, at.y + half.y + 0.5}, 0,
                          heat_colour(rate.rate, colour), 1);
            if (half.x >= 12 && half.y >= 7)
                svg_text(out, (pixel){at.x, at.y + 4}, "middle",
                         rate.rate > 0.65 ? "#fff" : SVG_INK, "%.0f", 100 * rate.rate);
        }
    }
    svg_border(out, &x, &y);
    svg_text(out, (pixel){x.from - c->upward.widest_px - 14, scale_at(&y, 0.5)}, "middle upright",
             SVG_GREY, "%s", c->upward.title);
}

static void draw_heat_legend(FILE *out, pixel at) {
    svg_text(out, at, "", SVG_INK, "hit rate: 0%%");
    for (int i = 0; i <= 20; i++) {
        char colour[8];
        double left = at.x + 84 + 8 * i;
        svg_rectangle(out, (pixel){left, at.y - 11}, (pixel){left + 8.5, at.y + 2}, 0,
                      heat_colour(i / 20.0, colour), 1);
    }
    svg_text(out, (pixel){at.x + 260, at.y}, "", SVG_INK, "100%%");
}

// ---- The page

static void write_title(const results *r, char *out, size_t capacity) {
    snprintf(out, capacity, "Hit rate");
    for (size_t i = 0; i < r->dimension_count; i++) {
        const dimension *d = &r->dimensions[i];
        size_t length = strlen(out);
        if (d->values.count > 1) continue;
        if (i < 2)
            snprintf(out + length, capacity - length, " %s %s", i ? "at" : "of",
                     d->values.values[0]);
        else
            snprintf(out + length, capacity - length, ", %s %s", d->name, d->values.values[0]);
    }
}

static void draw_page(FILE *out, const chart *c) {
    const results *r = c->results;
    uint32_t panels[ROUTE_COUNT + 1], evading = r->routes & ~(1u << ROUTE_STAND);
    const char *names[ROUTE_COUNT + 1] = {"All routes that evade"};
    size_t count = 0;
    if (evading & (evading - 1)) panels[count++] = evading;
    for (uint32_t i = 0; i < ROUTE_COUNT; i++) {
        if (!(r->routes >> i & 1)) continue;
        names[count] = name_of(&route_names, i);
        panels[count++] = 1u << i;
    }
    size_t rows = (count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    pixel cell_size = {c->room_left + PANEL_WIDTH + 12, ROOM_ABOVE + PANEL_HEIGHT + ROOM_BELOW};
    double top = SVG_HEADING_HEIGHT + (c->other ? LEGEND_HEIGHT : 0);
    bool is_heat = c->draw_panel == draw_heat;
    char title[SVG_TEXT_BYTES], subtitle[SVG_TEXT_BYTES];
    write_title(r, title, sizeof title);
    snprintf(subtitle, sizeof subtitle,
             "Simulated, with %llu trials of each route at each point.%s",
             (unsigned long long)r->rows->trials, is_heat ? "" : " Bars are 95% intervals.");
    svg_begin(out,
              (pixel){MOST_COLUMNS * cell_size.x + SVG_MARGIN, top + (double)rows * cell_size.y},
              title, subtitle);
    pixel legend = {SVG_MARGIN, SVG_HEADING_HEIGHT + 10};
    if (is_heat) draw_heat_legend(out, legend);
    if (!is_heat && c->other) draw_curve_legend(out, c->other, legend);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / MOST_COLUMNS;
        pixel corner = {(double)(i % MOST_COLUMNS) * cell_size.x + c->room_left,
                        top + (double)row * cell_size.y + ROOM_ABOVE};
        scale x = {0, 1, corner.x, corner.x + PANEL_WIDTH};
        scale y = {0, 1, corner.y + PANEL_HEIGHT, corner.y};
        svg_text(out, (pixel){corner.x, corner.y - 7}, "strong", SVG_INK, "%s", names[i]);
        c->draw_panel(out, c, panels[i], x, y);
        name_across(out, &c->across, &x, y.from);
    }
    svg_end(out);
}

static bool plan_chart(chart *c, const results *r, bool to_scale, lockon_error *error) {
    if (r->varying_count < 1 || r->varying_count > 2)
        return error_fail(error,
                          "a chart needs one or two of the weapon, the range and the keys to vary, "
                          "but in this sweep %zu do",
                          r->varying_count);
    c->results = r;
    c->other = r->varying_count == 2 ? &r->dimensions[r->varying[0]] : NULL;
    make_ruler(&r->dimensions[r->varying[r->varying_count - 1]], to_scale, &c->across);
    if (c->across.count * (c->other ? c->other->values.count : 1) > MAX_HEAT_CELLS)
        return error_fail(error, "a chart has room for %d points", MAX_HEAT_CELLS);
    return true;
}

bool charts_draw_curves(FILE *out, const results *r, lockon_error *error) {
    chart c = {.room_left = 56, .draw_panel = draw_curves};
    if (!plan_chart(&c, r, true, error)) return false;
    if (c.other && c.other->values.count > SVG_COLOURS)
        return error_fail(error, "%s has %zu values, and %d curves fit; try --heat-map",
                          c.other->name, c.other->values.count, SVG_COLOURS);
    draw_page(out, &c);
    return true;
}

bool charts_draw_heat_map(FILE *out, const results *r, lockon_error *error) {
    chart c = {.draw_panel = draw_heat};
    if (!plan_chart(&c, r, false, error)) return false;
    if (!c.other) return error_fail(error, "a heat map needs two things to vary; try --curves");
    make_ruler(c.other, false, &c.upward);
    c.room_left = c.upward.widest_px + 40;
    draw_page(out, &c);
    return true;
}
