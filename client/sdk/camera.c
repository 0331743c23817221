#include "lockon/camera.h"

#include <stdlib.h>

#include "map/map.h"
#include "math/trig.h"
#include "sized.h"

#define SMOOTHING_S (3.f / 60) // of jumps, teleports and the pull-in from a wall
#define LET_OUT_S 0.4f         // for the whole boom, once a wall is out of the way
#define MAX_PITCH_DEG 75.f
#define REST_PITCH_DEG (-10.f)
#define MAX_SWING_DEG 45.f     // of the stick, to either side of the line to a hard lock's target
#define SWING_HALF_LIFE_S 0.4f // once the stick is let go
#define MAX_FOLLOW_DEG_S 540.f // a target that passes close by must not spin the view
#define SOFT_BIAS_HALF_LIFE_S 0.6f
#define MAX_SOFT_BIAS_DEG_S 30.f

// A point that follows an actor: exactly on the level, a little late in height and after a
// teleport.
typedef struct follower {
    vec3 position;
    lockon_id id;
    uint32_t teleports;
    vec3 leap; // from the actor, when it teleported
    float leap_left_s;
} follower;

typedef struct angles {
    float yaw_deg, pitch_deg;
} angles;

// What separated the view from where it should be at the last change, and fades since.
typedef struct ease {
    angles orbit, look;
    float duration_s, left_s;
} ease;

struct lockon_camera {
    lockon_camera_options options;
    lockon_camera_view view;
    follower self, target;
    float ceiling_m;     // the highest that it may be
    lockon_id locked_id; // the hard lock's target, or 0
    angles orbit;        // the way from the camera through the middle of its orbit
    angles look;         // the way that it looks, relative to that
    float bearing_deg;   // of the target
    angles swing;
    ease ease;
    vec3 last_head, last_wanted; // the ends of the boom, had there been no walls
    float pull_per_s;
};

static float positive_or(float value, float fallback) {
    return value > 0 && isfinite(value) ? value : fallback;
}

lockon_camera *lockon_camera_create(const lockon_camera_options *options, size_t size) {
    lockon_camera *c = calloc(1, sizeof *c);
    if (!c) return NULL;
    lockon_camera_options *o = &c->options;
    copy_sized(o, sizeof *o, options, size);
    o->distance_m = positive_or(o->distance_m, 4.2f);
    o->height_m = positive_or(o->height_m, 1.5f);
    o->clearance_m = positive_or(o->clearance_m, 0.2f);
    o->switch_s = positive_or(o->switch_s, 0.15f);
    o->release_s = positive_or(o->release_s, 0.2f);
    o->max_height_m = positive_or(o->max_height_m, 2);
    c->view = (lockon_camera_view){.forward = {1, 0, 0}, .boom = 1};
    return c;
}

void lockon_camera_destroy(lockon_camera *camera) {
    free(camera);
}

static void follow(follower *f, const lockon_actor *actor, float elapsed_s) {
    if (f->id != actor->id) {
        *f =
            (follower){.position = actor->position, .id = actor->id, .teleports = actor->teleports};
        return;
    }
    if (f->teleports != actor->teleports) {
        f->teleports = actor->teleports;
        f->leap = vec3_sub(f->position, actor->position);
        f->leap_left_s = SMOOTHING_S;
    }
    if (f->leap_left_s > 0) {
        f->leap_left_s = float_max(f->leap_left_s - elapsed_s, 0);
        f->position = vec3_add_scaled(actor->position, f->leap, f->leap_left_s / SMOOTHING_S);
        return;
    }
    float lag = (f->position.y - actor->position.y) * trig_decay(3 * elapsed_s / SMOOTHING_S);
    f->position = vec3_add(actor->position, (vec3){0, lag, 0});
}

static angles angles_of(vec3 v) {
    return (angles){vec3_yaw(v), vec3_pitch(v)};
}

static angles angles_plus(angles a, angles b, float factor) {
    return (angles){trig_wrap(a.yaw_deg + b.yaw_deg * factor),
                    float_clamp(a.pitch_deg + b.pitch_deg * factor, -MAX_PITCH_DEG, MAX_PITCH_DEG)};
}

static angles angles_minus(angles a, angles b) {
    return (angles){trig_wrap(a.yaw_deg - b.yaw_deg), a.pitch_deg - b.pitch_deg};
}

static vec3 chest_of(const follower *f, const lockon_actor *actor) {
    return vec3_add(f->position, (vec3){0, 0.2f * actor->height, 0});
}

