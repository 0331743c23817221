#include "silhouette.h"

#include "math/trig.h"

enum {
    CAP_CORNERS = 16,
    MAX_SHADOW_PLANES = 9, // a box shows at most three faces and six edges
    MAX_CORNERS = 32,
    MAX_CLOUD_CUTS = 16, // after which what is left of a piece is next to nothing
    FIRST_CLOUD_PART = 1 << 30,
    MAX_DEPTH = 64, // of shadows taken out of one piece, which bounds the stack
};

// Shadows are widened by this, or the seam between two triangles would let a ray through.
#define SEAM_M 0.0005f

// A ray stops this far short of its goal, which may itself hide.
#define GOAL_MARGIN_M 0.05f

// Offsets here run from the viewpoint. A point is inside where dot(normal, point) >= distance.
typedef struct plane {
    vec3 normal;
    float distance_m;
} plane;

// All that one convex part hides: what is inside every plane.
typedef struct shadow {
    int count;
    plane planes[MAX_SHADOW_PLANES];
} shadow;

// Flat, convex and within the body.
typedef struct piece {
    int count;
    vec3 corners[MAX_CORNERS];
} piece;

typedef struct search {
    const sight_test *test;
    vec3 from;
    int rays_left;
} search;

// The last blocker, or NULL if that was no cloud.
static const sphere *blocking_cloud(const sight_test *test) {
    uint32_t index = *test->blocker - FIRST_CLOUD_PART;
    return index < test->cloud_count ? &test->clouds[index] : NULL;
}

static bool find_cloud(const sight_test *test, vec3 from, vec3 to) {
    vec3 line = vec3_sub(to, from);
    const sphere *last = blocking_cloud(test);
    if (last && sphere_meets(*last, from, line, 0)) return true;
    for (uint32_t i = 0; i < test->cloud_count; i++) {
        if (!sphere_meets(test->clouds[i], from, line, 0)) continue;
        *test->blocker = FIRST_CLOUD_PART + i;
        return true;
    }
    return false;
}

static vec3 cut_short(vec3 from, vec3 to, sphere goal) {
    float fraction = 1;
    if (!sweep_sphere_sphere(from, vec3_sub(to, from), GOAL_MARGIN_M, goal.centre, goal.radius,
                             &fraction))
        return to;
    return vec3_lerp(from, to, fraction);
}

bool sight_blocker_holds(const sight_test *test, vec3 from, vec3 to) {
    const sphere *cloud = blocking_cloud(test);
    return cloud ? sphere_meets(*cloud, from, vec3_sub(to, from), 0)
                 : map_part_blocks(test->map, *test->blocker, from, to, test->opaque);
}

bool sight_is_clear(const sight_test *test, vec3 from, vec3 to) {
    ++*test->ray_count;
    if (test->goal) to = cut_short(from, to, *test->goal);
    if (test->cloud_count && find_cloud(test, from, to)) return false;
    return !map_find_blocker(test->map, from, to, test->opaque, test->blocker);
}

static float depth_in(plane p, vec3 point) {
    return vec3_dot(p.normal, point) - p.distance_m;
}

static void add_plane(shadow *s, vec3 inward, vec3 through) {
    vec3 normal = vec3_scale(inward, 1 / vec3_length(inward));
    s->planes[s->count++] = (plane){normal, vec3_dot(normal, through) - SEAM_M};
}

// False if it is seen edge on.
static bool shade_triangle(shadow *s, vec3 a, vec3 b, vec3 c) {
    vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), eye = {0};
    float facing = vec3_dot(normal, a), way = facing > 0 ? 1 : -1;
    if (!(fabsf(facing) > 1e-4f * vec3_length(normal))) return false;
    add_plane(s, vec3_scale(normal, way), a);
    add_plane(s, vec3_scale(vec3_cross(a, vec3_sub(b, a)), way), eye);
    add_plane(s, vec3_scale(vec3_cross(b, vec3_sub(c, b)), way), eye);
    add_plane(s, vec3_scale(vec3_cross(c, vec3_sub(a, c)), way), eye);
    return true;
}

static vec3 on_axis(int axis, float value) {
    return (vec3){axis == 0 ? value : 0, axis == 1 ? value : 0, axis == 2 ? value : 0};
}

// The outline runs along the edges where a face that is turned to the eye meets one that is not.
static void shade_box(shadow *s, vec3 min, vec3 max) {
    const float sides[3][2] = {{min.x, max.x}, {min.y, max.y}, {min.z, max.z}};
    for (int axis = 0; axis < 3; axis++) {
        if (sides[axis][0] <= 0 && sides[axis][1] >= 0) continue;
        float face = sides[axis][sides[axis][1] < 0];
        float away = face > 0 ? 1 : -1;
        s->planes[s->count++] = (plane){on_axis(axis, away), fabsf(face) - SEAM_M};
        for (int other = 0; other < 3; other++) {
            for (int side = 0; other != axis && side < 2; side++) {
                float edge = sides[other][side];
                if (side ? edge < 0 : edge > 0) continue;
                vec3 across = vec3_sub(on_axis(other, face), on_axis(axis, edge));
                add_plane(s, vec3_scale(across, side ? -away : away), (vec3){0});
            }
        }
    }
}

