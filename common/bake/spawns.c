#include "spawns.h"

#include <stdlib.h>

#include "base/limits.h"
#include "floor.h"
#include "math/random.h"
#include "math/trig.h"
#include "roof.h"

#define ROOF_SHARE 0.3f // of an island; walls and eaves take up much of the rest
#define ELBOW_ROOM_M 1.f
#define APART_M 2.f

enum { SURVEY_POINTS = 64, MOST_ISLANDS_SURVEYED = 256, CANDIDATES = 512, ENOUGH_CANDIDATES = 16 };

typedef struct island {
    float area_m2;
    bool has_map_spawn, surveyed, from_spawns, to_spawns;
} island;

typedef struct surveyor {
    nav_mesh *mesh;
    const map *map;
    const nav_mesh *first;
    island *islands;
    bool follows_map; // some of the map's own spawn points are on this floor
} surveyor;

static vec3 point_within(const nav_polygon *p, rng *random) {
    float left_m2 = rng_unit(random) * nav_polygon_area_m2(p);
    uint32_t i = 1;
    for (; i + 2 < p->corner_count; i++) {
        left_m2 -= nav_side(p->corners[0], p->corners[i], p->corners[i + 1]) / 2;
        if (left_m2 < 0) break;
    }
    const vec3 on_edge = vec3_lerp(p->corners[i], p->corners[i + 1], rng_unit(random));
    return vec3_lerp(p->corners[0], on_edge, sqrtf(rng_unit(random)));
}

// Up to `most` places where the body stands, evenly by area.
static uint32_t scatter(const surveyor *s, uint32_t on, nav_place *out, uint32_t most) {
    const nav_mesh *m = s->mesh;
    rng random = {1};
    uint32_t count = 0;
    float owed = 0.5f;
    for (uint32_t i = 0; i < m->polygon_count; i++) {
        if (m->polygons[i].island != on) continue;
        owed += nav_polygon_area_m2(&m->polygons[i]) / s->islands[on].area_m2 * (float)most;
        while (owed >= 1 && count < most) {
            out[count] = (nav_place){point_within(&m->polygons[i], &random), i};
            count += floor_stand(m, s->map, i, &out[count].position);
            owed--;
        }
    }
    return count;
}

static bool first_plays_at(const nav_mesh *first, vec3 feet) {
    const uint32_t both = NAV_FROM_SPAWNS | NAV_TO_SPAWNS;
    const nav_place place = nav_locate(first, feet, 2 * first->walker.radius, 1);
    return place.polygon != NAV_NOWHERE && (first->polygons[place.polygon].flags & both) == both;
}

static bool is_in_play(const surveyor *s, uint32_t on) {
    if (s->follows_map) return s->islands[on].has_map_spawn;
    nav_place places[SURVEY_POINTS];
    const uint32_t count = scatter(s, on, places, SURVEY_POINTS);
    const bool led = s->first && s->first->spawn_count;
    uint32_t roofs = 0, elsewhere = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vec3 feet = places[i].position;
        roofs += is_on_a_roof(s->map, feet);
        elsewhere += led ? !first_plays_at(s->first, feet) : is_buried(s->map, feet);
    }
    return 2 * elsewhere < count && (float)roofs < ROOF_SHARE * (float)count;
}

// Once no roof is left out, for a level that is all bridges and terraces over a lower floor.
static bool is_walked_by_first(const surveyor *s, uint32_t on) {
    nav_place places[SURVEY_POINTS];
    const uint32_t count = s->first && s->first->spawn_count ? scatter(s, on, places, 8) : 0;
    if (count == 0) return false;
    const nav_mesh *f = s->first;
    const uint32_t home = nav_locate(f, f->spawns[0].position, 1, 1).polygon;
    const uint32_t here = nav_locate(f, places[0].position, 1, 1).polygon;
    return home != NAV_NOWHERE && here != NAV_NOWHERE &&
           f->polygons[home].island == f->polygons[here].island;
}

static uint32_t choose_island(const surveyor *s) {
    for (int tried = 0; tried < MOST_ISLANDS_SURVEYED; tried++) {
        uint32_t largest = NAV_NOWHERE;
        for (uint32_t i = 0; i < s->mesh->island_count; i++) {
            const island *it = &s->islands[i];
            if (it->surveyed || it->area_m2 <= 0 || (s->follows_map && !it->has_map_spawn))
                continue;
            if (largest == NAV_NOWHERE || it->area_m2 > s->islands[largest].area_m2) largest = i;
        }
        if (largest == NAV_NOWHERE) break;
        s->islands[largest].surveyed = true;
        if (is_in_play(s, largest) || is_walked_by_first(s, largest)) return largest;
    }
    return NAV_NOWHERE;
}

static void note_map_spawns(surveyor *s) {
    const map_parts *parts = map_get_parts(s->map);
    const nav_mesh *m = s->mesh;
    for (size_t i = 0; i < parts->spawn_count; i++) {
        const nav_place at =
            nav_locate(m, parts->spawns[i].position, 2 * m->walker.radius, 2 * MAX_MAP_EXTENT_M);
        if (at.polygon == NAV_NOWHERE || m->polygons[at.polygon].flags & NAV_HAZARD) continue;
        island *it = &s->islands[m->polygons[at.polygon].island];
        it->has_map_spawn = it->from_spawns = it->to_spawns = s->follows_map = true;
    }
}

