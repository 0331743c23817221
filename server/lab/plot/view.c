#include "view.h"

#include "fairness/figures.h"
#include "labels.h"
#include "math/trig.h"

enum { MAX_SURFACES_DRAWN = 20000, MAX_LABELS_OF_A_KIND = 4, TURN_SAMPLE_TICKS = 20 };

static pixel project(const view *v, vec3 p) {
    return (pixel){scale_at(&v->x, along(p, v->across)), scale_at(&v->y, along(p, v->upward))};
}

static double pixels(const view *v, double metres) {
    return metres * (v->x.to - v->x.from) / (v->x.high - v->x.low);
}

static double seconds(const take *t, lockon_tick tick) {
    return (double)tick / t->scenario->settings.tick_rate;
}

// ---- The map

// From above, floors and roofs would hide everything; from the side, so would distant walls.
static bool is_in_view(const view *v, vec3 min, vec3 max) {
    world_axis depth = AXIS_X + AXIS_Y + AXIS_Z - v->across - v->upward;
    return along(max, depth) > along(v->seen.min, depth) + 0.1f &&
           along(min, depth) < along(v->seen.max, depth) && along(max, v->across) >= v->x.low &&
           along(min, v->across) <= v->x.high && along(max, v->upward) >= v->y.low &&
           along(min, v->upward) <= v->y.high;
}

static void draw_map(FILE *out, const view *v, const map *m) {
    static const char *const colours[] = {[LOCKON_SURFACE_WALL] = "#374151",
                                          [LOCKON_SURFACE_COVER] = "#a16207",
                                          [LOCKON_SURFACE_SMOKE] = "#93c5fd",
                                          [LOCKON_SURFACE_HAZARD] = "#dc2626"};
    const map_parts *parts = map_get_parts(m);
    size_t drawn = 0;
    for (size_t i = 0; i < parts->box_count; i++) {
        const map_box *b = &parts->boxes[i];
        if (is_in_view(v, b->min, b->max) && drawn++ < MAX_SURFACES_DRAWN)
            svg_rectangle(out, project(v, b->min), project(v, b->max), 0, colours[b->kind], 0.22);
    }
    for (size_t i = 0; i < parts->triangle_count; i++) {
        const map_triangle *t = &parts->triangles[i];
        bounds b = {vec3_min(t->a, vec3_min(t->b, t->c)), vec3_max(t->a, vec3_max(t->b, t->c))};
        if (!is_in_view(v, b.min, b.max) || drawn++ >= MAX_SURFACES_DRAWN) continue;
        svg_path_open(out, colours[t->kind], (pen){colours[t->kind], 0.3, NULL});
        for (size_t corner = 0; corner <= 3; corner++)
            svg_path_point(out, project(v, (vec3[]){t->a, t->b, t->c}[corner % 3]));
        svg_path_close(out);
    }
    if (drawn > MAX_SURFACES_DRAWN)
        svg_text(out, (pixel){v->x.from + 6, fmax(v->y.from, v->y.to) - 6}, "halo", SVG_GREY,
                 "%d of the %zu surfaces in view are drawn", MAX_SURFACES_DRAWN, drawn);
}

// ---- Paths

pen view_flight_pen(lockon_flight_phase phase, const char *colour) {
    if (phase == LOCKON_FLIGHT_HOMING) return (pen){colour, 2, NULL};
    return (pen){colour, 1.4, phase == LOCKON_FLIGHT_LOST ? "1.5 3" : "6 3"};
}

pen view_actor_pen(const char *colour) {
    return (pen){colour, 3.5, NULL};
}

pen view_circle_pen(const char *colour) {
    return (pen){colour, 0.7, "10 3 2 3"};
}

static void draw_body(FILE *out, const view *v, const track *t, vec3 centre, double opacity) {
    double radius = fmax(pixels(v, t->radius), 3);
    double half = v->upward == AXIS_Y ? fmax(pixels(v, t->height / 2), radius) : radius;
    pixel at = project(v, centre);
    svg_rectangle(out, (pixel){at.x - radius, at.y - half}, (pixel){at.x + radius, at.y + half},
                  radius, svg_colour(t->colour), opacity);
}

