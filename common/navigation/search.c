// A* finds a corridor of polygons, and a funnel pulls the path through it taut.
//
// A barrier may cut a polygon in two, so one that holds any has several nodes: one for each open
// stretch of each way in, and one for each corner of a barrier. Those that see each other are
// joined. Their points are waypoints, and the funnel does only the parts in between.
#include "navigation/search.h"

#include <assert.h>
#include <stdlib.h>

#include "navigation/obstacles.h"

#define HAZARD_COST 20.f // for each metre
#define GREED 1.1f       // a way up to a tenth too long, for far fewer polygons looked at
#define CLOSED UINT32_MAX
#define NO_NODE UINT32_MAX
#define NO_PORTAL UINT32_MAX

enum {
    SPARE_NODES = 1024, // for barriers
    GAPS_A_PORTAL = NAV_OBSTACLES + 1,
    FIRST_CORNER_GATE = 1,
    FIRST_PORTAL_GATE = FIRST_CORNER_GATE + 4 * NAV_OBSTACLES,
};

// In metres of walking, for the halt before it and the risk.
static const float move_cost_m[NAV_MOVES] = {[NAV_DROP] = 2, [NAV_JUMP] = 4, [NAV_SUPER_JUMP] = 6};

typedef struct node {
    vec3 entry; // where the best way so far comes into the polygon
    float cost, estimate;
    uint32_t polygon, parent, portal;
    uint32_t heap_index; // or CLOSED
    uint32_t gate;       // tells the nodes of one polygon apart
    uint32_t sibling;    // the one before it in its polygon, or NO_NODE
    bool pinned;         // the path has to pass through `entry`
} node;

struct nav_search {
    uint32_t polygon_capacity, node_capacity, node_count, heap_count;
    node *nodes;
    uint32_t *heap;    // of nodes; afterwards, the corridor
    uint32_t *node_of; // the last of each polygon; stale unless that node names the polygon in turn
};

