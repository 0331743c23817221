#include "charts.h"

#include <string.h>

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

static const double TITLE_SCALE = 1.5; // of its letters' width, to that of other text

// A dimension as an axis: short names for its values, and where each lies from 0 to 1.
typedef struct ruler {
    char title[SVG_TEXT_BYTES];
    char names[MAX_SERIES][SERIES_VALUE_BYTES];
    double places[MAX_SERIES];
    size_t count;
    size_t joined; // the first so many are in order of size, so that a line may join them
    double widest_px;
} ruler;

typedef struct chart {
    const results *results;
    const dimension *other; // the second that varies, or NULL
    ruler across, upward;
    size_t point_count;
    bool of_damage, has_refusal;
    double top; // of the scale
    double room_left;
    void (*draw_panel)(FILE *, const struct chart *, const point *points, scale x, scale y);
} chart;

// Numbers lie to scale if `to_scale` and there is nothing else; otherwise all are spaced evenly.
static void make_ruler(const dimension *d, bool to_scale, ruler *r) {
    r->count = d->values.count;
    r->joined = d->number_count;
    double low = d->numbers[0], width = d->numbers[r->count - 1] - low;
    to_scale &= d->number_count == r->count && isfinite(width) && width > 0;
    for (size_t i = 0; i < r->count; i++) {
        const char *value = d->values.values[i];
        bool is_endless = d->number_count && strcmp(value, "unlimited") == 0;
        r->joined += is_endless && r->joined == i;
        snprintf(r->names[i], SERIES_VALUE_BYTES, "%s", is_endless ? "∞" : value);
        r->widest_px = fmax(r->widest_px, svg_text_width(r->names[i]));
        r->places[i] = to_scale ? 0.05 + 0.9 * ((d->numbers[i] - low) / width)
                                : ((double)i + 0.5) / (double)r->count;
    }
    snprintf(r->title, sizeof r->title, *d->unit ? "%s (%s)" : "%s", d->name, d->unit);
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

static double height_of(const chart *c, const point *p) {
    return c->of_damage ? p->rate.damage : 100 * p->rate.rate;
}

static void draw_cross(FILE *out, pixel at, double half, const char *colour) {
    for (int side = -1; side <= 1; side += 2)
        svg_line(out, (pixel){at.x - half, at.y - side * half},
                 (pixel){at.x + half, at.y + side * half}, (pen){colour, 1.5, NULL});
}

// ---- Curves

static size_t curve_count(const chart *c) {
    return c->point_count / c->across.count;
}

// A refusal is no measurement, so it breaks the line, and has its mark below the scale.
static void draw_curve(FILE *out, const chart *c, const point *points, size_t curve, const scale *x,
                       const scale *y) {
    const char *colour = svg_colour(c->other ? curve : 1);
    double aside_px = 3 * ((double)curve - (double)(curve_count(c) - 1) / 2);
    pixel last = {NAN, NAN};
    for (size_t i = 0; i < c->across.count; i++) {
        const point *p = &points[curve * c->across.count + i];
        pixel at = {scale_at(x, c->across.places[i]), scale_at(y, height_of(c, p))};
        if (p->refused) {
            draw_cross(out, (pixel){at.x + aside_px, y->from - 8}, 3.5, colour);
            last.x = NAN;
        }
        if (!p->rate.trials) continue;
        if (i < c->across.joined && !isnan(last.x))
            svg_line(out, last, at, (pen){colour, 1.8, NULL});
        if (!c->of_damage)
            svg_line(out, (pixel){at.x, scale_at(y, 100 * p->rate.low)},
                     (pixel){at.x, scale_at(y, 100 * p->rate.high)}, (pen){colour, 1, NULL});
        svg_circle(out, at, c->across.count > 30 ? 1.2 : 2.8, colour, (pen){0});
        last = at;
    }
}

static void draw_curves(FILE *out, const chart *c, const point *points, scale x, scale y) {
    y.low = (c->has_refusal ? -0.15 : -0.05) * c->top;
    y.high = 1.05 * c->top;
    svg_grid_y(out, &x, &y);
    svg_border(out, &x, &y);
    for (size_t curve = 0; curve < curve_count(c); curve++)
        draw_curve(out, c, points, curve, &x, &y);
    svg_text(out, (pixel){x.from - c->room_left + 22, scale_at(&y, c->top / 2)}, "middle upright",
             SVG_GREY, "%s", c->of_damage ? "expected damage" : "hit rate (%)");
}

// In as many lines as the page's width calls for. Returns their height; with no `out`, only that.
static double draw_curve_legend(FILE *out, const dimension *d, pixel start, double page_width) {
    if (out) svg_text(out, start, "", SVG_INK, "%s:", d->name);
    pixel at = {start.x + svg_text_width(d->name) + 16, start.y};
    for (size_t i = 0; i < d->values.count; i++) {
        char text[SVG_TEXT_BYTES];
        double width = 23 + svg_text_width(results_value(d, i, text, sizeof text));
        if (at.x + width > page_width - SVG_MARGIN) at = (pixel){start.x, at.y + SVG_LINE_HEIGHT};
        if (out) {
            svg_line(out, (pixel){at.x, at.y - 4}, (pixel){at.x + 18, at.y - 4},
                     (pen){svg_colour(i), 3, NULL});
            svg_text(out, (pixel){at.x + 23, at.y}, "", SVG_INK, "%s", text);
        }
        at.x += width + 15;
    }
    return LEGEND_HEIGHT + at.y - start.y;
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

static void draw_heat_cell(FILE *out, const chart *c, const point *p, pixel at, pixel half) {
    if (!p->rate.trials && !p->refused) return;
    double height = height_of(c, p), share = height / c->top;
    char colour[8], text[32];
    svg_rectangle(out, (pixel){at.x - half.x, at.y - half.y},
                  (pixel){at.x + half.x + 0.5, at.y + half.y + 0.5}, 0,
                  p->rate.trials ? heat_colour(share, colour) : "#d1d5db", 1);
    snprintf(text, sizeof text, c->top < 10 ? "%.2g" : "%.0f", height);
    if (!p->rate.trials)
        draw_cross(out, at, fmin(fmin(half.x, half.y) / 2, 4), SVG_GREY);
    else if (2 * half.x >= svg_text_width(text) + 3 && half.x >= 12 && half.y >= 7)
        svg_text(out, (pixel){at.x, at.y + 4}, "middle", share > 0.65 ? "#fff" : SVG_INK, "%s",
                 text);
}

static void draw_heat(FILE *out, const chart *c, const point *points, scale x, scale y) {
    pixel half = {PANEL_WIDTH / 2.0 / (double)c->across.count,
                  PANEL_HEIGHT / 2.0 / (double)c->upward.count};
    size_t named_rows = (size_t)ceil(7 / half.y);
    for (size_t row = 0; row < c->upward.count; row++) {
        pixel at = {.y = scale_at(&y, c->upward.places[row])};
        if (row % named_rows == 0)
            svg_text(out, (pixel){x.from - 6, at.y + 4}, "end", SVG_GREY, "%s",
                     c->upward.names[row]);
        for (size_t column = 0; column < c->across.count; column++) {
            at.x = scale_at(&x, c->across.places[column]);
            draw_heat_cell(out, c, &points[row * c->across.count + column], at, half);
        }
    }
    svg_border(out, &x, &y);
    svg_text(out, (pixel){x.from - c->upward.widest_px - 14, scale_at(&y, 0.5)}, "middle upright",
             SVG_GREY, "%s", c->upward.title);
}

static void draw_heat_legend(FILE *out, const chart *c, pixel at) {
    svg_text(out, at, "", SVG_INK, "%s", c->of_damage ? "damage: 0" : "hit rate: 0%");
    for (int i = 0; i <= 20; i++) {
        char colour[8];
        double left = at.x + 84 + 8 * i;
        svg_rectangle(out, (pixel){left, at.y - 11}, (pixel){left + 8.5, at.y + 2}, 0,
                      heat_colour(i / 20.0, colour), 1);
    }
    svg_text(out, (pixel){at.x + 260, at.y}, "", SVG_INK, c->of_damage ? "%.6g" : "%g%%", c->top);
}

// ---- The page

static void write_title(const chart *c, char *out, size_t capacity) {
    const results *r = c->results;
    snprintf(out, capacity, "%s", c->of_damage ? "Expected damage" : "Hit rate");
    for (size_t i = 0; i < r->dimension_count; i++) {
        const dimension *d = &r->dimensions[i];
        size_t length = strlen(out);
        char value[SVG_TEXT_BYTES];
        if (d->values.count > 1) continue;
        results_value(d, 0, value, sizeof value);
        if (i < 2)
            snprintf(out + length, capacity - length, " %s %s", i ? "at" : "of", value);
        else
            snprintf(out + length, capacity - length, ", %s %s", d->name, value);
    }
}

typedef struct panel {
    const char *name;
    uint32_t routes;
} panel;

static size_t list_panels(const results *r, panel out[MAX_ROUTES + 1]) {
    const series *routes = &r->routes.values;
    uint32_t evading = 0;
    size_t count = 0;
    for (size_t i = 0; i < routes->count; i++)
        evading |= (uint32_t)route_evades(routes->values[i]) << i;
    if (evading & (evading - 1)) out[count++] = (panel){"All routes that evade", evading};
    for (size_t i = 0; i < routes->count; i++) out[count++] = (panel){routes->values[i], 1u << i};
    return count;
}

// Returns the top of the panels.
static double draw_heading(FILE *out, const chart *c, pixel panels_size) {
    bool is_heat = c->draw_panel == draw_heat;
    char title[SVG_TEXT_BYTES], subtitle[SVG_TEXT_BYTES];
    write_title(c, title, sizeof title);
    snprintf(subtitle, sizeof subtitle,
             "Simulated, with %llu trials of each route at each point.%s%s",
             (unsigned long long)c->results->rows->trials,
             is_heat || c->of_damage ? "" : " Bars are 95% intervals.",
             c->has_refusal ? " A cross marks an attack that was refused." : "");
    double width = fmax(panels_size.x, TITLE_SCALE * svg_text_width(title) + 2 * SVG_MARGIN);
    pixel legend = {SVG_MARGIN, SVG_HEADING_HEIGHT + 10};
    double top = SVG_HEADING_HEIGHT;
    if (c->other) top += is_heat ? LEGEND_HEIGHT : draw_curve_legend(NULL, c->other, legend, width);
    svg_begin(out, (pixel){width, top + panels_size.y}, title, subtitle);
    if (is_heat) draw_heat_legend(out, c, legend);
    if (!is_heat && c->other) draw_curve_legend(out, c->other, legend, width);
    return top;
}

static void draw_page(FILE *out, const chart *c) {
    static point points[MAX_HEAT_CELLS];
    panel panels[MAX_ROUTES + 1];
    size_t count = list_panels(c->results, panels),
           rows = (count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    pixel cell_size = {c->room_left + PANEL_WIDTH + 12, ROOM_ABOVE + PANEL_HEIGHT + ROOM_BELOW};
    double top = draw_heading(
        out, c, (pixel){MOST_COLUMNS * cell_size.x + SVG_MARGIN, (double)rows * cell_size.y});
    for (size_t i = 0; i < count; i++) {
        size_t row = i / MOST_COLUMNS;
        pixel corner = {(double)(i % MOST_COLUMNS) * cell_size.x + c->room_left,
                        top + (double)row * cell_size.y + ROOM_ABOVE};
        scale x = {0, 1, corner.x, corner.x + PANEL_WIDTH};
        scale y = {0, 1, corner.y + PANEL_HEIGHT, corner.y};
        svg_text(out, (pixel){corner.x, corner.y - 7}, "strong", SVG_INK, "%s", panels[i].name);
        results_pool(c->results, panels[i].routes, points, c->point_count);
        c->draw_panel(out, c, points, x, y);
        name_across(out, &c->across, &x, y.from);
    }
    svg_end(out);
}

static bool plan_height(chart *c, lockon_error *error) {
    const results *r = c->results;
    double most = 0;
    for (const result *row = r->rows; row < r->rows + r->row_count; row++) {
        if (c->of_damage && isnan(row->damage))
            return error_fail(error, "these results hold no expectedDamage; run the sweep again");
        c->has_refusal |= row->refused;
        most = fmax(most, row->damage);
    }
    c->top = !c->of_damage ? 100 : most > 1e-6 ? most : 1;
    return true;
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
    c->point_count = c->across.count * (c->other ? c->other->values.count : 1);
    if (c->point_count > MAX_HEAT_CELLS)
        return error_fail(error, "a chart has room for %d points", MAX_HEAT_CELLS);
    return plan_height(c, error);
}

bool charts_draw_curves(FILE *out, const results *r, bool of_damage, lockon_error *error) {
    chart c = {.of_damage = of_damage, .room_left = of_damage ? 76 : 56, .draw_panel = draw_curves};
    if (!plan_chart(&c, r, true, error)) return false;
    if (c.other && c.other->values.count > SVG_COLOURS)
        return error_fail(error, "%s has %zu values, and %d curves fit; try --heat-map",
                          c.other->name, c.other->values.count, SVG_COLOURS);
    draw_page(out, &c);
    return true;
}

bool charts_draw_heat_map(FILE *out, const results *r, bool of_damage, lockon_error *error) {
    chart c = {.of_damage = of_damage, .draw_panel = draw_heat};
    if (!plan_chart(&c, r, false, error)) return false;
    if (!c.other) return error_fail(error, "a heat map needs two things to vary; try --curves");
    make_ruler(c.other, false, &c.upward);
    c.room_left = c.upward.widest_px + 40;
    draw_page(out, &c);
    return true;
}