// An arrowhead halfway, unless it hardly moves there.
static void draw_direction(FILE *out, const view *v, const track *t) {
    size_t middle = t->point_count / 2;
    if (!middle || t->points[middle].jumped) return;
    pixel from = project(v, t->points[middle - 1].position),
          tip = project(v, t->points[middle].position);
    double length = hypot(tip.x - from.x, tip.y - from.y), size = t->is_projectile ? 4 : 6;
    if (length < 0.3) return;
    pixel way = {(tip.x - from.x) / length * size, (tip.y - from.y) / length * size};
    svg_path_open(out, NULL, (pen){svg_colour(t->colour), size / 2.5, NULL});
    svg_path_point(out, (pixel){tip.x - 1.5 * way.x - way.y, tip.y - 1.5 * way.y + way.x});
    svg_path_point(out, tip);
    svg_path_point(out, (pixel){tip.x - 1.5 * way.x + way.y, tip.y - 1.5 * way.y - way.x});
    svg_path_close(out);
}

static void draw_track(FILE *out, const view *v, const take *run, const track *t) {
    const char *colour = svg_colour(t->colour);
    const waypoint *points = t->points;
    for (size_t i = 1; i < t->point_count;) {
        if (points[i].jumped) {
            svg_line(out, project(v, points[i - 1].position), project(v, points[i].position),
                     view_flight_pen(LOCKON_FLIGHT_LOST, colour));
            i++;
            continue;
        }
        lockon_flight_phase phase = points[i].phase;
        svg_path_open(out, NULL,
                      t->is_projectile ? view_flight_pen(phase, colour) : view_actor_pen(colour));
        svg_path_point(out, project(v, points[i - 1].position));
        for (; i < t->point_count && points[i].phase == phase && !points[i].jumped; i++)
            svg_path_point(out, project(v, points[i].position));
        svg_path_close(out);
    }
    draw_direction(out, v, t);
    for (size_t i = 1; i < t->point_count; i++) {
        lockon_tick tick = t->first_tick + (lockon_tick)i;
        bool due = floor(seconds(run, tick) / v->dot_interval_s + 1e-9) >
                   floor(seconds(run, tick - 1) / v->dot_interval_s + 1e-9);
        if (due && vec3_distance(points[i].position, points[i - 1].position) > 1e-4f)
            svg_circle(out, project(v, points[i].position), 2.2, "#fff", (pen){colour, 1.2, NULL});
    }
}

// ---- Marks

// How many notes of the same kind, and with `same_weapon` of the same weapon, came earlier.
static size_t rank_of(const tracks *all, const note *m, bool same_weapon) {
    size_t rank = 0;
    for (const note *earlier = all->notes; earlier < m && rank < MAX_LABELS_OF_A_KIND; earlier++)
        rank += earlier->kind == m->kind && (!same_weapon || earlier->weapon == m->weapon);
    return rank;
}

bool view_turn_circle(const take *t, const note *m, turn_circle *out) {
    if (m->kind != NOTE_HOMING || rank_of(&t->tracks, m, true) > 0) return false;
    const settings *s = &t->scenario->settings;
    float rate_deg_s = s->weapons[m->weapon].guidance.turn_rate_deg_s;
    const track *flight = &t->tracks.items[m->track];
    size_t first = (size_t)(m->tick - flight->first_tick), last = flight->point_count - 1;
    if (!isfinite(rate_deg_s) || rate_deg_s <= 0 || first >= last) return false;
    if (last > first + TURN_SAMPLE_TICKS) last = first + TURN_SAMPLE_TICKS;

    vec3 step = vec3_sub(flight->points[first + 1].position, m->position);
    vec3 heading = vec3_unit_or(step, (vec3){1, 0, 0}), right = vec3_right_of(heading);
    vec3 up = vec3_cross(right, heading);
    vec3 drift = vec3_sub(flight->points[last].position, m->position);
    out->level = fabsf(vec3_dot(drift, right)) + 1e-3f >= fabsf(vec3_dot(drift, up));
    vec3 side = out->level ? right : up;
    turning_radii radii = figure_turning_radii(&s->weapons[m->weapon]);
    out->radius_m = radii.full_m;
    out->first_radius_m = radii.first_m;
    out->start = m->position;
    out->centre =
        vec3_add_scaled(m->position, side, copysignf(out->radius_m, vec3_dot(drift, side)));
    return true;
}