// False for what casts no shadow.
static bool shade(const search *q, uint32_t part, shadow *s) {
    const map_parts *parts = map_get_parts(q->test->map);
    s->count = 0;
    const map_box *b = map_part_box(q->test->map, part);
    if (b) {
        shade_box(s, vec3_sub(b->min, q->from), vec3_sub(b->max, q->from));
        return q->test->opaque >> b->kind & 1;
    }
    if (part - parts->box_count >= parts->triangle_count) return false;
    const map_triangle *t = &parts->triangles[part - parts->box_count];
    return q->test->opaque >> t->kind & 1 && map_triangle_has_area(t) &&
           shade_triangle(s, vec3_sub(t->a, q->from), vec3_sub(t->b, q->from),
                          vec3_sub(t->c, q->from));
}

static bool covers(const shadow *s, capsule body) {
    float half_m = capsule_half_axis(body);
    for (const plane *p = s->planes; p < s->planes + s->count; p++)
        if (depth_in(*p, body.centre) < fabsf(p->normal.y) * half_m + body.radius) return false;
    return true;
}

// Leaves in `rest` what is inside the plane, and in `cut` the remainder. False without room.
static bool split(piece *rest, plane p, piece *cut) {
    const piece whole = *rest;
    rest->count = cut->count = 0;
    for (int i = 0; i < whole.count; i++) {
        if (rest->count + 2 > MAX_CORNERS || cut->count + 2 > MAX_CORNERS) return false;
        vec3 a = whole.corners[i], b = whole.corners[(i + 1) % whole.count];
        float depth_a = depth_in(p, a), depth_b = depth_in(p, b);
        piece *side = depth_a >= 0 ? rest : cut;
        side->corners[side->count++] = a;
        if ((depth_a >= 0) == (depth_b >= 0)) continue;
        vec3 crossing = vec3_lerp(a, b, depth_a / (depth_a - depth_b));
        rest->corners[rest->count++] = cut->corners[cut->count++] = crossing;
    }
    return true;
}

static vec3 middle_of(const piece *p) {
    vec3 sum = {0};
    for (int i = 0; i < p->count; i++) sum = vec3_add(sum, p->corners[i]);
    return vec3_scale(sum, 1 / (float)p->count);
}

// A plane that touches the shadow of a cloud, where that comes nearest to `point`. It is tangent to
// the lit side of the ball, or else to the cone behind it. The viewpoint must be outside the ball.
static plane plane_of_shadow(sphere cloud, vec3 point) {
    float distance_m = vec3_length(cloud.centre);
    vec3 axis = vec3_scale(cloud.centre, 1 / distance_m);
    vec3 inward = vec3_unit_or(vec3_sub(cloud.centre, point), axis);
    if (vec3_dot(inward, cloud.centre) >= cloud.radius)
        return (plane){inward, vec3_dot(inward, cloud.centre) - cloud.radius - SEAM_M};
    vec3 side = vec3_add_scaled(point, axis, -vec3_dot(point, axis));
    float sine = cloud.radius / distance_m;
    inward = vec3_add_scaled(vec3_scale(axis, sine), vec3_unit_or(side, vec3_right_of(axis)),
                             -sqrtf(1 - sine * sine));
    return (plane){inward, -SEAM_M};
}

// The plane that the corner farthest out of the cloud's shadow is outside. False if none is.
static bool find_cut(sphere cloud, const piece *p, plane *cut) {
    float farthest_m = SEAM_M;
    for (int i = 0; i < p->count; i++) {
        if (sphere_meets(cloud, (vec3){0}, p->corners[i], 0)) continue;
        plane touching = plane_of_shadow(cloud, p->corners[i]);
        if (-depth_in(touching, p->corners[i]) <= farthest_m) continue;
        farthest_m = -depth_in(touching, p->corners[i]);
        *cut = touching;
    }
    return farthest_m > SEAM_M;
}

static bool piece_shows(search *q, piece *p, int depth);

// A round shadow has no list of planes, so each is found where the piece still sticks out of it.
// NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it
static bool shows_past_cloud(search *q, piece *p, sphere cloud, int depth) {
    cloud.centre = vec3_sub(cloud.centre, q->from);
    if (vec3_length(cloud.centre) <= cloud.radius) return false;
    plane touching = {0};
    for (int i = 0; i < MAX_CLOUD_CUTS && find_cut(cloud, p, &touching); i++) {
        piece cut;
        if (!split(p, touching, &cut) || piece_shows(q, &cut, depth + 1)) return true;
    }
    return false;
}

