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
    pthread_mutex_t lock;
    uint32_t count; // that are done; the one after them is being baked if there is a `map`
    chart charts[MAX_CHARTS];
    map *map; // a copy, since the bots may all leave the original
    pthread_t thread;
    atomic_bool baked;
};

atlas *atlas_create(void) {
    atlas *a = calloc(1, sizeof *a);
    if (a) pthread_mutex_init(&a->lock, NULL);
    return a;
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

static void finish_bake(atlas *a) {
    pthread_join(a->thread, NULL);
    map_destroy(a->map);
    a->map = NULL;
    a->count++;
}

static const nav_mesh *find(atlas *a, const map *m, nav_walker walker) {
    if (a->map && atomic_load(&a->baked)) finish_bake(a);
    for (const chart *c = a->charts; c < a->charts + a->count; c++) {
        if (c->map_hash == map_hash(m) && nav_walkers_equal(c->walker, walker))
            return c->navigation ? c->navigation->meshes : NULL;
    }
    if (!a->map && a->count < MAX_CHARTS) begin_bake(a, m, walker);
    return NULL;
}

void atlas_destroy(atlas *a) {
    if (!a) return;
    if (a->map) finish_bake(a);
    for (uint32_t i = 0; i < a->count; i++) navigation_release(a->charts[i].navigation);
    pthread_mutex_destroy(&a->lock);
    free(a);
}

static bool make_room_to_search(navigator *n, uint32_t polygon_count) {
    if (n->search && polygon_count <= n->search_polygons) return true;
    nav_search *larger = nav_search_create(polygon_count);
    if (!larger) return false;
    navigator_free(n);
    n->search = larger;
    n->search_polygons = polygon_count;
    return true;
}

const nav_mesh *navigator_find(navigator *n, const map *m, nav_walker walker) {
    if (n->mesh && n->map_hash == map_hash(m) && nav_walkers_equal(n->walker, walker))
        return n->mesh;
    pthread_mutex_lock(&n->atlas->lock);
    const nav_mesh *mesh = find(n->atlas, m, walker);
    pthread_mutex_unlock(&n->atlas->lock);
    if (!mesh || !make_room_to_search(n, mesh->polygon_count)) return NULL;
    n->map_hash = map_hash(m);
    n->walker = walker;
    return n->mesh = mesh;
}

void navigator_free(navigator *n) {
    if (n->search) nav_search_destroy(n->search);
}