static vec3 orbit_position(const lockon_camera *c, angles orbit) {
    vec3 middle = vec3_add(c->self.position, (vec3){0, c->options.height_m, 0});
    middle.y = float_min(middle.y, c->ceiling_m);
    vec3 boom =
        vec3_scale(vec3_from_angles(orbit.yaw_deg, orbit.pitch_deg), -c->options.distance_m);
    // The ceiling shortens the boom, as a real one would, which keeps the player's place on screen.
    float room_m = c->ceiling_m - middle.y;
    return vec3_add_scaled(middle, boom, boom.y > room_m ? room_m / boom.y : 1);
}

static angles free_orbit(const lockon_camera *c, const lockon_camera_input *in) {
    angles orbit = angles_plus(c->orbit, (angles){in->turn_right_deg, in->turn_up_deg}, 1);
    if (!in->target || in->self->lock.mode != LOCKON_MODE_SOFT) return orbit;
    // It draws only sideways, and slowly enough for any push of the stick to win.
    float off_deg =
        trig_wrap(vec3_yaw(vec3_sub(in->target->position, c->view.position)) - orbit.yaw_deg);
    float most_deg = MAX_SOFT_BIAS_DEG_S * in->elapsed_s;
    float bias_deg = off_deg * (1 - trig_decay(in->elapsed_s / SOFT_BIAS_HALF_LIFE_S));
    return angles_plus(orbit, (angles){float_clamp(bias_deg, -most_deg, most_deg), 0},
                       1 - float_clamp(in->assist_reduction, 0, 1));
}

static float swung(float swing_deg, float turn_deg, float elapsed_s) {
    if (turn_deg == 0) return swing_deg * trig_decay(elapsed_s / SWING_HALF_LIFE_S);
    return float_clamp(swing_deg + turn_deg, -MAX_SWING_DEG, MAX_SWING_DEG);
}

static bool is_over_hazard(const lockon_camera *c, const lockon_camera_input *in, float swing_deg) {
    if (!in->cast) return false;
    const vec3 from = orbit_position(c, (angles){c->bearing_deg + swing_deg, 0}),
               down = {0, -20, 0};
    return in->cast(in->context, from, down, 0, MAP_HAZARD) <
           in->cast(in->context, from, down, 0, MAP_SOLID);
}

static angles locked_orbit(lockon_camera *c, const lockon_camera_input *in, bool is_new) {
    vec3 to_target = vec3_sub(chest_of(&c->target, in->target), c->self.position);
    float level_m = vec3_length(vec3_horizontal(to_target));
    if (is_new) {
        c->bearing_deg = level_m > 0.1f ? vec3_yaw(to_target) : c->orbit.yaw_deg;
        c->swing = (angles){0};
    }
    // Straight overhead, the bearing means nothing.
    float most_deg = MAX_FOLLOW_DEG_S * float_min(level_m, 1) * in->elapsed_s;
    float off_deg = trig_wrap(vec3_yaw(to_target) - c->bearing_deg);
    c->bearing_deg = trig_wrap(c->bearing_deg + float_clamp(off_deg, -most_deg, most_deg));
    float swing_deg = swung(c->swing.yaw_deg, in->turn_right_deg, in->elapsed_s);
    // Swinging out over a hazard would put the player's back to it, where it cannot be seen.
    if (in->turn_right_deg == 0 || !is_over_hazard(c, in, swing_deg) ||
        is_over_hazard(c, in, c->swing.yaw_deg))
        c->swing.yaw_deg = swing_deg;
    c->swing.pitch_deg = swung(c->swing.pitch_deg, in->turn_up_deg, in->elapsed_s);
    float rise_deg = trig_atan2(to_target.y, level_m + c->options.distance_m);
    return angles_plus((angles){c->bearing_deg, REST_PITCH_DEG + 0.6f * rise_deg}, c->swing, 1);
}

static angles look_at_pivot(const lockon_camera *c, const lockon_camera_input *in, angles orbit) {
    vec3 pivot = vec3_lerp(c->self.position, chest_of(&c->target, in->target), 0.5f);
    return angles_minus(angles_of(vec3_sub(pivot, orbit_position(c, orbit))), orbit);
}

static void turn(lockon_camera *c, const lockon_camera_input *in) {
    const bool hard = in->target && in->self->lock.mode == LOCKON_MODE_HARD;
    const lockon_id locked_id = hard ? in->target->id : 0;
    const bool changed = locked_id != c->locked_id;
    c->locked_id = locked_id;
    if (hard)
        follow(&c->target, in->target, in->elapsed_s);
    else
        c->target.id = 0;

    angles orbit = hard ? locked_orbit(c, in, changed) : free_orbit(c, in);
    angles look = hard ? look_at_pivot(c, in, orbit) : (angles){0};
    if (changed) {
        float duration_s = hard ? c->options.switch_s : c->options.release_s;
        c->ease = (ease){hard ? angles_minus(c->orbit, orbit) : (angles){0},
                         angles_minus(c->look, look), duration_s, duration_s};
    }
    c->ease.left_s = float_max(c->ease.left_s - in->elapsed_s, 0);
    float left = c->ease.left_s > 0 ? c->ease.left_s / c->ease.duration_s : 0;
    float weight = left * left * (3 - 2 * left);
    c->orbit = angles_plus(orbit, c->ease.orbit, weight);
    c->look = angles_plus(look, c->ease.look, weight);
}

