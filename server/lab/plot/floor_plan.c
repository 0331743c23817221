#include "floor_plan.h"

#include "base/limits.h"
#include "math/trig.h"
#include "storeys.h"
#include "svg.h"

#define OUT_OF_REACH "#ddd2c8"
#define BELOW "#eef1f4"
#define HAZARD "#e4572e"
#define DROP "#7a5230"
#define JUMP "#5b4bb7"

enum { PAGE_PX = 1180, AXIS_PX = 44, CAPTION_PX = 26, LEGEND_PX = 64, COLOUR_BYTES = 8 };

typedef struct panel {
    FILE *out;
    const floor_plan *plan;
    const storeys *storeys;
    uint32_t storey;
    scale x, z;
    double px_a_m;
} panel;

static pixel at_point(const panel *p, vec3 point) {
    return (pixel){scale_at(&p->x, point.x), scale_at(&p->z, point.z)};
}

// From blue for the lowest floor, through green, to sand for the highest.
static void colour_for(char out[COLOUR_BYTES], float share) {
    static const vec3 stops[] = {{140, 184, 226}, {150, 214, 176}, {246, 222, 134}};
    share = 2 * float_clamp(share, 0, 1);
    const int from = share >= 1;
    const vec3 c = vec3_lerp(stops[from], stops[from + 1], share - (float)from);
    snprintf(out, COLOUR_BYTES, "#%02x%02x%02x", (uint8_t)c.x, (uint8_t)c.y, (uint8_t)c.z);
}

static float height_share(const storeys *s, float y) {
    return (y - s->low_y[0]) / float_max(s->high_y[s->count - 1] - s->low_y[0], 1);
}

// The stroke hides the seams between polygons.
static void fill_polygon(const panel *p, const nav_polygon *polygon, const char *colour) {
    fprintf(p->out, "<polygon fill=\"%s\" stroke=\"%s\" points=\"", colour, colour);
    for (uint32_t i = 0; i < polygon->corner_count; i++)
        svg_path_point(p->out, at_point(p, polygon->corners[i]));
    svg_path_close(p->out);
}

static void draw_floors(const panel *p) {
    const nav_mesh *m = p->plan->mesh;
    const storeys *s = p->storeys;
    for (uint32_t i = 0; i < m->polygon_count; i++)
        if (s->of[i] < p->storey) fill_polygon(p, &m->polygons[i], BELOW);
    for (uint32_t i = 0; i < m->polygon_count; i++) {
        const float y = nav_polygon_centre(&m->polygons[i]).y;
        const bool is_here = (p->storey == 0 || y >= s->low_y[p->storey]) &&
                             (p->storey + 1 == s->count || y < s->low_y[p->storey + 1]);
        if (s->of[i] == NO_STOREY && is_here) fill_polygon(p, &m->polygons[i], OUT_OF_REACH);
    }
    for (const uint32_t *i = s->order; i < s->order + m->polygon_count; i++) {
        if (s->of[*i] != p->storey) continue;
        const nav_polygon *polygon = &m->polygons[*i];
        char colour[COLOUR_BYTES];
        colour_for(colour, height_share(s, nav_polygon_centre(polygon).y));
        fill_polygon(p, polygon, polygon->flags & NAV_HAZARD ? HAZARD : colour);
    }
}

// A stretch of the floor's edge: a wall where a ray at the waist meets one, and otherwise a ledge.
static void draw_stretch(const panel *p, vec3 a, vec3 b, vec3 outward) {
    const nav_walker *w = &p->plan->mesh->walker;
    const vec3 waist = vec3_add(vec3_lerp(a, b, 0.5f), (vec3){0, w->height / 2, 0});
    const vec3 ray = vec3_scale(outward, 2 * w->radius + p->plan->mesh->grid.cell_m);
    if (!map_blocked(p->plan->map, waist, vec3_add(waist, ray), MAP_SOLID)) {
        svg_line(p->out, at_point(p, a), at_point(p, b), (pen){SVG_GREY, 0.7, NULL});
        return;
    }
    const float width_m = float_max(w->radius * 0.8f, (float)(1.5 / p->px_a_m));
    svg_line(p->out, at_point(p, vec3_add_scaled(a, outward, width_m / 2)),
             at_point(p, vec3_add_scaled(b, outward, width_m / 2)),
             (pen){SVG_INK, width_m * p->px_a_m, NULL});
}

