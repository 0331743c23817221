// A* finds a corridor of polygons, and a funnel pulls the path through it taut.
#include "navigation/search.h"

#include <assert.h>
#include <stdlib.h>

#define HAZARD_COST 20.f // for each metre
#define GREED 1.1f       // a way up to a tenth too long, for far fewer polygons looked at
#define CLOSED UINT32_MAX

// In metres of walking, for the halt before it and the risk.
static const float move_cost_m[NAV_MOVES] = {[NAV_DROP] = 2, [NAV_JUMP] = 4, [NAV_SUPER_JUMP] = 6};

typedef struct node {
    vec3 entry; // where the best way so far comes into the polygon
    float cost, estimate;
    uint32_t polygon, parent, portal;
    uint32_t heap_index; // or CLOSED
} node;

struct nav_search {
    uint32_t polygon_capacity, node_count, heap_count;
    node *nodes;
    uint32_t *heap;    // of nodes; afterwards, the corridor's portals
    uint32_t *node_of; // for each polygon; stale unless that node names the polygon in turn
};

nav_search *nav_search_create(uint32_t polygon_count) {
    nav_search *s = calloc(1, sizeof *s);
    if (!s) return NULL;
    size_t nodes = 1 + (polygon_count < NAV_SEARCH_POLYGONS ? polygon_count : NAV_SEARCH_POLYGONS);
    s->polygon_capacity = polygon_count;
    s->nodes = malloc(nodes * sizeof *s->nodes);
    s->heap = malloc(nodes * sizeof *s->heap);
    s->node_of = calloc(polygon_count + 1, sizeof *s->node_of);
    if (s->nodes && s->heap && s->node_of) return s;
    nav_search_destroy(s);
    return NULL;
}

void nav_search_destroy(nav_search *s) {
    if (!s) return;
    free(s->nodes);
    free(s->heap);
    free(s->node_of);
    free(s);
}

static void heap_put(nav_search *s, uint32_t index, uint32_t n) {
    s->heap[index] = n;
    s->nodes[n].heap_index = index;
}

static float estimate_at(const nav_search *s, uint32_t index) {
    return s->nodes[s->heap[index]].estimate;
}

// Moves a node up or down from `index` to where it belongs.
static void heap_settle(nav_search *s, uint32_t index, uint32_t n) {
    const float estimate = s->nodes[n].estimate;
    for (; index > 0 && estimate < estimate_at(s, (index - 1) / 2); index = (index - 1) / 2)
        heap_put(s, index, s->heap[(index - 1) / 2]);
    for (uint32_t child; (child = 2 * index + 1) < s->heap_count; index = child) {
        child += child + 1 < s->heap_count && estimate_at(s, child + 1) < estimate_at(s, child);
        if (estimate_at(s, child) >= estimate) break;
        heap_put(s, index, s->heap[child]);
    }
    heap_put(s, index, n);
}

static uint32_t heap_pop(nav_search *s) {
    uint32_t first = s->heap[0];
    if (--s->heap_count > 0) heap_settle(s, 0, s->heap[s->heap_count]);
    s->nodes[first].heap_index = CLOSED;
    return first;
}

// The point of an edge that is least out of the way from `from` to `goal`, near enough.
static vec3 crossing_point(const nav_portal *way, vec3 from, vec3 goal) {
    vec3 edge = vec3_horizontal(vec3_sub(way->b, way->a));
    float before = fabsf(nav_side(way->a, way->b, from));
    float beyond = fabsf(nav_side(way->a, way->b, goal));
    vec3 aim = vec3_lerp(from, goal, before / float_max(before + beyond, 1e-6f));
    float along = vec3_dot(vec3_sub(aim, way->a), edge) / float_max(vec3_dot(edge, edge), 1e-6f);
    return vec3_lerp(way->a, way->b, float_clamp(along, 0, 1));
}