// On the line from the start through the centres: 1 is the first circle's centre, 2 its far side.
static vec3 across_first_circle(const turn_circle *c, float radii) {
    return vec3_lerp(c->start, c->centre, radii * c->first_radius_m / c->radius_m);
}

static bool has_circle(const view *v, const take *t, const note *m, turn_circle *out) {
    return view_turn_circle(t, m, out) && out->level == (v->upward != AXIS_Y);
}

void view_symbol(FILE *out, note_kind kind, pixel at, const char *colour) {
    const pen line = {colour, 1.8, NULL}, ink = {SVG_INK, 1.8, NULL};
    double x = at.x, y = at.y;
    switch (kind) {
    case NOTE_DECOY:
        for (int i = 0; i < 3; i++) {
            pixel arm = {6 * trig_sin(60.0f * i), 6 * trig_cos(60.0f * i)};
            svg_line(out, (pixel){x - arm.x, y - arm.y}, (pixel){x + arm.x, y + arm.y}, line);
        }
        break;
    case NOTE_DIVERTED:
        svg_path_open(out, colour, line);
        for (int i = 0; i <= 3; i++)
            svg_path_point(out,
                           (pixel){x + 5 * trig_sin(120.0f * i), y - 5 * trig_cos(120.0f * i)});
        svg_path_close(out);
        break;
    case NOTE_HOMING:
        svg_path_open(out, colour, line);
        for (int i = 0; i <= 4; i++)
            svg_path_point(out, (pixel){x + 5 * trig_cos(90.0f * i), y + 5 * trig_sin(90.0f * i)});
        svg_path_close(out);
        break;
    case NOTE_SNAPSHOT:
        svg_circle(out, at, 5, "none", (pen){SVG_INK, 1.2, NULL});
        svg_line(out, (pixel){x - 9, y}, (pixel){x + 9, y}, (pen){SVG_INK, 1.2, NULL});
        svg_line(out, (pixel){x, y - 9}, (pixel){x, y + 9}, (pen){SVG_INK, 1.2, NULL});
        break;
    case NOTE_HIT:
        svg_line(out, (pixel){x - 5, y - 5}, (pixel){x + 5, y + 5}, ink);
        svg_line(out, (pixel){x - 5, y + 5}, (pixel){x + 5, y - 5}, ink);
        break;
    case NOTE_FENDED: svg_circle(out, at, 6, "none", ink); break;
    case NOTE_ENDED:
        svg_rectangle(out, (pixel){x - 3, y - 3}, (pixel){x + 3, y + 3}, 0, colour, 1);
        break;
    case NOTE_DIED: svg_circle(out, at, 4.5, SVG_INK, (pen){"#fff", 1, NULL}); break;
    }
}

static void draw_note(FILE *out, const view *v, const take *t, const note *m) {
    const char *colour = svg_colour(t->tracks.items[m->track].colour);
    turn_circle circle;
    if (has_circle(v, t, m, &circle)) {
        svg_circle(out, project(v, circle.centre), pixels(v, circle.radius_m), "none",
                   view_circle_pen(colour));
        if (circle.first_radius_m < circle.radius_m)
            svg_circle(out, project(v, across_first_circle(&circle, 1)),
                       pixels(v, circle.first_radius_m), "none", view_circle_pen(colour));
    }
    view_symbol(out, m->kind, project(v, m->position), colour);
}

static void label_circle(FILE *out, labels *l, const view *v, const turn_circle *c,
                         const char *colour) {
    labels_add(out, l, project(v, vec3_lerp(c->start, c->centre, 2)), colour,
               c->radius_m < 999 ? "turn radius %.3g m" : "turn radius %.0f m", c->radius_m);
    if (c->first_radius_m < c->radius_m)
        labels_add(out, l, project(v, across_first_circle(c, 2)), colour, "%.3g m at first",
                   c->first_radius_m);
}

