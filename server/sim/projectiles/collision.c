#include "projectiles/collision.h"

#include <stdlib.h>

#include "map/barriers.h"
#include "world/hits.h"

enum { SURVEY_STEPS = 10, SURVEY_PAUSE_TICKS = 5 };

typedef struct touch {
    float fraction;
    const actor *actor;
} touch;

struct collision {
    grid *bodies;
    uint16_t *slots; // of each box in the grid
    touch *touches;
    const map *barriers; // of this tick, or NULL
};

collision *collision_create(uint32_t slot_capacity) {
    collision *c = calloc(1, sizeof *c);
    if (!c) return NULL;
    c->bodies = grid_create(slot_capacity);
    c->slots = malloc((slot_capacity + (size_t)1) * sizeof *c->slots);
    c->touches = malloc((slot_capacity + (size_t)1) * sizeof *c->touches);
    if (c->bodies && c->slots && c->touches) return c;
    collision_destroy(c);
    return NULL;
}

void collision_destroy(collision *c) {
    if (!c) return;
    grid_destroy(c->bodies);
    free(c->slots);
    free(c->touches);
    free(c);
}

static vec3 body_motion(const actor *a) {
    return vec3_sub(a->pub.position, a->previous_position);
}

void collision_prepare(world *w) {
    collision *c = w->collision;
    c->barriers = map_barriers(w->map);
    bounds *boxes = grid_boxes(c->bodies);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        const actor *a = &w->actors[slot];
        if (!a->alive) continue;
        float radius = a->pub.radius + SKIN_M;
        vec3 extent = {radius, radius + capsule_half_axis(actor_body(a)), radius};
        boxes[count] = bounds_of_sweep(a->previous_position, body_motion(a), extent);
        c->slots[count++] = (uint16_t)slot;
    }
    grid_build(c->bodies, count, w->projectiles->count);
}

static int remembered_pass(const projectile *p, lockon_id actor_id) {
    for (int i = 0; i < REMEMBERED_PASSES; i++)
        if (p->passed[i] == actor_id) return i;
    return -1;
}

static bool is_inside(const projectile *p, const actor *a) {
    int pass = p->inside ? remembered_pass(p, a->pub.id) : -1;
    return pass >= 0 && p->inside >> pass & 1;
}

// Fills `touches` with the bodies that the course meets and the weapon affects, earliest first.
static uint32_t find_touches(world *w, const projectile *p, const weapon_settings *weapon,
                             const course *path) {
    collision *c = w->collision;
    uint32_t near_count, count = 0;
    const uint16_t *near = grid_query(c->bodies, course_bounds(path, path->radius_m), &near_count);
    for (uint32_t i = 0; i < near_count; i++) {
        const actor *a = &w->actors[c->slots[near[i]]];
        if (!weapon_affects(w, p->owner, weapon, a)) continue;
        capsule body = {a->previous_position, a->pub.radius, a->pub.height};
        touch t = {.actor = a};
        if (!sweep_sphere_capsule(path->from, vec3_sub(path->motion, body_motion(a)),
                                  path->radius_m, body, &t.fraction))
            continue;
        uint32_t at = count++;
        for (; at > 0; at--) {
            touch before = c->touches[at - 1];
            if (before.fraction < t.fraction) break;
            if (before.fraction == t.fraction && before.actor->slot < a->slot) break;
            c->touches[at] = before;
        }
        c->touches[at] = t;
    }
    return count;
}

// Whether the course is known to meet no wall. One look at the space ahead serves several ticks.
static bool is_in_the_open(const world *w, projectile *p, const course *c) {
    bounds step = course_bounds(c, c->radius_m + SKIN_M);
    if (bounds_contain(&p->open_space, &step)) return true;
    if (p->survey_in_ticks) {
        p->survey_in_ticks--;
        return false;
    }
    // With room to turn, and less of it towards the floor, which is seldom far.
    float step_m = vec3_length(c->motion), r = c->radius_m + 2 * SKIN_M;
    bounds ahead = bounds_of_sweep(c->from, vec3_scale(c->motion, SURVEY_STEPS),
                                   (vec3){r + step_m, r + step_m / 2, r + step_m});
    bool open = map_is_clear(w->map, ahead, MAP_SOLID);
    if (open)
        p->open_space = ahead;
    else
        p->survey_in_ticks = SURVEY_PAUSE_TICKS;
    return open;
}

void collision_trace(world *w, projectile *p, const weapon_settings *weapon, course *c) {
    const map *barriers = w->collision->barriers;
    map_hit wall;
    // A barrier may have appeared in the open space since.
    const map *walls = is_in_the_open(w, p, c) ? barriers : w->map;
    if (walls && map_sweep_sphere(walls, c->from, c->motion, c->radius_m, MAP_SOLID, &wall) &&
        wall.fraction <= c->fraction) {
        c->fraction = wall.fraction;
        c->obstacle = OBSTACLE_WALL;
        c->barrier_id = wall.barrier_id;
    }
    uint32_t count = find_touches(w, p, weapon, c);
    for (uint32_t i = 0; i < count; i++) {
        touch t = w->collision->touches[i];
        if (t.fraction > c->fraction) return;
        if (is_inside(p, t.actor) || weapon_is_evaded(weapon, t.actor)) {
            c->passes = true;
            continue;
        }
        c->fraction = t.fraction;
        c->obstacle = OBSTACLE_BODY;
        c->slot = (uint16_t)t.actor->slot;
        return;
    }
}

// Takes the place of the oldest pass that is over. Returns -1 while it is inside them all.
static int remember_pass(projectile *p, uint8_t in_use, lockon_id actor_id) {
    for (int tries = 0; tries < REMEMBERED_PASSES; tries++) {
        int pass = p->next_pass;
        p->next_pass = (uint8_t)((pass + 1) % REMEMBERED_PASSES);
        if (in_use >> pass & 1) continue;
        p->passed[pass] = actor_id;
        return pass;
    }
    return -1;
}

void collision_pass_through(world *w, projectile *p, const weapon_settings *weapon,
                            const course *c) {
    uint32_t count = c->passes ? find_touches(w, p, weapon, c) : 0;
    uint8_t inside = 0;
    p->seeker.coasting = false;
    for (uint32_t i = 0; i < count; i++) {
        touch t = w->collision->touches[i];
        if (t.fraction > c->fraction) break;
        if (!is_inside(p, t.actor) && !weapon_is_evaded(weapon, t.actor)) continue;
        int pass = remembered_pass(p, t.actor->pub.id);
        if (pass < 0) {
            pass = remember_pass(p, inside | p->inside, t.actor->pub.id);
            if (pass < 0) continue;
            hit h =
                hit_by_touch(p->attack, p->owner, t.actor, c->from, course_point(c, t.fraction));
            h.projectile_id = p->id;
            h.fended = LOCKON_VERDICT_INVULNERABLE;
            hit_add(w, &h);
        }
        vec3 end = course_point(c, c->fraction);
        if (capsule_distance(actor_body(t.actor), end) > c->radius_m + SKIN_M) continue;
        inside |= (uint8_t)(1 << pass);
        // With a sharp enough turn it would otherwise stay in its target, and never come out.
        if (t.actor->pub.id == p->seeker.target_id) p->seeker.coasting = true;
    }
    p->inside = inside;
}
