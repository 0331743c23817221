// Navigation from a replay or the cache: whatever decodes must encode the same, and bear queries.
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "math/hash.h"
#include "navigation/navigation.h"
#include "navigation/search.h"

enum { POLYGONS_TRIED = 8 };

// No mutation would get past the checksum, so it is put right first.
static void repair_checksum(uint8_t *bytes, size_t size) {
    const uint64_t sum = hash_bytes(HASH_START, bytes, size - 8);
    for (size_t i = 0; i < 8; i++) bytes[size - 8 + i] = (uint8_t)(sum >> 8 * i);
}

static void query(const nav_mesh *m) {
    nav_search *search = nav_search_create(m->polygon_count);
    for (uint32_t i = 0; i < m->polygon_count && i < POLYGONS_TRIED; i++) {
        const nav_place from = {nav_polygon_centre(&m->polygons[i]), i};
        const vec3 goal = nav_polygon_centre(&m->polygons[m->polygon_count - 1 - i]);
        nav_place end;
        nav_walk_straight(m, from, goal, &end);
        nav_walk_across(m, &m->polygons[i], end.position);
        nav_path path;
        nav_find_path(search, m,
                      &(nav_query){from, nav_locate(m, goal, 2, 2), .cross_hazards = i % 2}, &path);
        for (uint32_t n = 0; n < path.count; n++)
            if (!vec3_is_finite(path.waypoints[n].position)) abort();
        if (path.count && path.waypoints[0].move != NAV_WALK) abort();
    }
    nav_search_destroy(search);
    for (uint32_t team = 0; m->spawn_count && team < 5; team++) {
        const nav_stretch own = nav_team_spawns(m, team, 3);
        if (own.count == 0 || own.first + own.count > m->spawn_count) abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size + 1);
    memcpy(bytes, data, size);
    if (size >= 8) repair_checksum(bytes, size);
    fuzz_note_comparisons(true);
    navigation *n = navigation_decode(bytes, size, NULL);
    fuzz_note_comparisons(false);
    for (uint32_t i = 0; n && i < n->mesh_count; i++) query(&n->meshes[i]);
    size_t again_size;
    uint8_t *again = n ? navigation_encode(n, &again_size) : NULL;
    if (again && (again_size != size || memcmp(again, bytes, size) != 0)) abort();
    free(again);
    free(bytes);
    navigation_release(n);
    return 0;
}
