#include "atlas.h"

#include <stdio.h>
#include <stdlib.h>

#include "bake/bake.h"
#include "base/limits.h"
#include "os/thread.h"

// A server can offer maps without end. On any beyond this, bots feel their way.
enum { MAX_CHARTS = 2 * MAX_ROTATION };

// One map, for one body.
typedef struct chart {
    uint64_t map_hash;
    nav_walker walker;
    navigation *navigation; // NULL if the bake failed
} chart;

struct atlas {
    uint32_t count; // that are done; the one after them is being baked if there is a `map`
    chart charts[MAX_CHARTS];
    map *map; // a copy, since the bots may all leave the original
    pthread_t thread;
    atomic_bool baked;
    nav_search *search;
    uint32_t search_polygons;
};

atlas *atlas_create(void) {
    return calloc(1, sizeof(atlas));
}

static void *bake(void *context) {
    atlas *a = context;
    chart *c = &a->charts[a->count];
    lockon_error error;
    c->navigation = bake_navigation(a->map, &c->walker, 1, NULL, &error);
    if (!c->navigation) fprintf(stderr, "lockon bots: playing without paths: %s\n", error.message);
    atomic_store(&a->baked, true);
    return NULL;
}

static void begin_bake(atlas *a, const map *m, nav_walker walker) {
    lockon_error error;
    a->charts[a->count] = (chart){.map_hash = map_hash(m), .walker = walker};
    a->map = map_create(map_get_parts(m), &error);
    atomic_store(&a->baked, false);
    if (a->map && thread_start(&a->thread, "bake", bake, a)) return;
    if (a->map) map_destroy(a->map);
    a->map = NULL;
    a->count++;
}

static bool make_room_to_search(atlas *a, uint32_t polygon_count) {
    if (a->search && polygon_count <= a->search_polygons) return true;
    nav_search *larger = nav_search_create(polygon_count);
    if (!larger) return false;
    if (a->search) nav_search_destroy(a->search);
    a->search = larger;
    a->search_polygons = polygon_count;
    return true;
}

static void finish_bake(atlas *a) {
    pthread_join(a->thread, NULL);
    map_destroy(a->map);
    a->map = NULL;
    chart *c = &a->charts[a->count++];
    if (!c->navigation || make_room_to_search(a, c->navigation->meshes->polygon_count)) return;
    navigation_release(c->navigation);
    c->navigation = NULL;
}

const nav_mesh *atlas_find(atlas *a, const map *m, nav_walker walker) {
    if (a->map && atomic_load(&a->baked)) finish_bake(a);
    for (const chart *c = a->charts; c < a->charts + a->count; c++) {
        if (c->map_hash == map_hash(m) && nav_walkers_equal(c->walker, walker))
            return c->navigation ? c->navigation->meshes : NULL;
    }
    if (!a->map && a->count < MAX_CHARTS) begin_bake(a, m, walker);
    return NULL;
}

nav_search *atlas_search(const atlas *a) {
    return a->search;
}

void atlas_destroy(atlas *a) {
    if (!a) return;
    if (a->map) finish_bake(a);
    for (uint32_t i = 0; i < a->count; i++) navigation_release(a->charts[i].navigation);
    if (a->search) nav_search_destroy(a->search);
    free(a);
}