static bool has_elbow_room(const surveyor *s, nav_place at) {
    for (int yaw_deg = 0; yaw_deg < 360; yaw_deg += 45) {
        vec3 to = vec3_add_scaled(at.position, vec3_from_angles((float)yaw_deg, 0), ELBOW_ROOM_M);
        if (!nav_walk_straight(s->mesh, at, to, NULL)) return false;
    }
    return true;
}

static bool is_off_the_roof(const surveyor *s, nav_place at) {
    return !is_on_a_roof(s->map, at.position);
}

// Keeps the places that pass, unless that would leave too few.
static uint32_t prefer(const surveyor *s, nav_place *places, uint32_t count,
                       bool (*passes)(const surveyor *, nav_place)) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const nav_place at = places[i];
        if (!passes(s, at)) continue;
        places[i] = places[kept];
        places[kept++] = at;
    }
    return kept >= ENOUGH_CANDIDATES && kept >= count / 8 ? kept : count;
}

// Each is as far as can be from those before it, so the first two are the ends of the floor.
static void pick_spread(nav_mesh *m, const nav_place *places, uint32_t count, vec3 middle) {
    float gaps_m[CANDIDATES];
    for (uint32_t i = 0; i < count; i++) gaps_m[i] = vec3_distance(places[i].position, middle);
    while (count > 0 && m->spawn_count < MAX_NAV_SPAWNS) {
        uint32_t far = 0;
        for (uint32_t i = 1; i < count; i++) far = gaps_m[i] > gaps_m[far] ? i : far;
        if (m->spawn_count && gaps_m[far] < float_max(APART_M, 2.5f * m->walker.radius)) break;
        const vec3 feet = places[far].position;
        for (uint32_t i = 0; i < count; i++) {
            const float gap_m = vec3_distance(places[i].position, feet);
            gaps_m[i] = m->spawn_count ? float_min(gaps_m[i], gap_m) : gap_m;
        }
        m->spawns[m->spawn_count++] = (nav_spawn){feet, vec3_yaw(vec3_sub(middle, feet))};
    }
}

static void sort_end_to_end(nav_mesh *m) {
    const vec3 axis = vec3_sub(m->spawns[1].position, m->spawns[0].position);
    for (uint32_t i = 1; i < m->spawn_count; i++) {
        const nav_spawn next = m->spawns[i];
        uint32_t at = i;
        for (; at > 0 && vec3_dot(vec3_sub(m->spawns[at - 1].position, next.position), axis) > 0;
             at--)
            m->spawns[at] = m->spawns[at - 1];
        m->spawns[at] = next;
    }
}

static void spread_over(const surveyor *s, uint32_t on) {
    nav_place places[CANDIDATES];
    uint32_t count = scatter(s, on, places, CANDIDATES);
    count = prefer(s, places, prefer(s, places, count, has_elbow_room), is_off_the_roof);
    vec3 middle = {0};
    for (uint32_t i = 0; i < count; i++)
        middle = vec3_add_scaled(middle, places[i].position, 1 / (float)count);
    pick_spread(s->mesh, places, count, middle);
    sort_end_to_end(s->mesh);
    s->islands[on].from_spawns = s->islands[on].to_spawns = true;
}

// One pass over the ways between islands. Returns whether it learnt anything.
static bool follow_links(const surveyor *s, bool backwards) {
    const nav_mesh *m = s->mesh;
    bool learnt = false;
    for (uint32_t n = 0; n < m->polygon_count; n++) {
        const nav_polygon *p = &m->polygons[backwards ? m->polygon_count - 1 - n : n];
        for (uint32_t i = 0; i < p->portal_count; i++) {
            const nav_polygon *next = &m->polygons[m->portals[p->first_portal + i].to];
            island *from = &s->islands[p->island], *to = &s->islands[next->island];
            // Whoever is in a hazard can leave it, but no way leads on through one.
            const bool onward = from->from_spawns && !to->from_spawns && !(p->flags & NAV_HAZARD);
            const bool back = to->to_spawns && !from->to_spawns && !(next->flags & NAV_HAZARD);
            to->from_spawns |= onward;
            from->to_spawns |= back;
            learnt |= onward || back;
        }
    }
    return learnt;
}

static void flag_polygons(const surveyor *s) {
    enum { MOST_PASSES = 256 };
    for (int pass = 0; pass < MOST_PASSES && follow_links(s, pass % 2);) pass++;
    for (uint32_t i = 0; i < s->mesh->polygon_count; i++) {
        nav_polygon *p = &s->mesh->polygons[i];
        if (s->islands[p->island].from_spawns) p->flags |= NAV_FROM_SPAWNS;
        if (s->islands[p->island].to_spawns) p->flags |= NAV_TO_SPAWNS;
    }
}

bool spawns_bake(nav_mesh *mesh, const map *m, const nav_mesh *first) {
    surveyor s = {mesh, m, first, calloc(mesh->island_count + 1, sizeof(island)), false};
    if (!s.islands) return false;
    for (const nav_polygon *p = mesh->polygons; p < mesh->polygons + mesh->polygon_count; p++)
        if (!(p->flags & NAV_HAZARD)) s.islands[p->island].area_m2 += nav_polygon_area_m2(p);
    note_map_spawns(&s);
    const uint32_t home = choose_island(&s);
    if (home != NAV_NOWHERE) spread_over(&s, home);
    flag_polygons(&s);
    free(s.islands);
    return true;
}