nav_search *nav_search_create(uint32_t polygon_count) {
    nav_search *s = calloc(1, sizeof *s);
    if (!s) return NULL;
    size_t nodes = polygon_count + SPARE_NODES;
    if (nodes > NAV_SEARCH_POLYGONS) nodes = NAV_SEARCH_POLYGONS;
    s->node_capacity = (uint32_t)nodes;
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

// How far along an edge it is least out of the way from `from` to `goal`, near enough.
static inline float crossing_share(const nav_portal *way, vec3 from, vec3 goal) {
    vec3 edge = vec3_horizontal(vec3_sub(way->b, way->a));
    float before = fabsf(nav_side(way->a, way->b, from));
    float beyond = fabsf(nav_side(way->a, way->b, goal));
    vec3 aim = vec3_lerp(from, goal, before / float_max(before + beyond, 1e-6f));
    return vec3_dot(vec3_sub(aim, way->a), edge) / float_max(vec3_dot(edge, edge), 1e-6f);
}

// One search. The query has a map only if barriers stand in it.
typedef struct quest {
    nav_search *search;
    const nav_mesh *mesh;
    nav_query query;
    uint32_t most_nodes, extra_work;
    uint32_t parent;         // the node that is being expanded
    nav_obstacles obstacles; // in its polygon
} quest;

static void find_obstacles(const quest *q, bounds space, nav_obstacles *out) {
    out->count = 0;
    if (q->query.map) nav_obstacles_in(out, q->query.map, &q->mesh->walker, space);
}

static bool is_clear(const quest *q, vec3 from, vec3 to) {
    nav_obstacles near;
    find_obstacles(q, (bounds){vec3_min(from, to), vec3_max(from, to)}, &near);
    return nav_obstacles_trace(&near, from, to) == 1;
}

static bool parent_sees(const quest *q, vec3 point) {
    return !q->obstacles.count ||
           nav_obstacles_trace(&q->obstacles, q->search->nodes[q->parent].entry, point) == 1;
}

static uint32_t last_node_in(const nav_search *s, uint32_t polygon) {
    const uint32_t n = s->node_of[polygon];
    return n < s->node_count && s->nodes[n].polygon == polygon ? n : NO_NODE;
}

// Finds the node, or NO_NODE if it would be new. False if no better way to it could be kept.
static inline bool is_open(const quest *q, uint32_t polygon, uint32_t gate, uint32_t *n) {
    const nav_search *s = q->search;
    *n = last_node_in(s, polygon);
    while (*n != NO_NODE && s->nodes[*n].gate != gate) *n = s->nodes[*n].sibling;
    return *n == NO_NODE ? s->node_count < q->most_nodes : s->nodes[*n].heap_index != CLOSED;
}

// Keeps the way from the parent to `next.entry`, and on over any link, if it is the best so far.
__attribute__((always_inline)) static inline void offer(quest *q, uint32_t n, node next) {
    nav_search *s = q->search;
    const node *from = &s->nodes[q->parent];
    const bool burns = q->mesh->polygons[from->polygon].flags & NAV_HAZARD;
    next.cost = from->cost + vec3_distance(from->entry, next.entry) * (burns ? HAZARD_COST : 1);
    const nav_portal *way = next.portal == NO_PORTAL ? NULL : &q->mesh->portals[next.portal];
    if (way && way->move != NAV_WALK) {
        next.entry = way->b;
        next.cost += vec3_distance(way->a, way->b) + move_cost_m[way->move];
    }
    next.estimate = next.cost + GREED * vec3_distance(next.entry, q->query.to.position);
    const bool known = n != NO_NODE;
    if (known && next.estimate >= s->nodes[n].estimate) return;
    next.parent = q->parent;
    next.sibling = known ? s->nodes[n].sibling : last_node_in(s, next.polygon);
    if (!known) n = s->node_of[next.polygon] = s->node_count++;
    const uint32_t index = known ? s->nodes[n].heap_index : s->heap_count++;
    s->nodes[n] = next;
    heap_settle(s, index, n);
}

// Through the stretch of a portal between two shares of it. Its middle is the same from anywhere,
// so some corner sees that if there is any way to it.
static void offer_gap(quest *q, node next, float start, float end) {
    const nav_portal *way = &q->mesh->portals[next.portal];
    uint32_t n;
    if (!is_open(q, next.polygon, next.gate, &n)) return;
    if (way->move != NAV_WALK) {
        next.entry = way->a;
        if (parent_sees(q, way->a) && is_clear(q, way->a, way->b)) offer(q, n, next);
        return;
    }
    const float best = crossing_share(way, q->search->nodes[q->parent].entry, q->query.to.position);
    next.entry = vec3_lerp(way->a, way->b, float_clamp(best, start, end));
    if (!parent_sees(q, next.entry)) next.entry = vec3_lerp(way->a, way->b, (start + end) / 2);
    if (parent_sees(q, next.entry)) offer(q, n, next);
}

static void offer_portal(quest *q, uint32_t portal) {
    const nav_portal *way = &q->mesh->portals[portal];
    nav_obstacles beyond;
    find_obstacles(q, q->mesh->polygons[way->to].box, &beyond);
    node next = {.polygon = way->to,
                 .portal = portal,
                 .gate = beyond.count ? FIRST_PORTAL_GATE + portal * GAPS_A_PORTAL : 0,
                 .pinned = beyond.count || q->obstacles.count};
    if (!q->obstacles.count || way->move != NAV_WALK) {
        offer_gap(q, next, 0, 1);
        return;
    }
    for (float start, end = 0; nav_obstacles_next_gap(&q->obstacles, way->a, way->b, &start, &end);
         next.gate += beyond.count > 0)
        offer_gap(q, next, start, end);
}

static void offer_corners(quest *q, uint32_t polygon) {
    for (uint32_t i = 0, n; i < 4 * q->obstacles.count; i++) {
        const vec3 corner = nav_obstacles_corner(&q->obstacles, i);
        if (!is_open(q, polygon, FIRST_CORNER_GATE + i, &n)) continue;
        const vec3 entry = nav_polygon_nearest(&q->mesh->polygons[polygon], corner);
        if (entry.x != corner.x || entry.z != corner.z || !parent_sees(q, entry)) continue;
        offer(q, n,
              (node){entry, .polygon = polygon, .portal = NO_PORTAL, .gate = FIRST_CORNER_GATE + i,
                     .pinned = true});
    }
    q->extra_work += q->obstacles.count;
}

// What offer_portal comes to in a map without barriers, at two thirds of the cost.
static void offer_whole_portal(quest *q, uint32_t portal) {
    const nav_portal *way = &q->mesh->portals[portal];
    uint32_t n;
    if (!is_open(q, way->to, 0, &n)) return;
    const float best =
        way->move == NAV_WALK
            ? crossing_share(way, q->search->nodes[q->parent].entry, q->query.to.position)
            : 0;
    offer(q, n,
          (node){vec3_lerp(way->a, way->b, float_clamp(best, 0, 1)), .polygon = way->to,
                 .portal = portal});
}

static void expand(quest *q, uint32_t polygon) {
    const nav_mesh *mesh = q->mesh;
    const nav_polygon *p = &mesh->polygons[polygon];
    for (uint32_t portal = p->first_portal; portal < p->first_portal + p->portal_count; portal++) {
        const uint32_t gained = mesh->polygons[mesh->portals[portal].to].flags & ~p->flags;
        if (!q->query.cross_hazards && gained & NAV_HAZARD) continue;
        if (q->query.map)
            offer_portal(q, portal);
        else
            offer_whole_portal(q, portal);
    }
    offer_corners(q, polygon);
}

// As near to the goal as a walk from the node gets within its polygon.
static vec3 last_stop(const quest *q, const node *n) {
    const nav_polygon *p = &q->mesh->polygons[n->polygon];
    const vec3 nearest = nav_polygon_nearest(p, q->query.to.position);
    nav_obstacles near;
    find_obstacles(q, p->box, &near);
    const float share = nav_obstacles_trace(&near, n->entry, nearest);
    return share < 1 ? vec3_lerp(n->entry, nearest, share) : nearest;
}

// Of the polygons that were found, the nearest to the goal in which it is safe to stop.
static uint32_t nearest_node(const quest *q) {
    const nav_search *s = q->search;
    const vec3 goal = q->query.to.position;
    const uint32_t way_back = q->mesh->polygons[s->nodes[0].polygon].flags & NAV_TO_SPAWNS;
    uint32_t best = 0;
    float least_m = INFINITY;
    for (uint32_t n = 0; n < s->node_count; n++) {
        const nav_polygon *p = &q->mesh->polygons[s->nodes[n].polygon];
        if (p->flags & NAV_HAZARD || way_back & ~p->flags ||
            vec3_distance(bounds_nearest(p->box, goal), goal) >= least_m)
            continue;
        float distance_m = vec3_distance(last_stop(q, &s->nodes[n]), goal);
        if (distance_m >= least_m) continue;
        least_m = distance_m;
        best = n;
    }
    return best;
}

// Returns the node from which the goal is a straight walk, or NO_NODE.
static uint32_t find_corridor(quest *q) {
    nav_search *s = q->search;
    const nav_place from = q->query.from, to = q->query.to;
    s->nodes[0] = (node){.entry = from.position, .polygon = from.polygon, .sibling = NO_NODE};
    s->node_of[from.polygon] = s->heap[0] = 0;
    s->node_count = s->heap_count = 1;
    while (s->heap_count > 0) {
        q->parent = heap_pop(s);
        const uint32_t polygon = s->nodes[q->parent].polygon;
        find_obstacles(q, q->mesh->polygons[polygon].box, &q->obstacles);
        if (polygon == to.polygon && parent_sees(q, to.position)) return q->parent;
        expand(q, polygon);
    }
    return NO_NODE;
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

// Turns the corridor's nodes into their portals as it goes.
static void add_corridor(nav_path *path, const quest *q, uint32_t *corridor, uint32_t count,
                         vec3 end) {
    const nav_mesh *mesh = q->mesh;
    vec3 from = q->query.from.position;
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        const node *n = &q->search->nodes[corridor[i]];
        corridor[i] = n->portal;
        const nav_portal *way = n->portal == NO_PORTAL ? NULL : &mesh->portals[n->portal];
        const bool is_link = way && way->move != NAV_WALK;
        if (!is_link && !n->pinned) continue;
        if (!add_walk(path, mesh, corridor + first, i - first, from, is_link ? way->a : n->entry) ||
            (is_link && !add_waypoint(path, way->b, way->move)))
            return;
        from = n->entry;
        first = i + 1;
    }
    add_walk(path, mesh, corridor + first, count - first, from, end);
}

// Leaves out the waypoints that a straight walk can do without.
static void straighten(nav_path *path, const quest *q, nav_place at) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < path->count; i++) {
        const nav_waypoint *here = &path->waypoints[i], *next = here + 1;
        nav_place end;
        if (i + 1 < path->count && here->move == NAV_WALK && next->move == NAV_WALK &&
            nav_walk_straight(q->mesh, at, next->position, &end) &&
            fabsf(end.position.y - next->position.y) < q->mesh->walker.height / 4 &&
            is_clear(q, at.position, next->position))
            continue;
        at = nav_locate(q->mesh, here->position, 0.1f, 1);
        path->waypoints[kept++] = *here;
    }
    path->count = kept;
}