static void label_note(FILE *out, labels *l, const view *v, const take *t, const note *m) {
    const tracks *all = &t->tracks;
    bool once = m->kind == NOTE_HOMING || m->kind == NOTE_SNAPSHOT || m->kind == NOTE_ENDED ||
                m->kind == NOTE_DIVERTED;
    if (rank_of(all, m, true) >= (once ? 1 : MAX_LABELS_OF_A_KIND) ||
        rank_of(all, m, false) >= MAX_LABELS_OF_A_KIND)
        return;
    const char *colour = svg_colour(all->items[m->track].colour);
    pixel at = project(v, m->position);
    double time_s = seconds(t, m->tick);
    turn_circle circle;
    if (has_circle(v, t, m, &circle)) label_circle(out, l, v, &circle, colour);
    if (m->kind == NOTE_HOMING)
        labels_add(out, l, at, colour, "homing %.2f s", time_s);
    else if (m->kind == NOTE_SNAPSHOT)
        labels_add(out, l, at, SVG_INK, "snapshot");
    else if (m->kind == NOTE_ENDED || m->kind == NOTE_DECOY || m->kind == NOTE_DIVERTED)
        labels_add(out, l, at, colour, "%s %.2f s", m->word, time_s);
    else if (m->kind == NOTE_DIED)
        labels_add(out, l, at, SVG_INK, "died %.2f s", time_s);
    else
        labels_add(out, l, at, colour, "%s: %s %.2f s",
                   t->scenario->settings.weapons[m->weapon].name,
                   m->kind == NOTE_HIT ? "hit" : m->word, time_s);
}

static void avoid_ring(labels *l, pixel centre, double radius) {
    pixel last = {centre.x + radius, centre.y};
    for (int angle = 10; angle <= 360; angle += 10) {
        pixel next = {centre.x + radius * trig_cos((float)angle),
                      centre.y + radius * trig_sin((float)angle)};
        labels_avoid(l, last, next);
        last = next;
    }
}

static void draw_labels(FILE *out, const view *v, const take *t) {
    const tracks *all = &t->tracks;
    const track *end = all->items + all->count;
    labels l = {.x = &v->x, .y = &v->y};
    for (const track *each = all->items; each < end; each++) {
        const waypoint *p = each->points;
        avoid_ring(&l, project(v, p->position), pixels(v, each->radius));
        for (size_t i = 1; i < each->point_count; i++)
            labels_avoid(&l, project(v, p[i - 1].position), project(v, p[i].position));
    }
    for (const note *m = all->notes; m < all->notes + all->note_count; m++) {
        turn_circle circle;
        avoid_ring(&l, project(v, m->position), 4);
        if (has_circle(v, t, m, &circle))
            avoid_ring(&l, project(v, circle.centre), pixels(v, circle.radius_m));
    }
    for (const track *a = all->items; a < end; a++)
        if (!a->is_projectile)
            labels_add(out, &l, project(v, a->points[0].position), svg_colour(a->colour), "%s",
                       a->name);
    for (size_t i = 0; i < all->note_count; i++) label_note(out, &l, v, t, &all->notes[i]);
}

void view_draw(FILE *out, const view *v, const take *t) {
    const tracks *all = &t->tracks;
    const track *end = all->items + all->count;
    svg_grid_x(out, &v->x, &v->y);
    svg_grid_y(out, &v->x, &v->y);
    svg_clip_open(out, &v->x, &v->y);
    draw_map(out, v, t->scenario->map);
    for (const track *a = all->items; a < end; a++) {
        if (a->is_projectile) continue;
        draw_body(out, v, a, a->points[0].position, 0.45);
        draw_body(out, v, a, a->points[a->point_count - 1].position, 0.15);
    }
    for (const track *each = all->items; each < end; each++) draw_track(out, v, t, each);
    for (size_t i = 0; i < all->note_count; i++) draw_note(out, v, t, &all->notes[i]);
    svg_clip_close(out);
    svg_border(out, &v->x, &v->y);
    draw_labels(out, v, t);
}
