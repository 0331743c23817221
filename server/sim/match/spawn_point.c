#include "match/spawn_point.h"

#include "match/room.h"
#include "navigation/navigation.h"

enum { SPAWNS_TRIED = 8, MOST_SPAWNS_SEARCHED = 64 };

static const float SAFE_DISTANCE_M = 20; // further from an enemy than this is no safer
static const float CROWDED_M = 1;
static const float CLEARANCE_M = 0.05f;

static bool serves(const map_spawn *spawn, uint32_t team) {
    return spawn->team == team || spawn->team == LOCKON_NO_TEAM || team == LOCKON_NO_TEAM;
}

static float safety_m(const world *w, vec3 feet, uint32_t team) {
    float enemy_distance_m = SAFE_DISTANCE_M;
    bool crowded = false;
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive) continue;
        float distance = capsule_distance(actor_body(a), feet);
        crowded |= distance < CROWDED_M;
        if (sides_hostile(team, a->pub.team))
            enemy_distance_m = float_min(enemy_distance_m, distance);
    }
    return enemy_distance_m - (crowded ? CROWDED_M : 0);
}

// One of those that serve the team; any, if none does.
static map_spawn draw_from_map(world *w, const map_parts *parts, uint32_t team) {
    uint32_t count = (uint32_t)parts->spawn_count, serving = 0;
    for (uint32_t i = 0; i < count; i++) serving += serves(&parts->spawns[i], team);
    uint32_t drawn = rng_below(&w->random, serving ? serving : count);
    for (uint32_t i = 0; serving && i < count; i++) {
        if (serves(&parts->spawns[i], team) && drawn-- == 0) return parts->spawns[i];
    }
    return parts->spawns[drawn];
}

static map_spawn of_mesh(const nav_mesh *mesh, uint32_t index) {
    return (map_spawn){mesh->spawns[index].position, mesh->spawns[index].yaw_deg, LOCKON_NO_TEAM};
}

static map_spawn draw_from_mesh(world *w, const nav_mesh *mesh, uint32_t team) {
    const nav_stretch own = nav_team_spawns(mesh, team, w->match.team_count);
    return of_mesh(mesh, own.first + rng_below(&w->random, own.count));
}

// The mesh whose spawn points stand in for the map's, or NULL.
static const nav_mesh *stand_in(const world *w) {
    const navigation *n = w->navigation;
    bool serves_map = !map_get_parts(w->map)->spawn_count && n && n->mesh_count;
    return serves_map && n->meshes->spawn_count ? n->meshes : NULL;
}

static bool has_spawn_points(const world *w) {
    return map_get_parts(w->map)->spawn_count || stand_in(w);
}

// A spawn point for the team, away from its enemies if there is one. Without any, the origin.
static map_spawn choose(world *w, uint32_t team) {
    const nav_mesh *mesh = stand_in(w);
    map_spawn best = {0};
    float best_m = -INFINITY;
    for (int i = 0; has_spawn_points(w) && i < SPAWNS_TRIED && best_m < SAFE_DISTANCE_M; i++) {
        map_spawn spawn =
            mesh ? draw_from_mesh(w, mesh, team) : draw_from_map(w, map_get_parts(w->map), team);
        float safe_m = safety_m(w, spawn.position, team);
        if (safe_m <= best_m) continue;
        best = spawn;
        best_m = safe_m;
    }
    return best;
}

static bool is_taken(const void *context, capsule body) {
    const world *w = context;
    body.radius += CLEARANCE_M;
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        const float apart_m = body.radius + a->pub.radius;
        if (fabsf(a->pub.position.x - body.centre.x) < apart_m && a->alive &&
            capsules_overlap(actor_body(a), body))
            return true;
    }
    return false;
}

// A body that is larger than the first mesh's may fit a nook that it could never leave.
static bool is_in_play(const world *w, const nav_mesh *own, vec3 feet) {
    if (!own || !own->spawn_count || !stand_in(w) || own == stand_in(w)) return true;
    const nav_place place = nav_locate(own, feet, 0.1f, 1);
    return place.polygon != NAV_NOWHERE && own->polygons[place.polygon].flags & NAV_TO_SPAWNS;
}

// The mesh's own spawn points, from the nearest outwards.
static bool find_on_mesh(const world *w, const actor *a, room_taken *taken, map_spawn *spawn) {
    const nav_mesh *own = w->meshes[a->pub.class_index];
    uint64_t tried = 0;
    for (uint32_t round = 0; own && round < own->spawn_count && round < SPAWNS_TRIED; round++) {
        uint32_t nearest = 0;
        float least_m = INFINITY;
        for (uint32_t i = 0; i < own->spawn_count; i++) {
            float distance_m = vec3_distance(own->spawns[i].position, spawn->position);
            if (tried >> i & 1 || distance_m >= least_m) continue;
            nearest = i;
            least_m = distance_m;
        }
        tried |= UINT64_C(1) << nearest;
        map_spawn found = of_mesh(own, nearest);
        if (!room_find(w->map, actor_class(w, a), &found.position, taken, w)) continue;
        *spawn = found;
        return true;
    }
    return false;
}

// The map's spawn points that serve the actor's team, or those that do not.
static bool find_on_map(const world *w, const actor *a, room_taken *taken, bool own_team,
                        map_spawn *spawn) {
    const map_parts *parts = map_get_parts(w->map);
    int left = taken ? SPAWNS_TRIED : MOST_SPAWNS_SEARCHED;
    for (size_t i = 0; i < parts->spawn_count && left > 0; i++) {
        map_spawn found = parts->spawns[i];
        if (serves(&found, a->pub.team) != own_team) continue;
        left--;
        if (!room_find(w->map, actor_class(w, a), &found.position, taken, w)) continue;
        *spawn = found;
        return true;
    }
    return false;
}

static bool find_room(const world *w, const actor *a, bool suits, room_taken *taken,
                      map_spawn *spawn) {
    return (suits && room_find(w->map, actor_class(w, a), &spawn->position, taken, w)) ||
           find_on_map(w, a, taken, true, spawn) || find_on_mesh(w, a, taken, spawn) ||
           find_on_map(w, a, taken, false, spawn);
}

map_spawn spawn_point_for(world *w, const actor *a, const vec3 *post) {
    map_spawn spawn = post ? (map_spawn){.position = *post} : choose(w, a->pub.team);
    if (a->posed && !has_spawn_points(w)) return spawn; // its host says where it is
    const bool suits = post || is_in_play(w, w->meshes[a->pub.class_index], spawn.position);
    if (!find_room(w, a, suits, is_taken, &spawn)) find_room(w, a, true, NULL, &spawn);
    return spawn;
}
