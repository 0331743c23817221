#include "level.h"

#include <assert.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/error.h"
#include "base/limits.h"
#include "math/trig.h"
#include "outline.h"

// An object named as a spawn and no larger than this marks one; a larger one is a spawn room.
#define LARGEST_MARKER_M 3.f

#define THINNEST_ZONE_M 1.f // a body's centre would never be in a flatter one
#define THINNEST_BARRIER_M 0.02f

// How much had been gathered at some moment.
typedef struct progress {
    size_t triangles, spawns, objects;
} progress;

typedef struct gathering {
    const model *model;
    level *level;
    affine to_map;
    model_shape shape;
    map_triangle *triangles;
    map_spawn *spawns; // with a NaN yaw until they are turned to face the middle
    size_t triangle_count, spawn_count;
    size_t triangle_capacity, spawn_capacity, object_capacity;
    dvec3 low, high; // round all of the level, even what is out of a map's reach
    double farthest_m;
    size_t farthest_node;
    lockon_error *error;
} gathering;

static progress progress_of(const gathering *g) {
    return (progress){g->triangle_count, g->spawn_count, g->level->object_count};
}

static const char *name_of_node(const gathering *g, size_t index) {
    return model_name_of(g->model, index);
}

// ---- Places

// What is out of reach is pulled in, and only serves to be measured.
static vec3 within_reach(dvec3 p) {
    const double most = MAX_MAP_EXTENT_M;
    return (vec3){(float)fmax(-most, fmin(p.x, most)), (float)fmax(-most, fmin(p.y, most)),
                  (float)fmax(-most, fmin(p.z, most))};
}

static bool place(gathering *g, size_t node, dvec3 in_model, vec3 *out) {
    const dvec3 p = affine_apply(&g->to_map, in_model);
    if (!isfinite(p.x + p.y + p.z))
        return error_fail(g->error, "object \"%s\" has a vertex that is NaN or infinite",
                          name_of_node(g, node));
    g->low = (dvec3){fmin(g->low.x, p.x), fmin(g->low.y, p.y), fmin(g->low.z, p.z)};
    g->high = (dvec3){fmax(g->high.x, p.x), fmax(g->high.y, p.y), fmax(g->high.z, p.z)};
    const double distance_m = fmax(fabs(p.x), fmax(fabs(p.y), fabs(p.z)));
    if (distance_m > g->farthest_m) {
        g->farthest_m = distance_m;
        g->farthest_node = node;
    }
    *out = within_reach(p);
    return true;
}

// The offset that centres an axis which is out of reach, given the one that it has.
static double better_offset(double low, double high, double offset) {
    const bool fits = low >= -MAX_MAP_EXTENT_M && high <= MAX_MAP_EXTENT_M;
    return (fits ? offset : round(offset - (low + high) / 2)) + 0;
}

static bool check_reach(const gathering *g) {
    enum { SUSPICIOUS_SIZE_M = 1000 };
    static const char centimetres[] = "a model in centimetres needs --scale 0.01";
    if (g->farthest_m <= MAX_MAP_EXTENT_M) return true;
    const dvec3 size = dvec3_sub(g->high, g->low), offset = g->to_map.origin;
    const double size_m = fmax(size.x, fmax(size.y, size.z));
    lockon_error *e = g->error;
    error_set(e, "object \"%.100s\" reaches %.7g m from the origin, and the limit is %d m",
              name_of_node(g, g->farthest_node), g->farthest_m, MAX_MAP_EXTENT_M);
    if (size_m > 2 * MAX_MAP_EXTENT_M - 1) // a metre is lost to rounding the offset
        return error_fail(e, "%s; the level is %.7g m across, and %s", e->message, size_m,
                          centimetres);
    error_set(e, "%s; --offset %.15g,%.15g,%.15g would bring the level in", e->message,
              better_offset(g->low.x, g->high.x, offset.x),
              better_offset(g->low.y, g->high.y, offset.y),
              better_offset(g->low.z, g->high.z, offset.z));
    if (size_m > SUSPICIOUS_SIZE_M)
        error_set(e, "%s, but it is %.7g m across, and %s", e->message, size_m, centimetres);
    return false;
}