// The share of the way from the head to `to` that is clear.
static float clear_share(const lockon_camera_input *in, vec3 head, vec3 to, float radius) {
    if (!in->cast) return 1;
    vec3 boom = vec3_sub(to, head);
    float solid = in->cast(in->context, head, boom, radius, MAP_SOLID);
    float hazard = in->cast(in->context, head, boom, radius, MAP_HAZARD);
    // A player who is in the hazard already still needs to see the way out.
    return float_clamp(hazard > 0 ? float_min(solid, hazard) : solid, 0, 1);
}

// A wall can only be eased towards before it arrives, so this looks at where the boom is heading.
static float clear_share_soon(const lockon_camera *c, const lockon_camera_input *in, vec3 head,
                              vec3 wanted, float radius) {
    if (!in->cast || c->self.leap_left_s > 0) return 1;
    const float frames = SMOOTHING_S / in->elapsed_s;
    vec3 head_motion = vec3_scale(vec3_sub(head, c->last_head), frames);
    float room = in->cast(in->context, head, head_motion, in->self->radius, MAP_SOLID);
    return clear_share(in, vec3_add_scaled(head, head_motion, room),
                       vec3_add_scaled(wanted, vec3_sub(wanted, c->last_wanted), frames), radius);
}

// What the look ahead did not foresee still stops the camera at once.
static void place(lockon_camera *c, const lockon_camera_input *in, bool is_new) {
    // From the true head, since the smoothed one may be in a wall.
    const capsule body = {in->self->position, in->self->radius, in->self->height};
    const vec3 head = vec3_add(body.centre, (vec3){0, capsule_half_axis(body), 0});
    const float radius = float_min(c->options.clearance_m, 0.9f * body.radius);
    const vec3 wanted = orbit_position(c, c->orbit);
    const float limit = clear_share(in, head, wanted, radius);
    float boom = limit;
    if (!is_new && in->elapsed_s > 0) {
        float goal = float_min(limit, clear_share_soon(c, in, head, wanted, radius));
        float excess = c->view.boom - goal;
        c->pull_per_s = excess > 0 ? float_max(c->pull_per_s, excess / SMOOTHING_S) : 0;
        boom = excess > 0 ? float_max(c->view.boom - c->pull_per_s * in->elapsed_s, goal)
                          : float_min(c->view.boom + in->elapsed_s / LET_OUT_S, goal);
    } else if (!is_new) {
        boom = c->view.boom;
    }
    c->last_head = head;
    c->last_wanted = wanted;
    c->view.boom = float_min(boom, limit);
    c->view.position = vec3_lerp(head, wanted, c->view.boom);
}

static bool is_sound(const lockon_actor *actor) {
    return actor && vec3_is_finite(actor->position) &&
           isfinite(actor->radius + actor->height + actor->eye);
}

static float finite_or_zero(float value) {
    return isfinite(value) ? value : 0;
}

const lockon_camera_view *lockon_camera_update(lockon_camera *camera,
                                               const lockon_camera_input *input, size_t size) {
    lockon_camera_input in;
    copy_sized(&in, sizeof in, input, size);
    if (!is_sound(in.self)) return &camera->view;
    if (!is_sound(in.target)) in.target = NULL;
    in.elapsed_s = in.elapsed_s > 1e-6f ? float_min(in.elapsed_s, 1) : 0;
    in.turn_right_deg = finite_or_zero(in.turn_right_deg);
    in.turn_up_deg = finite_or_zero(in.turn_up_deg);

    const bool is_new = camera->self.id != in.self->id;
    if (is_new) {
        camera->orbit = (angles){finite_or_zero(vec3_yaw(in.self->aim)), REST_PITCH_DEG};
        camera->look = (angles){0};
        camera->ease = (ease){0};
        camera->locked_id = 0;
    }
    follow(&camera->self, in.self, in.elapsed_s);
    camera->ceiling_m = in.self->position.y + in.self->eye + camera->options.max_height_m;
    turn(camera, &in);
    place(camera, &in, is_new);
    angles forward = angles_plus(camera->orbit, camera->look, 1);
    camera->view.forward = vec3_from_angles(forward.yaw_deg, forward.pitch_deg);
    return &camera->view;
}
