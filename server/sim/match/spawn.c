// Where a new life starts.
#include "stages.h"

enum { SPAWNS_TRIED = 8 };

static const float SAFE_DISTANCE_M = 20; // further from an enemy than this is no safer
static const float CROWDED_M = 1;
static const float SCATTER_M = 2;

static bool serves(const map_spawn *spawn, uint32_t team) {
    return spawn->team == team || spawn->team == LOCKON_NO_TEAM || team == LOCKON_NO_TEAM;
}

typedef struct surroundings {
    float enemy_distance_m;
    bool crowded;
} surroundings;

static surroundings survey(const world *w, vec3 feet, uint32_t team) {
    surroundings found = {.enemy_distance_m = SAFE_DISTANCE_M};
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive) continue;
        float distance = capsule_distance(actor_body(a), feet);
        found.crowded |= distance < CROWDED_M;
        if (sides_hostile(team, a->pub.team)) {
            found.enemy_distance_m = float_min(found.enemy_distance_m, distance);
        }
    }
    return found;
}

// A place nearby on the same floor, or `feet` if the first try finds none.
static vec3 scatter(world *w, vec3 feet, float radius) {
    vec3 step = {0};
    step.x = rng_between(&w->random, -SCATTER_M, SCATTER_M);
    step.z = rng_between(&w->random, -SCATTER_M, SCATTER_M);
    vec3 lift = {0, radius + 0.1f, 0}, place = vec3_add(feet, step);
    map_hit hit;
    bool reachable =
        !map_sweep_sphere(w->map, vec3_add(feet, lift), step, radius, MAP_SOLID | MAP_HAZARD, &hit);
    bool floored = map_blocked(w->map, vec3_add(place, lift), vec3_sub(place, lift), MAP_SOLID);
    return reachable && floored ? place : feet;
}

// One of those that serve the team; any, if none does.
static const map_spawn *draw_spawn(world *w, const map_parts *parts, uint32_t team) {
    uint32_t count = (uint32_t)parts->spawn_count, serving = 0;
    for (uint32_t i = 0; i < count; i++) serving += serves(&parts->spawns[i], team);
    uint32_t drawn = rng_below(&w->random, serving ? serving : count);
    for (uint32_t i = 0; serving && i < count; i++) {
        if (serves(&parts->spawns[i], team) && drawn-- == 0) return &parts->spawns[i];
    }
    return &parts->spawns[drawn];
}

map_spawn spawn_choose(world *w, uint32_t team, float radius) {
    const map_parts *parts = map_get_parts(w->map);
    map_spawn best = {0};
    float best_safety = -INFINITY;
    bool crowded = false;
    for (int i = 0; parts->spawn_count && i < SPAWNS_TRIED && best_safety < SAFE_DISTANCE_M; i++) {
        const map_spawn *spawn = draw_spawn(w, parts, team);
        surroundings found = survey(w, spawn->position, team);
        float safety = found.enemy_distance_m - (found.crowded ? CROWDED_M : 0);
        if (safety > best_safety) {
            best = *spawn;
            best_safety = safety;
            crowded = found.crowded;
        }
    }
    if (crowded) best.position = scatter(w, best.position, radius);
    return best;
}