static bounds bounds_since(const gathering *g, size_t first) {
    assert(first < g->triangle_count);
    bounds b = {g->triangles[first].a, g->triangles[first].a};
    for (const map_triangle *t = g->triangles + first; t < g->triangles + g->triangle_count; t++)
        b = bounds_union(b, (bounds){vec3_min(t->a, vec3_min(t->b, t->c)),
                                     vec3_max(t->a, vec3_max(t->b, t->c))});
    return b;
}

// ---- Objects

static bool add_object(gathering *g, size_t node, object_fate fate, bounds b) {
    level *l = g->level;
    if (!ARRAY_RESERVE(l->objects, g->object_capacity, l->object_count + 1))
        return error_fail(g->error, "out of memory");
    l->objects[l->object_count++] = (level_object){node, fate, b};
    return true;
}

static bool leave_out(gathering *g, size_t node, object_fate fate, dvec3 in_model) {
    const vec3 at = within_reach(affine_apply(&g->to_map, in_model));
    return add_object(g, node, fate, (bounds){at, at});
}

static bool add_marker(gathering *g, size_t node, bounds b) {
    const object_role role = g->level->plans[node].role;
    assert(role.marks != MARKS_NOTHING);
    if (role.marks == MARKS_ITEM) return add_object(g, node, FATE_ITEM, b);
    if (g->spawn_count == MAX_MAP_SPAWNS)
        return error_fail(g->error, "the model has more than %d spawn points", MAX_MAP_SPAWNS);
    if (!ARRAY_RESERVE(g->spawns, g->spawn_capacity, g->spawn_count + 1))
        return error_fail(g->error, "out of memory");
    const vec3 middle = vec3_lerp(b.min, b.max, 0.5f), feet = {middle.x, b.min.y, middle.z};
    g->spawns[g->spawn_count++] = (map_spawn){feet, role.has_yaw ? role.yaw_deg : NAN, role.team};
    return add_object(g, node, FATE_SPAWN, b);
}

static bool add_point_marker(gathering *g, size_t node, dvec3 in_model) {
    vec3 at;
    return place(g, node, in_model, &at) && add_marker(g, node, (bounds){at, at});
}

static void drop_triangles_since(gathering *g, size_t node, progress start) {
    level *l = g->level;
    g->triangle_count = start.triangles;
    size_t kept = start.objects;
    for (size_t i = start.objects; i < l->object_count; i++) {
        level_object object = l->objects[i];
        if (object.fate == FATE_SURFACE) object.fate = FATE_MARKER_PART;
        if (object.node != node && g->model->nodes[object.node].tie == TIE_OBJECT)
            l->objects[kept++] = object;
    }
    l->object_count = kept;
}

static object_fate fate_of_shape(shape_use use, outline shape, vec3 size) {
    if (use == USE_BARRIER) return shape == OUTLINE_BOX ? FATE_BARRIER : FATE_SURFACE;
    if (shape == OUTLINE_BALL) return FATE_ROUND_ZONE;
    const float thinnest_m = float_min(size.x, float_min(size.y, size.z));
    const bool holds_bodies = size.y >= THINNEST_ZONE_M && thinnest_m >= THINNEST_BARRIER_M;
    return shape == OUTLINE_BOX && holds_bodies ? FATE_ZONE : FATE_SURFACE;
}

