#include "projectiles/clash.h"

#include <stdlib.h>

#include "projectiles/collision.h"
#include "projectiles/grid.h"
#include "projectiles/pool.h"

// Projectiles with no radius still meet head on.
#define MIN_CLASH_RADIUS_M 0.005f

typedef struct meeting {
    float fraction;
    uint16_t first, second; // indices in the pool
} meeting;

struct clashes {
    grid *paths;
    uint32_t count;
    uint16_t *entered; // indices in the pool; the first of them are the boxes in the grid
    uint32_t meeting_count, meeting_capacity;
    meeting *meetings; // a heap, with the earliest on top
};

clashes *clashes_create(uint32_t projectile_capacity) {
    clashes *c = calloc(1, sizeof *c);
    if (!c) return NULL;
    c->meeting_capacity = 2 * projectile_capacity + 1024;
    c->paths = grid_create(projectile_capacity);
    c->entered = malloc((projectile_capacity + (size_t)1) * sizeof *c->entered);
    c->meetings = malloc(c->meeting_capacity * sizeof *c->meetings);
    if (c->paths && c->entered && c->meetings) return c;
    clashes_destroy(c);
    return NULL;
}

void clashes_destroy(clashes *c) {
    if (!c) return;
    grid_destroy(c->paths);
    free(c->entered);
    free(c->meetings);
    free(c);
}

static float clash_radius_m(const course *path) {
    return float_max(path->radius_m, MIN_CLASH_RADIUS_M);
}

void clashes_enter(world *w, uint32_t index) {
    clashes *c = w->clashes;
    c->entered[c->count++] = (uint16_t)index;
}

static bool is_before(meeting a, meeting b) {
    if (a.fraction != b.fraction) return a.fraction < b.fraction;
    return a.first != b.first ? a.first < b.first : a.second < b.second;
}

// A heap rather than qsort, which may allocate.
static void push_meeting(clashes *c, meeting m) {
    uint32_t at = c->meeting_count++;
    for (; at > 0 && is_before(m, c->meetings[(at - 1) / 2]); at = (at - 1) / 2)
        c->meetings[at] = c->meetings[(at - 1) / 2];
    c->meetings[at] = m;
}

static meeting pop_meeting(clashes *c) {
    meeting earliest = c->meetings[0], last = c->meetings[--c->meeting_count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < c->meeting_count; at = child, child = 2 * at + 1) {
        if (child + 1 < c->meeting_count && is_before(c->meetings[child + 1], c->meetings[child]))
            child++;
        if (!is_before(c->meetings[child], last)) break;
        c->meetings[at] = c->meetings[child];
    }
    c->meetings[at] = last;
    return earliest;
}

// Two that survive a clash overlap for a while, and must not clash again meanwhile. So only coming
// into touch counts, and the end of one tick is judged by the same sum as the start of the next.
static bool find_meeting(const projectiles *pool, meeting *m) {
    const course *a = &pool->courses[m->first], *b = &pool->courses[m->second];
    float reach_m = clash_radius_m(a) + clash_radius_m(b), reach_squared = reach_m * reach_m;
    vec3 start = vec3_sub(a->from, b->from), end = vec3_sub(course_point(a, 1), course_point(b, 1));
    m->fraction = 0;
    if (vec3_length_squared(start) <= reach_squared)
        return pool->details[m->first].seeker.age_ticks == 1 ||
               pool->details[m->second].seeker.age_ticks == 1;
    vec3 motion = vec3_sub(end, start);
    bool swept = sweep_sphere_sphere(start, motion, reach_m, (vec3){0}, 0, &m->fraction);
    if (vec3_length_squared(end) > reach_squared) return swept && vec3_dot(end, motion) > 0;
    if (!swept) m->fraction = 1;
    return true;
}

static bool is_flying_at(const course *path, float fraction) {
    return path->obstacle != OBSTACLE_CLASH && fraction <= path->fraction;
}