static void draw_edges(const panel *p, const nav_polygon *polygon) {
    const float stretch_m = float_max(1, (float)(12 / p->px_a_m));
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const vec3 a = polygon->corners[i], b = polygon->corners[(i + 1) % polygon->corner_count];
        const vec3 along = vec3_unit_or(vec3_horizontal(vec3_sub(b, a)), (vec3){0});
        const int count = 1 + (int)(vec3_distance(a, b) / stretch_m);
        for (int n = 0; n < count; n++) {
            const vec3 from = vec3_lerp(a, b, (float)n / (float)count);
            const vec3 to = vec3_lerp(a, b, (float)(n + 1) / (float)count);
            if (!nav_walk_across(p->plan->mesh, polygon, vec3_lerp(from, to, 0.5f)))
                draw_stretch(p, from, to, (vec3){along.z, 0, -along.x});
        }
    }
}

static void draw_link(FILE *out, pixel from, pixel to, const char *colour) {
    svg_line(out, from, to, (pen){colour, 0.8, NULL});
    svg_circle(out, to, 1.5, colour, (pen){0});
}

// Links are many, so one of each kind stands for those that start near it.
static void draw_links(const panel *p) {
    enum { CELL_PX = 36, CELLS = PAGE_PX / CELL_PX + 1 };
    const nav_mesh *m = p->plan->mesh;
    bool drawn[CELLS][CELLS][2] = {0};
    for (uint32_t i = 0; i < m->polygon_count; i++) {
        const nav_polygon *from = &m->polygons[i];
        for (uint32_t n = 0; p->storeys->of[i] == p->storey && n < from->portal_count; n++) {
            const nav_portal *way = &m->portals[from->first_portal + n];
            const pixel start = at_point(p, way->a);
            bool *done =
                &drawn[(unsigned)(start.x - p->x.from) / CELL_PX % CELLS]
                      [(unsigned)(start.y - p->z.from) / CELL_PX % CELLS][way->move == NAV_DROP];
            if (way->move == NAV_WALK || *done) continue;
            *done = true;
            draw_link(p->out, start, at_point(p, way->b), way->move == NAV_DROP ? DROP : JUMP);
        }
    }
}

static void draw_spawn(FILE *out, pixel at, float yaw_deg, uint32_t team) {
    const char *colour = team == LOCKON_NO_TEAM ? SVG_INK : svg_colour(team - 1);
    svg_line(out, at, (pixel){at.x + 9 * trig_cos(yaw_deg), at.y + 9 * trig_sin(yaw_deg)},
             (pen){colour, 1.6, NULL});
    svg_circle(out, at, 4, colour, (pen){"#ffffff", 1.2, NULL});
}

static void draw_spawns(const panel *p) {
    for (const map_spawn *s = p->plan->spawns; s < p->plan->spawns + p->plan->spawn_count; s++) {
        const uint32_t on = nav_locate(p->plan->mesh, s->position, 1, MAX_MAP_EXTENT_M).polygon;
        const bool is_off = on == NAV_NOWHERE || p->storeys->of[on] == NO_STOREY;
        if (is_off || p->storeys->of[on] == p->storey)
            draw_spawn(p->out, at_point(p, s->position), s->yaw_deg, s->team);
    }
}

static void draw_panel(const panel *p) {
    const storeys *s = p->storeys;
    const pixel caption = {p->x.from, p->z.from - 8};
    const float low = s->low_y[p->storey], high = s->high_y[p->storey];
    svg_text(p->out, caption, "strong", SVG_INK,
             high - low < 0.1f ? "Storey %u, at y = %.1f m" : "Storey %u, from y = %.1f to %.1f m",
             p->storey + 1, roundf(low * 10) / 10 + 0, roundf(high * 10) / 10 + 0);
    svg_grid_x(p->out, &p->x, &p->z);
    svg_grid_y(p->out, &p->x, &p->z);
    draw_floors(p);
    for (uint32_t i = 0; i < p->plan->mesh->polygon_count; i++)
        if (s->of[i] == p->storey) draw_edges(p, &p->plan->mesh->polygons[i]);
    draw_links(p);
    draw_spawns(p);
    svg_border(p->out, &p->x, &p->z);
}

// Writes the words for a sample that is 18 pixels wide, and moves on to the next.
static void label(FILE *out, pixel *at, const char *text) {
    svg_text(out, (pixel){at->x + 24, at->y + 4}, "", SVG_INK, "%s", text);
    at->x += 40 + svg_text_width(text);
}

