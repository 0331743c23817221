// One view of a scenario's tracks, from above or from the side.
#ifndef LAB_PLOT_VIEW_H
#define LAB_PLOT_VIEW_H

#include "svg.h"
#include "tracks.h"

// One run of a scenario.
typedef struct take {
    char title[SVG_TEXT_BYTES]; // empty if it is the only one
    scenario *scenario;
    tracks tracks;
} take;

typedef enum world_axis { AXIS_X, AXIS_Y, AXIS_Z } world_axis;

static inline float along(vec3 v, world_axis way) {
    return way == AXIS_X ? v.x : way == AXIS_Y ? v.y : v.z;
}

typedef struct view {
    world_axis across, upward;
    scale x, y;  // in metres, and with the same pixels to the metre
    bounds seen; // round all that moves
    double dot_interval_s;
} view;

// The tightest circle that a projectile can fly at its top speed, from where it begins to steer, in
// the level or the upright plane, whichever it turned in more.
typedef struct turn_circle {
    vec3 centre, start;
    float radius_m;
    float first_radius_m; // at the speed that it has there, which may be less
    bool level;
} turn_circle;

// Only the first note of its kind for each weapon has a circle or a label.
bool view_turn_circle(const take *t, const note *m, turn_circle *out);

void view_draw(FILE *out, const view *v, const take *t);

// Shared with the legend.
pen view_flight_pen(lockon_flight_phase phase, const char *colour);
pen view_actor_pen(const char *colour);
pen view_circle_pen(const char *colour);
void view_symbol(FILE *out, note_kind kind, pixel at, const char *colour);

#endif