static int32_t priority_of(const world *w, const projectile *p) {
    return attack_weapon(w, ledger_entry(w, p->attack))->clash_priority;
}

static void wear(projectiles *pool, uint32_t index, bool outranked, float fraction) {
    projectile *p = &pool->details[index];
    p->durability = outranked ? 0 : p->durability - 1;
    if (p->durability > 0) return;
    pool->courses[index].obstacle = OBSTACLE_CLASH;
    pool->courses[index].fraction = fraction;
}

static void fight_out(world *w) {
    clashes *c = w->clashes;
    projectiles *pool = w->projectiles;
    while (c->meeting_count) {
        meeting m = pop_meeting(c);
        if (!is_flying_at(&pool->courses[m.first], m.fraction) ||
            !is_flying_at(&pool->courses[m.second], m.fraction))
            continue;
        int32_t first = priority_of(w, &pool->details[m.first]);
        int32_t second = priority_of(w, &pool->details[m.second]);
        wear(pool, m.first, first < second, m.fraction);
        wear(pool, m.second, second < first, m.fraction);
    }
}

static bool are_hostile(source a, source b) {
    return a.player_id != b.player_id && sides_hostile(a.team, b.team);
}

static bool are_one_side(source a, source b) {
    return a.team == b.team && (a.team != LOCKON_NO_TEAM || a.player_id == b.player_id);
}

// Moves the side of the last entry to the end of the first `count`. Returns how many precede it.
static uint32_t set_a_side_apart(clashes *c, const projectiles *pool, uint32_t count) {
    source side = pool->details[c->entered[count - 1]].owner;
    uint32_t others = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint16_t index = c->entered[i];
        if (are_one_side(pool->details[index].owner, side)) continue;
        c->entered[i] = c->entered[others];
        c->entered[others++] = index;
    }
    return others;
}

static bounds clash_bounds(const course *path) {
    return course_bounds(path, clash_radius_m(path) + SKIN_M);
}

// Queues the meetings of one entry with those before it.
static void seek_meetings(world *w, uint32_t entry) {
    clashes *c = w->clashes;
    const projectiles *pool = w->projectiles;
    uint16_t own = c->entered[entry];
    if (pool->courses[own].obstacle == OBSTACLE_CLASH) return;
    uint32_t near_count;
    const uint16_t *near = grid_query(c->paths, clash_bounds(&pool->courses[own]), &near_count);
    // Only a dense cloud fills the heap. What it holds is then fought out early, in order.
    if (c->meeting_count + near_count > c->meeting_capacity) fight_out(w);
    for (uint32_t k = 0; k < near_count; k++) {
        if (near[k] >= entry) continue;
        uint16_t other = c->entered[near[k]];
        meeting m = {.first = own < other ? own : other, .second = own < other ? other : own};
        if (are_hostile(pool->details[own].owner, pool->details[other].owner) &&
            find_meeting(pool, &m))
            push_meeting(c, m);
    }
}

// A volley mostly overlaps itself. So one side stays out of the grid and another asks nothing of
// it, which between two teams leaves only hostile pairs to look at.
static void find_meetings(world *w) {
    clashes *c = w->clashes;
    const projectiles *pool = w->projectiles;
    uint32_t boxed = set_a_side_apart(c, pool, c->count);
    if (!boxed) return;
    uint32_t mixed = set_a_side_apart(c, pool, boxed);
    for (uint32_t i = 0; i < boxed; i++)
        grid_boxes(c->paths)[i] = clash_bounds(&pool->courses[c->entered[i]]);
    uint32_t first = mixed ? 1 : boxed;
    grid_build(c->paths, boxed, c->count - first);
    for (uint32_t entry = first; entry < c->count; entry++) seek_meetings(w, entry);
}

void clashes_resolve(world *w) {
    clashes *c = w->clashes;
    if (c->count > 1) {
        find_meetings(w);
        fight_out(w);
    }
    c->count = 0;
}
