#include "paths.h"

enum {
    PAGE_WIDTH = 1000,
    AXIS_ROOM = 52,    // to the left of a view
    CAPTION_ROOM = 24, // above it
    NUMBERS_ROOM = 26, // below it
    LEAST_VIEW_PX = 130,
    PADDING_PX = 40,
    LEGEND_HEIGHT = 3 * SVG_LINE_HEIGHT + 14,
    TIME_DOTS = 16,
};

static bounds with_ball(bounds b, vec3 centre, vec3 half) {
    return bounds_union(b, (bounds){vec3_sub(centre, half), vec3_add(centre, half)});
}

static bounds round_tracks(const take *takes, size_t count, bool with_flights) {
    bounds b = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (const take *run = takes; run < takes + count; run++) {
        for (const track *t = run->tracks.items; t < run->tracks.items + run->tracks.count; t++)
            for (size_t i = 0; i < t->point_count && (with_flights || !t->is_projectile); i++)
                b = with_ball(b, t->points[i].position,
                              (vec3){t->radius, t->height / 2, t->radius});
    }
    return b.min.x <= b.max.x ? b : (bounds){{-1, -1, -1}, {1, 1, 1}};
}

// A miss can fly on for a long way, and a turn circle can be vast. Neither may shrink the fight to
// a dot.
static bounds worth_showing(const take *takes, size_t count) {
    bounds all = round_tracks(takes, count, true), actors = round_tracks(takes, count, false);
    float size = float_max(vec3_distance(actors.min, actors.max), 8), reach = 0.4f * size;
    bounds b = {vec3_max(all.min, vec3_sub(actors.min, (vec3){reach, reach / 4, reach})),
                vec3_min(all.max, vec3_add(actors.max, (vec3){reach, reach, reach}))};
    for (const take *run = takes; run < takes + count; run++) {
        for (size_t i = 0; i < run->tracks.note_count; i++) {
            turn_circle c;
            if (!view_turn_circle(run, &run->tracks.notes[i], &c) || c.radius_m > 2 * size)
                continue;
            b = with_ball(b, c.centre, (vec3){c.radius_m, c.level ? 0 : c.radius_m, c.radius_m});
        }
    }
    return b;
}

static scale centred(bounds b, world_axis axis, double length_px, double px_per_m) {
    double middle = ((double)along(b.min, axis) + along(b.max, axis)) / 2;
    double half = length_px / px_per_m / 2;
    return (scale){middle - half, middle + half, 0, length_px};
}

static double extent(bounds b, world_axis axis) {
    return fmax(along(b.max, axis) - along(b.min, axis), 0.01);
}

// Both views, with their pixels counted from their own corner. The longer way runs across.
static void plan_views(const take *takes, size_t count, double width, view *above, view *side) {
    bounds b = worth_showing(takes, count), actors = round_tracks(takes, count, false);
    world_axis across = extent(actors, AXIS_Z) > 1.5 * extent(actors, AXIS_X) ? AXIS_Z : AXIS_X;
    world_axis deep = across == AXIS_X ? AXIS_Z : AXIS_X;
    double tallest = count > 1 ? 320 : 540;
    double px_per_m = fmin((width - 2 * PADDING_PX) / extent(b, across),
                           (tallest - 2 * PADDING_PX) / fmax(extent(b, deep), extent(b, AXIS_Y)));
    const tracks *t = &takes->tracks;
    double duration_s = (double)(t->end_tick - t->first_tick) / takes->scenario->settings.tick_rate;
    *above = (view){across, deep, centred(b, across, width, px_per_m), .seen = b,
                    .dot_interval_s = round_step(fmax(duration_s / TIME_DOTS, 0.1))};
    above->seen.min.y = actors.min.y;
    *side = *above;
    side->upward = AXIS_Y;
    for (view *v = above; v; v = v == above ? side : NULL) {
        double height = fmax(extent(b, v->upward) * px_per_m + 2 * PADDING_PX, LEAST_VIEW_PX);
        v->y = centred(b, v->upward, ceil(height), px_per_m);
        // Seen from above with X to the right, Z runs down the page.
        if (v->upward != AXIS_Z) v->y = (scale){v->y.low, v->y.high, v->y.to, 0};
    }
}

static double room_for(const view *v) {
    return CAPTION_ROOM + fabs(v->y.to - v->y.from) + NUMBERS_ROOM;
}

static void draw_view_at(FILE *out, view v, const take *t, pixel corner) {
    v.x.from += corner.x;
    v.x.to += corner.x;
    v.y.from += corner.y + CAPTION_ROOM;
    v.y.to += corner.y + CAPTION_ROOM;
    svg_text(out, (pixel){v.x.from, corner.y + CAPTION_ROOM - 6}, "", SVG_GREY,
             "From %s: %c across, %c %s", v.upward == AXIS_Y ? "the side" : "above",
             "xyz"[v.across], "xyz"[v.upward], v.upward == AXIS_Z ? "down" : "up");
    view_draw(out, &v, t);
}