static node step_through(const nav_mesh *mesh, const node *from, uint32_t portal, vec3 goal) {
    const nav_portal *way = &mesh->portals[portal];
    const vec3 exit = way->move == NAV_WALK ? crossing_point(way, from->entry, goal) : way->a;
    const bool burns = mesh->polygons[from->polygon].flags & NAV_HAZARD;
    node next = {.entry = exit, .polygon = way->to, .portal = portal};
    next.cost = from->cost + vec3_distance(from->entry, exit) * (burns ? HAZARD_COST : 1);
    if (way->move != NAV_WALK) {
        next.entry = way->b;
        next.cost += vec3_distance(way->a, way->b) + move_cost_m[way->move];
    }
    next.estimate = next.cost + GREED * vec3_distance(next.entry, goal);
    return next;
}

static void expand(nav_search *s, const nav_mesh *mesh, const nav_query *q, uint32_t parent,
                   uint32_t most_nodes) {
    const nav_polygon *p = &mesh->polygons[s->nodes[parent].polygon];
    for (uint32_t portal = p->first_portal; portal < p->first_portal + p->portal_count; portal++) {
        const uint32_t to = mesh->portals[portal].to;
        if (!q->cross_hazards && mesh->polygons[to].flags & ~p->flags & NAV_HAZARD) continue;
        uint32_t n = s->node_of[to];
        const bool known = n < s->node_count && s->nodes[n].polygon == to;
        if (known ? s->nodes[n].heap_index == CLOSED : s->node_count == most_nodes) continue;
        node next = step_through(mesh, &s->nodes[parent], portal, q->to.position);
        if (known && next.estimate >= s->nodes[n].estimate) continue;
        if (!known) n = s->node_of[to] = s->node_count++;
        const uint32_t index = known ? s->nodes[n].heap_index : s->heap_count++;
        next.parent = parent;
        s->nodes[n] = next;
        heap_settle(s, index, n);
    }
}

// Of the polygons that were found, the nearest to the goal in which it is safe to stop.
static uint32_t nearest_node(const nav_search *s, const nav_mesh *mesh, vec3 goal) {
    const uint32_t way_back = mesh->polygons[s->nodes[0].polygon].flags & NAV_TO_SPAWNS;
    uint32_t best = 0;
    float least_m = INFINITY;
    for (uint32_t n = 0; n < s->node_count; n++) {
        const nav_polygon *p = &mesh->polygons[s->nodes[n].polygon];
        if (p->flags & NAV_HAZARD || way_back & ~p->flags ||
            vec3_distance(bounds_nearest(p->box, goal), goal) >= least_m)
            continue;
        float distance_m = vec3_distance(nav_polygon_nearest(p, goal), goal);
        if (distance_m >= least_m) continue;
        least_m = distance_m;
        best = n;
    }
    return best;
}

// Returns the node at which the corridor ends.
static uint32_t find_corridor(nav_search *s, const nav_mesh *mesh, const nav_query *q) {
    const uint32_t most_nodes =
        q->most_work && q->most_work < NAV_SEARCH_POLYGONS ? q->most_work : NAV_SEARCH_POLYGONS;
    s->nodes[0] = (node){.entry = q->from.position, .polygon = q->from.polygon};
    s->node_of[q->from.polygon] = s->heap[0] = 0;
    s->node_count = s->heap_count = 1;
    while (s->heap_count > 0) {
        uint32_t n = heap_pop(s);
        if (s->nodes[n].polygon == q->to.polygon) return n;
        expand(s, mesh, q, n, most_nodes);
    }
    return nearest_node(s, mesh, q->to.position);
}

static bool add_waypoint(nav_path *path, vec3 position, uint32_t move) {
    path->continues = path->count == NAV_PATH_WAYPOINTS;
    if (!path->continues) path->waypoints[path->count++] = (nav_waypoint){position, move};
    return !path->continues;
}

static bool is_same_spot(vec3 a, vec3 b) {
    return vec3_length_squared(vec3_horizontal(vec3_sub(a, b))) < 1e-6f;
}