static void swatch(FILE *out, pixel at, const char *colour) {
    svg_rectangle(out, (pixel){at.x, at.y - 6}, (pixel){at.x + 18, at.y + 6}, 2, colour, 1);
}

static void draw_legend(FILE *out, pixel start, const storeys *s) {
    const float low = s->low_y[0], high = s->high_y[s->count - 1];
    char colour[COLOUR_BYTES], text[SVG_TEXT_BYTES];
    pixel at = start;
    for (int step = 0; step <= (high - low < 0.1f ? 0 : 2); step++) {
        const float y = low + (high - low) * (float)step / 2;
        colour_for(colour, height_share(s, y));
        snprintf(text, sizeof text, "floor at %.1f m", roundf(y * 10) / 10 + 0);
        swatch(out, at, colour), label(out, &at, text);
    }
    swatch(out, at, HAZARD), label(out, &at, "hazard");
    swatch(out, at, OUT_OF_REACH), label(out, &at, "out of reach");
    if (s->count > 1) swatch(out, at, BELOW), label(out, &at, "lower storeys");
    at = (pixel){start.x, start.y + 24};
    svg_line(out, at, (pixel){at.x + 18, at.y}, (pen){SVG_INK, 3, NULL}), label(out, &at, "wall");
    svg_line(out, at, (pixel){at.x + 18, at.y}, (pen){SVG_GREY, 1, NULL}), label(out, &at, "ledge");
    draw_link(out, at, (pixel){at.x + 18, at.y}, DROP), label(out, &at, "drop");
    draw_link(out, at, (pixel){at.x + 18, at.y}, JUMP), label(out, &at, "jump");
    const char *const sides[] = {"spawn point of no team", "team 1", "team 2"};
    for (uint32_t team = 0; team < 3; team++)
        draw_spawn(out, (pixel){at.x + 7, at.y}, 0, team), label(out, &at, sides[team]);
}

static bounds view_of(const floor_plan *plan, const storeys *s) {
    bounds view = plan->mesh->polygon_count ? s->box : map_bounds(plan->map);
    for (size_t i = 0; i < plan->spawn_count; i++)
        view = bounds_union(view, (bounds){plan->spawns[i].position, plan->spawns[i].position});
    const float margin_m = 1 + vec3_length(vec3_horizontal(vec3_sub(view.max, view.min))) / 50;
    const vec3 margin = {margin_m, 0, margin_m};
    return (bounds){vec3_sub(view.min, margin), vec3_add(view.max, margin)};
}

static void draw_page(FILE *out, const floor_plan *plan, const storeys *s) {
    const bounds view = view_of(plan, s);
    const double width_m = view.max.x - view.min.x, depth_m = view.max.z - view.min.z;
    const uint32_t columns = s->count > 1 && width_m < 1.6 * depth_m ? 2 : 1;
    const uint32_t rows = (s->count + columns - 1) / columns;
    const double column_px = (double)(PAGE_PX - SVG_MARGIN) / columns;
    const double px_a_m = fmin((column_px - AXIS_PX) / width_m, 0.75 * PAGE_PX / depth_m);
    const double row_px = depth_m * px_a_m + CAPTION_PX + 28;
    const double bottom = SVG_HEADING_HEIGHT + rows * row_px;
    svg_begin(out, (pixel){PAGE_PX, bottom + LEGEND_PX}, plan->title, plan->subtitle);
    for (uint32_t i = 0; i < s->count; i++) {
        const uint32_t column = i % columns, row = i / columns;
        const double left = AXIS_PX + column * column_px;
        const double top = SVG_HEADING_HEIGHT + CAPTION_PX + row * row_px;
        draw_panel(&(panel){out,
                            plan,
                            s,
                            i,
                            {view.min.x, view.max.x, left, left + width_m * px_a_m},
                            {view.min.z, view.max.z, top, top + depth_m * px_a_m},
                            px_a_m});
    }
    draw_legend(out, (pixel){AXIS_PX, bottom + 14}, s);
    svg_end(out);
}

bool floor_plan_draw(FILE *out, const floor_plan *plan) {
    storeys s;
    const bool found = storeys_find(&s, plan->mesh);
    if (found) draw_page(out, plan, &s);
    storeys_free(&s);
    return found;
}
