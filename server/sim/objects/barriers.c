#include "objects/barriers.h"

static bool is_breakable(const object *o) {
    return o->pub.health > 0;
}

void barrier_strike(world *w, lockon_id id, float amount, source by) {
    const object *found = id && amount > 0 ? object_find(w, id) : NULL;
    if (!found || !is_breakable(found)) return;
    object *o = &w->objects->entries[found - w->objects->entries];
    o->pub.health = float_max(o->pub.health - amount, 0);
    if (o->pub.health == 0) object_use_up(w, o, LOCKON_OBJECT_BROKEN, by);
}

const object *barriers_next_breakable(const world *w, uint32_t *cursor) {
    const objects *pool = w->objects;
    while (pool && pool->barrier_count && *cursor < pool->count) {
        const object *o = &pool->entries[(*cursor)++];
        if (is_breakable(o)) return o;
    }
    return NULL;
}

// The nearest point may be sunk in a door's frame or in the floor, so it goes on to the centre.
bool barrier_find_opening(const world *w, const object *o, vec3 from, float reach_m, vec3 *point) {
    static const float shares[] = {0.001f, 0.25f, 0.5f, 1};
    *point = bounds_nearest(object_box(&o->pub), from);
    if (vec3_distance(from, *point) > reach_m) return false;
    if (object_holds(&o->pub, from)) return true;
    const vec3 nearest = *point;
    for (size_t i = 0; i < sizeof shares / sizeof *shares; i++) {
        vec3 line = vec3_sub(vec3_lerp(nearest, o->pub.position, shares[i]), from);
        map_hit wall;
        if (!map_sweep_sphere(w->map, from, line, 0, MAP_SOLID, &wall) ||
            wall.barrier_id != o->pub.id)
            continue;
        *point = vec3_add_scaled(from, line, wall.fraction);
        return vec3_distance(from, *point) <= reach_m;
    }
    return false;
}