// The next corner on the way from `apex` through edges to `end`. Returns how many edges lie behind
// it, or more than `count` if it is `end` itself.
static uint32_t next_corner(const nav_mesh *mesh, const uint32_t *edges, uint32_t count, vec3 end,
                            vec3 *apex) {
    vec3 left = *apex, right = *apex;
    uint32_t left_passed = 0, right_passed = 0; // 0 while that side is open
    for (uint32_t i = 0; i <= count; i++) {
        const vec3 a = i < count ? mesh->portals[edges[i]].a : end;
        const vec3 b = i < count ? mesh->portals[edges[i]].b : end;
        // An edge that the apex lies on holds nothing back.
        if (i < count && !left_passed &&
            is_same_spot(
                segment_nearest(vec3_horizontal(a), vec3_horizontal(b), vec3_horizontal(*apex)),
                *apex))
            continue;
        if (left_passed && nav_side(*apex, left, b) < 0) return *apex = left, left_passed;
        if (right_passed && nav_side(*apex, right, a) > 0) return *apex = right, right_passed;
        if (nav_side(*apex, left, a) >= 0) left = a, left_passed = i + 1;
        if (nav_side(*apex, right, b) <= 0) right = b, right_passed = i + 1;
    }
    *apex = end;
    return count + 1;
}

// A body that follows a path cuts its corners, so each is moved a little way along its edge.
static vec3 with_leeway(const nav_mesh *mesh, const nav_portal *edge, vec3 corner) {
    const vec3 other = is_same_spot(edge->a, corner) ? edge->b : edge->a;
    const float length_m = float_max(vec3_distance(corner, other), 1e-3f);
    return vec3_lerp(corner, other, float_min(0.6f * mesh->walker.radius / length_m, 0.5f));
}

// False once the path is full.
static bool add_walk(nav_path *path, const nav_mesh *mesh, const uint32_t *edges, uint32_t count,
                     vec3 from, vec3 end) {
    for (uint32_t passed = 0; passed <= count;) {
        passed += next_corner(mesh, edges + passed, count - passed, end, &from);
        const vec3 corner =
            passed > count ? end : with_leeway(mesh, &mesh->portals[edges[passed - 1]], from);
        if (!add_waypoint(path, corner, NAV_WALK)) return false;
    }
    return true;
}

static void add_corridor(nav_path *path, const nav_mesh *mesh, const uint32_t *portals,
                         uint32_t count, vec3 from, vec3 end) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        const nav_portal *link = &mesh->portals[portals[i]];
        if (link->move == NAV_WALK) continue;
        if (!add_walk(path, mesh, portals + first, i - first, from, link->a) ||
            !add_waypoint(path, link->b, link->move))
            return;
        from = link->b;
        first = i + 1;
    }
    add_walk(path, mesh, portals + first, count - first, from, end);
}

void nav_find_path(nav_search *s, const nav_mesh *mesh, const nav_query *q, nav_path *path) {
    assert(mesh->polygon_count <= s->polygon_capacity);
    *path = (nav_path){0};
    if (q->from.polygon == NAV_NOWHERE) return;
    const uint32_t last = find_corridor(s, mesh, q);
    const node *n = &s->nodes[last];
    path->work = s->node_count;
    path->reaches = n->polygon == q->to.polygon;
    const vec3 end = path->reaches
                         ? q->to.position
                         : nav_polygon_nearest(&mesh->polygons[n->polygon], q->to.position);
    path->length_m = vec3_distance(n->entry, end);
    uint32_t *corridor = s->heap + s->node_count, count = 0;
    for (; n != s->nodes; n = &s->nodes[n->parent], count++) {
        *--corridor = n->portal;
        path->length_m += vec3_distance(s->nodes[n->parent].entry, n->entry);
    }
    add_corridor(path, mesh, corridor, count, q->from.position, end);
}
