#include "slide.h"

#include "math/trig.h"

// Kept between a body and what it touches. More than rounding to the grid can take away.
#define SKIN_M (1.5f / MOVEMENT_STEPS_PER_M)

// How far past an edge to look for its top, which is enough for a rounded or bevelled stair.
#define LEDGE_M 0.05f

enum { MAX_CONTACTS = 5 };

static const vec3 up = {0, 1, 0};

slider slider_from(const movement_state *s, const movement_rules *rules) {
    return (slider){
        .map = rules->map,
        .body = {s->position, rules->body.radius, rules->body.height},
        .velocity = s->velocity,
        .step_height = rules->settings->step_height,
        // The margin lets a slope of exactly the limit count, whatever the rounding.
        .min_ground_y = float_max(trig_cos(rules->settings->max_slope_deg) - 0.001f, 0.05f),
        .grounded = s->flags & MOVEMENT_GROUNDED,
    };
}

static float feet_y(const slider *s) {
    return s->body.centre.y - capsule_half_axis(s->body) - s->body.radius;
}

// Of a surface that touches the lower cap, above the feet.
static float contact_height(const slider *s, vec3 normal) {
    return s->body.radius * (1 - normal.y);
}

// Moves up to the first contact, and leaves the rest in `motion`. False if there was none.
static bool move_to_contact(slider *s, vec3 *motion, vec3 *normal) {
    map_hit hit = {.fraction = 1};
    bool touched = map_sweep_capsule(s->map, s->body, *motion, MAP_SOLID, &hit);
    s->body.centre = vec3_add_scaled(s->body.centre, *motion, hit.fraction);
    *motion = vec3_scale(*motion, 1 - hit.fraction);
    *normal = hit.normal;
    return touched;
}

static void back_off(slider *s, vec3 direction) {
    s->body.centre = vec3_add_scaled(s->body.centre, direction, SKIN_M);
}

// The round foot meets the edge of a stair at a steep angle, so there the top decides.
static bool is_ground(const slider *s, vec3 normal) {
    if (normal.y >= s->min_ground_y) return true;
    float height = contact_height(s, normal);
    if (normal.y < 0.01f || height > s->step_height + 2 * SKIN_M) return false;
    vec3 level = vec3_horizontal(normal);
    vec3 probe = vec3_add_scaled(s->body.centre, level, -s->body.radius);
    probe = vec3_add_scaled(probe, vec3_unit_or(level, level), -LEDGE_M);
    probe.y = feet_y(s) + height + 2 * LEDGE_M;
    map_hit top;
    return map_sweep_sphere(s->map, probe, (vec3){0, -3 * LEDGE_M, 0}, 0, MAP_SOLID, &top) &&
           top.fraction > 0 && top.normal.y >= s->min_ground_y;
}

static vec3 clip(vec3 v, vec3 normal) {
    return vec3_add_scaled(v, normal, -float_min(vec3_dot(v, normal), 0));
}

// Gives the normal of the ground, if it found any within `depth`.
static bool drop(slider *s, float depth, vec3 *normal) {
    vec3 motion = {0, -depth, 0};
    // A steep bank may be in the way of the ground at its foot.
    for (int contact = 0; contact < 2 && move_to_contact(s, &motion, normal); contact++) {
        if (is_ground(s, *normal)) {
            back_off(s, up);
            return true;
        }
        back_off(s, *normal);
        motion = clip(motion, *normal);
    }
    return false;
}

void slide_settle(slider *s, float depth) {
    vec3 start = s->body.centre, normal;
    s->grounded = drop(s, depth + 2 * SKIN_M, &normal);
    if (!s->grounded) s->body.centre = start;
}

// Slopes keep the level speed. Anything steeper acts as an upright wall, and so gives no lift.
static void walk(slider *s, vec3 motion) {
    vec3 normal, last_wall = {0};
    for (int contact = 0; contact < MAX_CONTACTS; contact++) {
        if (!move_to_contact(s, &motion, &normal)) return;
        if (normal.y >= s->min_ground_y) {
            back_off(s, up);
            motion.y = -(normal.x * motion.x + normal.z * motion.z) / normal.y;
            continue;
        }
        back_off(s, normal);
        vec3 wall = vec3_unit_or(vec3_horizontal(normal), (vec3){0});
        s->met_wall = true;
        s->velocity = clip(s->velocity, wall);
        motion = clip(vec3_horizontal(motion), wall);
        bool cornered = vec3_dot(motion, last_wall) < -1e-6f && vec3_dot(wall, last_wall) < 0.99f;
        if (cornered) s->velocity = (vec3){0};
        if (cornered || vec3_length_squared(motion) < 1e-10f) return;
        last_wall = wall;
    }
}