// Replaces the triangles since `start` with a zone or a barrier, if they have the shape of one. A
// group of several objects, such as `Zone1`, is a part of the level.
static bool take_as_shape(gathering *g, size_t node, progress start) {
    node_plan *plan = &g->level->plans[node];
    if (!plan->role.use || g->triangle_count == start.triangles ||
        (!plan->has_mesh && g->level->object_count > start.objects + 1))
        return true;
    bounds b = bounds_since(g, start.triangles);
    const outline shape =
        outline_of(g->triangles + start.triangles, g->triangle_count - start.triangles, b);
    const object_fate fate = fate_of_shape(plan->role.use, shape, vec3_sub(b.max, b.min));
    plan->is_misshapen |= fate == FATE_SURFACE;
    if (fate == FATE_SURFACE) return true;
    const vec3 centre = vec3_lerp(b.min, b.max, 0.5f), least = {1, 1, 1};
    b = bounds_union(b, (bounds){vec3_add_scaled(centre, least, -THINNEST_BARRIER_M / 2),
                                 vec3_add_scaled(centre, least, THINNEST_BARRIER_M / 2)});
    drop_triangles_since(g, node, start);
    return add_object(g, node, fate, b);
}

// Replaces the triangles since `start` with a marker, if they are small enough. The crates of a
// spawn room are no markers: an object with a shape must say so itself.
static bool take_as_marker(gathering *g, size_t node, progress start) {
    const node_plan *plan = &g->level->plans[node];
    if (!plan->role.named_as_marker || (plan->role.named_as_area && plan->has_objects) ||
        g->spawn_count > start.spawns || g->triangle_count == start.triangles)
        return true;
    const bounds b = bounds_since(g, start.triangles);
    const vec3 size = vec3_sub(b.max, b.min);
    if (float_max(size.x, float_max(size.y, size.z)) > LARGEST_MARKER_M) return true;
    drop_triangles_since(g, node, start);
    return add_marker(g, node, b);
}

static bool take_by_name(gathering *g, size_t node, progress start) {
    return take_as_shape(g, node, start) && take_as_marker(g, node, start);
}

// ---- Meshes

static bool keep_triangle(gathering *g, map_triangle t) {
    if (!map_triangle_has_area(&t)) {
        g->level->degenerate_triangles++;
        return true;
    }
    if (g->triangle_count == MAX_MAP_TRIANGLES)
        return error_fail(g->error,
                          "the model has more than %d triangles, which is the limit; export a "
                          "simpler one, or put `ignore` in the names of decorations",
                          MAX_MAP_TRIANGLES);
    if (!ARRAY_RESERVE(g->triangles, g->triangle_capacity, g->triangle_count + 1))
        return error_fail(g->error, "out of memory");
    g->triangles[g->triangle_count++] = t;
    return true;
}

static bool add_triangle(gathering *g, size_t node, const dvec3 corners[3]) {
    map_triangle t = {.kind = g->level->plans[node].role.kind};
    return place(g, node, corners[0], &t.a) && place(g, node, corners[1], &t.b) &&
           place(g, node, corners[2], &t.c) && keep_triangle(g, t);
}

// A closed mesh that is inside out has a negative volume, and nothing would count as inside it.
// An open one, whose normals do not cancel, may be one side of a volume and is left as it is.
static void turn_outwards(model_shape *shape) {
    dvec3 normals = {0};
    double volume = 0, area = 0;
    for (size_t i = 0; i < shape->triangle_count; i++) {
        const dvec3 *t = shape->triangles[i], normal = dvec3_normal(t[0], t[1], t[2]);
        normals = dvec3_add_scaled(normals, normal, 1);
        area += sqrt(dvec3_dot(normal, normal));
        volume += dvec3_dot(dvec3_sub(t[0], shape->first_vertex), normal);
    }
    if (volume >= 0 || sqrt(dvec3_dot(normals, normals)) > 1e-3 * area) return;
    for (size_t i = 0; i < shape->triangle_count; i++) {
        dvec3 *t = shape->triangles[i], second = t[1];
        t[1] = t[2];
        t[2] = second;
    }
}

// The groups of an OBJ object are one mesh, so they are wrapped together, once all have been read.
static bool wraps_groups(const gathering *g, size_t index) {
    const model_node *nodes = g->model->nodes;
    return g->level->plans[index].convex && nodes[index].end > index + 1 &&
           nodes[index + 1].tie == TIE_GROUP;
}