// Uses up `p`.
// NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it
static bool piece_shows(search *q, piece *p, int depth) {
    if (depth == MAX_DEPTH || q->rays_left-- == 0) return true;
    const sight_test *test = q->test;
    if (sight_is_clear(test, q->from, vec3_add(q->from, middle_of(p)))) return true;
    if (*test->blocker == MAP_NO_PART) return false; // both are within a mesh of smoke
    if (blocking_cloud(test)) return shows_past_cloud(q, p, *blocking_cloud(test), depth);
    shadow s;
    if (!shade(q, *test->blocker, &s)) return true;
    for (int i = 0; i < s.count && p->count > 0; i++) {
        piece cut;
        if (!split(p, s.planes[i], &cut)) return true;
        if (cut.count > 0 && piece_shows(q, &cut, depth + 1)) return true;
    }
    return false;
}

// The disc within the circle along which the lines of sight graze a ball.
static bool ball_shows(search *q, vec3 centre, float radius_m) {
    float share = radius_m * radius_m / vec3_length_squared(centre);
    vec3 forward = vec3_unit_or(centre, (vec3){1, 0, 0}), right = vec3_right_of(forward);
    vec3 up = vec3_cross(right, forward), middle = vec3_scale(centre, 1 - share);
    vec3 spoke = vec3_scale(right, radius_m * sqrtf(1 - share));
    vec3 ahead = vec3_scale(up, radius_m * sqrtf(1 - share));
    const float sine = trig_sin(360.0f / CAP_CORNERS), cosine = trig_cos(360.0f / CAP_CORNERS);
    piece disc = {.count = CAP_CORNERS};
    for (int i = 0; i < CAP_CORNERS; i++) {
        disc.corners[i] = vec3_add(middle, spoke);
        vec3 next = vec3_add_scaled(vec3_scale(spoke, cosine), ahead, sine);
        ahead = vec3_add_scaled(vec3_scale(ahead, cosine), spoke, -sine);
        spoke = next;
    }
    return piece_shows(q, &disc, 0);
}

// The rectangle between the two lines along which they graze the trunk.
static bool trunk_shows(search *q, capsule body) {
    vec3 level = vec3_horizontal(body.centre), rise = {0, capsule_half_axis(body), 0};
    float share = body.radius * body.radius / vec3_length_squared(level);
    if (!(share < 1) || rise.y == 0) return false; // from above or below, the caps are all of it
    vec3 middle = vec3_add_scaled(body.centre, level, -share);
    vec3 side = vec3_scale(vec3_right_of(level), body.radius * sqrtf(1 - share));
    vec3 left = vec3_sub(middle, side), right = vec3_add(middle, side);
    piece rectangle = {
        4,
        {vec3_sub(left, rise), vec3_sub(right, rise), vec3_add(right, rise), vec3_add(left, rise)}};
    return piece_shows(q, &rectangle, 0);
}

bool silhouette_shows(const sight_test *test, vec3 from, capsule body) {
    search q = {test, from, MAX_SILHOUETTE_RAYS};
    body.centre = vec3_sub(body.centre, from);
    // Most of the time, what hid all of it in the last tick still does.
    shadow last;
    if (!test->goal && shade(&q, *test->blocker, &last) && covers(&last, body)) return false;
    if (capsule_distance(body, (vec3){0}) <= SEAM_M) return true;
    vec3 rise = {0, capsule_half_axis(body), 0};
    return trunk_shows(&q, body) || ball_shows(&q, vec3_add(body.centre, rise), body.radius) ||
           ball_shows(&q, vec3_sub(body.centre, rise), body.radius);
}

bool silhouette_of_box_shows(const sight_test *test, vec3 from, bounds box) {
    search q = {test, from, MAX_SILHOUETTE_RAYS};
    const vec3 min = vec3_sub(box.min, from), max = vec3_sub(box.max, from);
    const float sides[3][2] = {{min.x, max.x}, {min.y, max.y}, {min.z, max.z}};
    bool within = true;
    for (int axis = 0; axis < 3; axis++) {
        if (sides[axis][0] <= GOAL_MARGIN_M && sides[axis][1] >= -GOAL_MARGIN_M) continue;
        within = false;
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        const vec3 front = on_axis(axis, sides[axis][0] > 0 ? sides[axis][0] - GOAL_MARGIN_M
                                                            : sides[axis][1] + GOAL_MARGIN_M);
        piece face = {.count = 4};
        for (int i = 0; i < 4; i++)
            face.corners[i] = vec3_add(front, vec3_add(on_axis(u, sides[u][i == 1 || i == 2]),
                                                       on_axis(v, sides[v][i / 2])));
        if (piece_shows(&q, &face, 0)) return true;
    }
    return within;
}