static void describe_outcome(const take *t, char *out, size_t capacity) {
    const note *first = NULL;
    size_t hits = 0;
    for (size_t i = t->tracks.note_count; i-- > 0;) {
        if (t->tracks.notes[i].kind != NOTE_HIT) continue;
        first = &t->tracks.notes[i];
        hits++;
    }
    double time_s = first ? (double)first->tick / t->scenario->settings.tick_rate : 0;
    if (hits > 1)
        snprintf(out, capacity, "%zu hits from %.2f s", hits, time_s);
    else if (hits)
        snprintf(out, capacity, "a hit at %.2f s", time_s);
    else
        snprintf(out, capacity, "no hit");
}

static pixel legend_text(FILE *out, pixel at, const char *text) {
    svg_text(out, (pixel){at.x + 32, at.y + 4}, "", SVG_INK, "%s", text);
    return (pixel){at.x + 44 + svg_text_width(text), at.y};
}

static pixel legend_line(FILE *out, pixel at, pen p, const char *text) {
    svg_line(out, at, (pixel){at.x + 26, at.y}, p);
    return legend_text(out, at, text);
}

static void draw_legend(FILE *out, double top, double dot_interval_s) {
    static const char *const notes[] = {[NOTE_HOMING] = "homing begins",
                                        [NOTE_SNAPSHOT] = "snapshot point",
                                        [NOTE_HIT] = "hit",
                                        [NOTE_FENDED] = "dodged or parried",
                                        [NOTE_ENDED] = "flight ends",
                                        [NOTE_DIED] = "death",
                                        [NOTE_DECOY] = "decoy",
                                        [NOTE_DIVERTED] = "diverted"};
    pixel at = legend_line(out, (pixel){AXIS_ROOM, top}, view_actor_pen(SVG_GREY), "actor");
    at = legend_line(out, at, view_flight_pen(LOCKON_FLIGHT_STRAIGHT, SVG_GREY), "straight flight");
    at = legend_line(out, at, view_flight_pen(LOCKON_FLIGHT_HOMING, SVG_GREY), "homing");
    at = legend_line(out, at, view_flight_pen(LOCKON_FLIGHT_LOST, SVG_GREY), "guidance over");
    at = legend_line(out, at, view_circle_pen(SVG_GREY), "tightest turn");
    char dots[64];
    snprintf(dots, sizeof dots, "every %g s", dot_interval_s);
    svg_circle(out, (pixel){at.x + 20, at.y}, 2.2, "#fff", (pen){SVG_GREY, 1.2, NULL});
    legend_text(out, at, dots);

    at = (pixel){AXIS_ROOM, top + SVG_LINE_HEIGHT + 6};
    for (size_t kind = 0; kind < sizeof notes / sizeof *notes; kind++) {
        view_symbol(out, (note_kind)kind, (pixel){at.x + 16, at.y}, SVG_GREY);
        at = legend_text(out, at, notes[kind]);
    }
}

void paths_draw(FILE *out, const char *title, const take *takes, size_t count) {
    size_t columns = count > 1 ? 2 : 1, rows = (count + columns - 1) / columns;
    double column_width = (double)(PAGE_WIDTH - SVG_MARGIN) / (double)columns;
    double title_room = count > 1 ? SVG_LINE_HEIGHT + 4 : 0;
    view above, side;
    plan_views(takes, count, column_width - AXIS_ROOM, &above, &side);
    double row_height = title_room + room_for(&above) + room_for(&side);
    double bottom = SVG_HEADING_HEIGHT + (double)rows * row_height;

    char subtitle[SVG_TEXT_BYTES], outcome[64];
    double rate = takes->scenario->settings.tick_rate;
    snprintf(subtitle, sizeof subtitle,
             "Simulated at %g Hz, from %.4g to %.4g s. Metres. A body is darker where it starts, "
             "and a projectile has its launcher's colour.",
             rate, (double)takes->tracks.first_tick / rate, (double)takes->tracks.end_tick / rate);
    svg_begin(out, (pixel){PAGE_WIDTH, bottom + LEGEND_HEIGHT}, title, subtitle);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / columns;
        pixel corner = {AXIS_ROOM + (double)(i % columns) * column_width,
                        SVG_HEADING_HEIGHT + (double)row * row_height + title_room};
        describe_outcome(&takes[i], outcome, sizeof outcome);
        if (count > 1) svg_text(out, corner, "strong", SVG_INK, "%s, %s", takes[i].title, outcome);
        draw_view_at(out, above, &takes[i], corner);
        draw_view_at(out, side, &takes[i], (pixel){corner.x, corner.y + room_for(&above)});
    }
    draw_legend(out, bottom + 16, above.dot_interval_s);
    svg_end(out);
}