// Up, across and down again. False if that does not end on ground within a step of the start.
static bool walk_over_step(slider *s, vec3 motion) {
    const float start_y = feet_y(s);
    vec3 lift = {0, s->step_height + SKIN_M, 0}, normal;
    if (move_to_contact(s, &lift, &normal)) back_off(s, normal);
    walk(s, motion);
    if (!drop(s, feet_y(s) - start_y + s->step_height, &normal)) return false;
    float edge = normal.y < s->min_ground_y ? contact_height(s, normal) : 0;
    return feet_y(s) + edge - start_y <= s->step_height + 3 * SKIN_M;
}

static float progress(const slider *from, const slider *to, vec3 motion) {
    return vec3_dot(vec3_sub(to->body.centre, from->body.centre), motion);
}

static void stride(slider *s, vec3 motion, float length) {
    const slider start = *s;
    walk(s, motion);
    if (s->met_wall && s->step_height > 0) {
        slider stepped = start;
        if (walk_over_step(&stepped, motion) &&
            progress(&start, &stepped, motion) > progress(&start, s, motion) + 1e-4f * length) {
            *s = stepped;
            return;
        }
    }
    float steepest = sqrtf(1 - s->min_ground_y * s->min_ground_y) / s->min_ground_y;
    slide_settle(s, s->step_height + length * steepest);
}

void slide_on_ground(slider *s, vec3 motion) {
    // A stride climbs one step at most, so a dash or a slow tick takes several.
    enum { MAX_STRIDES = 16 };
    const float longest_stride_m = 0.25f;
    float length = vec3_length(motion);
    int strides = 1 + (int)float_min(length / longest_stride_m, MAX_STRIDES - 1);
    motion = vec3_scale(motion, 1 / (float)strides);
    bool met_wall = false;
    for (int i = 0; i < strides; i++) {
        s->met_wall = false;
        if (s->grounded)
            stride(s, motion, length / (float)strides);
        else
            slide_in_air(s, motion);
        met_wall |= s->met_wall;
    }
    s->met_wall = met_wall;
}

// Along a surface, but never higher for it: pushing at a cliff must not climb it.
static vec3 deflect(vec3 v, vec3 normal) {
    vec3 along = clip(v, normal);
    if (normal.y <= 0 || along.y <= float_max(v.y, 0)) return along;
    return clip(clip(v, vec3_unit_or(vec3_horizontal(normal), normal)), normal);
}

static vec3 along_crease(vec3 v, vec3 one, vec3 other) {
    vec3 crease = vec3_unit_or(vec3_cross(one, other), (vec3){0});
    return vec3_scale(crease, vec3_dot(v, crease));
}

static void land(slider *s, vec3 rest) {
    back_off(s, up);
    s->velocity.y = 0;
    walk(s, vec3_horizontal(rest));
    s->grounded = true;
}

void slide_in_air(slider *s, vec3 motion) {
    const bool falling = motion.y < 0;
    vec3 normal, last = {0};
    for (int contact = 0; contact < MAX_CONTACTS; contact++) {
        if (!move_to_contact(s, &motion, &normal)) return;
        if (normal.y >= s->min_ground_y || (falling && is_ground(s, normal))) {
            if (falling || s->velocity.y <= 0) {
                land(s, motion);
                return;
            }
            // A jump that meets a rising slope goes on along it.
            back_off(s, up);
            motion = clip(motion, normal);
            continue;
        }
        back_off(s, normal);
        s->met_wall = true;
        motion = deflect(motion, normal);
        s->velocity = deflect(s->velocity, normal);
        if (vec3_dot(motion, last) < -1e-6f && vec3_dot(normal, last) < 0.99f) {
            // Two steep faces can hold a body between them. It stands there, so it can jump out.
            vec3 held = vec3_unit_or(vec3_cross(normal, last), up);
            if (falling && normal.y + last.y > 0.01f &&
                1 - held.y * held.y >= s->min_ground_y * s->min_ground_y) {
                land(s, along_crease(motion, normal, last));
                return;
            }
            motion = along_crease(motion, normal, last);
            s->velocity = along_crease(s->velocity, normal, last);
        }
        last = normal;
    }
    // Out of contacts: it is wedged, as at the bottom of a funnel.
    s->velocity = (vec3){0};
    s->grounded = falling && last.y > 0.01f;
}