void nav_find_path(nav_search *s, const nav_mesh *mesh, const nav_query *query, nav_path *path) {
    assert(mesh->polygon_count <= s->polygon_capacity);
    *path = (nav_path){0};
    if (query->from.polygon == NAV_NOWHERE) return;
    quest q = {s, mesh, *query, .most_nodes = s->node_capacity};
    if (query->most_work && query->most_work < q.most_nodes) q.most_nodes = query->most_work;
    if (query->map && map_barriers(query->map)) {
        q.query.from = nav_step_clear(mesh, query->map, query->from);
        q.query.to = nav_step_clear(mesh, query->map, query->to);
        if (!is_same_spot(q.query.from.position, query->from.position))
            add_waypoint(path, q.query.from.position, NAV_WALK);
    } else {
        q.query.map = NULL;
    }
    uint32_t n = find_corridor(&q);
    path->work = s->node_count + q.extra_work;
    path->reaches = n != NO_NODE;
    if (!path->reaches) n = nearest_node(&q);
    const vec3 end = path->reaches ? q.query.to.position : last_stop(&q, &s->nodes[n]);
    path->length_m = vec3_distance(s->nodes[n].entry, end);
    uint32_t *corridor = s->heap + s->node_count, count = 0;
    for (; n != 0; n = s->nodes[n].parent, count++) {
        *--corridor = n;
        path->length_m += vec3_distance(s->nodes[s->nodes[n].parent].entry, s->nodes[n].entry);
    }
    add_corridor(path, &q, corridor, count, end);
    if (q.query.map) straighten(path, &q, query->from);
}