static convex_rule own_convex_rule(const gathering *g, size_t index) {
    const model_node *node = &g->model->nodes[index];
    const bool later = wraps_groups(g, node->tie == TIE_GROUP ? node->parent : index);
    return later ? CONVEX_NOT : g->level->plans[index].convex;
}

static dvec3 widened(vec3 p) {
    return (dvec3){p.x, p.y, p.z};
}

static bool wrap_groups(gathering *g, size_t node, size_t first) {
    if (!wraps_groups(g, node) || g->triangle_count == first) return true;
    const lockon_surface kind = g->triangles[first].kind;
    model_shape all = {0};
    bool made = true;
    for (const map_triangle *t = g->triangles + first; made && t < g->triangles + g->triangle_count;
         t++)
        made = shape_add_triangle(&all, widened(t->a), widened(t->b), widened(t->c), g->error);
    made = made && convex_wrap(&all, g->level->plans[node].convex, g->error);
    g->triangle_count = first;
    for (size_t i = 0; made && i < all.triangle_count; i++) {
        const dvec3 *t = all.triangles[i];
        made = keep_triangle(g, (map_triangle){.a = within_reach(t[0]),
                                               .b = within_reach(t[1]),
                                               .c = within_reach(t[2]),
                                               .kind = kind});
    }
    free(all.triangles);
    return made ||
           error_fail(g->error, "object \"%.100s\": %s", name_of_node(g, node), g->error->message);
}

static bool add_copy(gathering *g, size_t node, size_t copy) {
    model_shape *shape = &g->shape;
    const object_role role = g->level->plans[node].role;
    if (!model_read_shape(g->model, node, copy, shape, g->error) ||
        !convex_wrap(shape, own_convex_rule(g, node), g->error))
        return error_fail(g->error, "object \"%.100s\": %s", name_of_node(g, node),
                          g->error->message);
    if (!(1u << role.kind & MAP_SOLID)) turn_outwards(shape);
    const size_t first = g->triangle_count;
    for (size_t i = 0; i < shape->triangle_count; i++)
        if (!add_triangle(g, node, shape->triangles[i])) return false;
    const bool has_area = g->triangle_count > first;
    const bool marks = role.named_as_marker ? shape->vertex_count > 0 : shape->vertex_count == 1;
    if (!has_area && marks && role.marks != MARKS_NOTHING)
        return add_point_marker(g, node, shape->first_vertex);
    g->level->points_and_lines += shape->points_and_lines;
    if (has_area) return add_object(g, node, FATE_SURFACE, bounds_since(g, first));
    return leave_out(g, node, FATE_NO_AREA,
                     shape->vertex_count ? shape->first_vertex
                                         : g->model->nodes[node].to_model.origin);
}

static bool add_mesh(gathering *g, size_t node) {
    const size_t copies = g->model->nodes[node].copies;
    for (size_t copy = 0; copy < copies; copy++) {
        const progress start = progress_of(g);
        if (!add_copy(g, node, copy) || (copies > 1 && !take_by_name(g, node, start))) return false;
    }
    return true;
}

// ---- The tree

// Whether an empty object marks a place, given what it turned out to hold since `start`.
static bool empty_marks(const gathering *g, size_t node, progress start) {
    const object_role role = g->level->plans[node].role;
    if (role.marks == MARKS_NOTHING || g->triangle_count > start.triangles ||
        g->spawn_count > start.spawns)
        return false;
    if (role.named_as_area && g->model->nodes[node].end > node + 1) return false;
    // An exporter may put a light in an empty object, to turn it.
    bool holds_others = false;
    for (size_t i = start.objects; i < g->level->object_count; i++) {
        const object_fate fate = g->level->objects[i].fate;
        if (fate == FATE_ITEM && role.marks == MARKS_ITEM) return false;
        holds_others |= fate != FATE_IGNORED;
    }
    return role.named_as_marker || !(role.named_as_fixture || holds_others);
}

static object_fate fate_without_mesh(node_type type) {
    return type == NODE_LIGHT    ? FATE_LIGHT
           : type == NODE_CAMERA ? FATE_CAMERA
           : type == NODE_BONE   ? FATE_BONE
                                 : FATE_EMPTY;
}

// Such a group is accounted for by what it holds, unless it is ignored.
static bool only_holds_others(const gathering *g, size_t index) {
    const model_node *node = &g->model->nodes[index];
    const node_plan *plan = &g->level->plans[index];
    return (node->type == NODE_EMPTY || node->type == NODE_HEADING) && node->end > index + 1 &&
           !(plan->fate == FATE_IGNORED && plan->has_objects);
}

static bool add_tree(gathering *g, size_t index) {
    const model_node *node = &g->model->nodes[index];
    const object_fate planned = g->level->plans[index].fate;
    const progress start = progress_of(g);
    const bool used = planned == FATE_SURFACE;
    if (used && node->type == NODE_MESH && !add_mesh(g, index)) return false;
    for (size_t child = index + 1; child < node->end; child = g->model->nodes[child].end)
        if (!add_tree(g, child)) return false;
    if (!wrap_groups(g, index, start.triangles)) return false;
    if (used && node->type == NODE_EMPTY && node->end == index + 1 &&
        g->level->plans[index].role.use == USE_ZONE) {
        vec3 at;
        return place(g, index, node->to_model.origin, &at) &&
               add_object(g, index, FATE_ROUND_ZONE, (bounds){at, at});
    }
    if (used && node->type == NODE_EMPTY && empty_marks(g, index, start))
        return add_point_marker(g, index, node->to_model.origin);
    if (used && node->copies <= 1 && !take_by_name(g, index, start)) return false;
    if ((used && node->type == NODE_MESH) || only_holds_others(g, index)) return true;
    return leave_out(g, index, used ? fate_without_mesh(node->type) : planned,
                     node->to_model.origin);
}

static bool gather(gathering *g) {
    for (size_t root = 0; root < g->model->node_count; root = g->model->nodes[root].end)
        if (!add_tree(g, root)) return false;
    if (!check_reach(g)) return false;
    if (g->triangle_count == 0)
        return error_fail(g->error,
                          "the model is empty: it has no triangles to use (%zu are degenerate, "
                          "and %zu objects are left out)",
                          g->level->degenerate_triangles, g->level->object_count);
    const bounds all = bounds_since(g, 0);
    for (size_t i = 0; i < g->spawn_count; i++) {
        map_spawn *s = &g->spawns[i];
        if (isnan(s->yaw_deg))
            s->yaw_deg = vec3_yaw(vec3_sub(vec3_lerp(all.min, all.max, 0.5f), s->position));
    }
    const map_parts parts = {.triangles = g->triangles,
                             .triangle_count = g->triangle_count,
                             .spawns = g->spawns,
                             .spawn_count = g->spawn_count};
    g->level->map = map_create(&parts, g->error);
    return g->level->map;
}

bool level_from_model(level *l, const model *m, affine to_map, lockon_error *error) {
    assert(affine_determinant(&to_map) > 0);
    *l = (level){.plans = plan_nodes(m)};
    if (!l->plans) return error_fail(error, "out of memory");
    gathering g = {.model = m,
                   .level = l,
                   .to_map = to_map,
                   .low = {INFINITY, INFINITY, INFINITY},
                   .high = {-INFINITY, -INFINITY, -INFINITY},
                   .error = error};
    const bool made = gather(&g);
    free(g.shape.triangles);
    free(g.triangles);
    free(g.spawns);
    return made;
}

bool level_object_is_posted(const level *l, const level_object *object) {
    if (object->fate == FATE_ITEM) return l->plans[object->node].role.item != ITEM_VEHICLE;
    return object->fate == FATE_ZONE || object->fate == FATE_ROUND_ZONE ||
           object->fate == FATE_BARRIER;
}

void level_free(level *l) {
    map_destroy(l->map);
    free(l->plans);
    free(l->objects);
    *l = (level){0};
}
