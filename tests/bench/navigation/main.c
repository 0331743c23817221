// What a bake and a search cost, and how a bake grows with the area.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "bake/bake.h"
#include "math/random.h"
#include "math/trig.h"
#include "navigation/search.h"
#include "os/clock.h"

enum { SEARCHES = 1000, BLOCK_SPACING = 14 };

static vec3 hill_point(int column, int row, int side, float quad_m) {
    const float x = ((float)column - (float)side / 2) * quad_m;
    const float z = ((float)row - (float)side / 2) * quad_m;
    return (vec3){x, 2 * quad_m * trig_sin(9 * (float)column) * trig_cos(7 * (float)row), z};
}

// Rolling ground, with blocks to walk round and to jump on to.
static map *create_hills(int side, float quad_m) {
    map_triangle *triangles = malloc((size_t)(2 * side * side) * sizeof *triangles);
    map_box *boxes = malloc((size_t)(side * side) * sizeof *boxes);
    map_parts parts = {.triangles = triangles, .boxes = boxes};
    for (int i = 0; i < side * side; i++) {
        const int x = i % side, z = i / side;
        const vec3 a = hill_point(x, z, side, quad_m), b = hill_point(x + 1, z, side, quad_m);
        const vec3 c = hill_point(x, z + 1, side, quad_m);
        const vec3 d = hill_point(x + 1, z + 1, side, quad_m);
        triangles[parts.triangle_count++] = (map_triangle){a, c, b, LOCKON_SURFACE_WALL};
        triangles[parts.triangle_count++] = (map_triangle){b, c, d, LOCKON_SURFACE_WALL};
        if (x % BLOCK_SPACING == 4 && z % BLOCK_SPACING == 4)
            boxes[parts.box_count++] = (map_box){vec3_add(a, (vec3){0, -2, 0}),
                                                 vec3_add(a, (vec3){3, 2, 4}), LOCKON_SURFACE_WALL};
    }
    map *m = map_create(&parts, NULL);
    free(triangles);
    free(boxes);
    return m;
}

static double search_us(const nav_mesh *mesh) {
    nav_search *search = nav_search_create(mesh->polygon_count);
    rng random = {1};
    const int64_t start_us = clock_thread_cpu_us();
    for (int i = 0; i < SEARCHES; i++) {
        const vec3 from = mesh->spawns[rng_below(&random, mesh->spawn_count)].position;
        const vec3 to = mesh->spawns[rng_below(&random, mesh->spawn_count)].position;
        const nav_query query = {.from = nav_locate(mesh, from, 1, 1),
                                 .to = nav_locate(mesh, to, 1, 1)};
        nav_path path;
        nav_find_path(search, mesh, &query, &path);
    }
    nav_search_destroy(search);
    return (double)(clock_thread_cpu_us() - start_us) / SEARCHES;
}

// Takes the map. Returns the seconds for each square metre.
static double measure(const char *name, map *m) {
    static const nav_walker walker = {0.4f, 1.8f, 0.35f, 50, 6, 60, 15, 22, 55, 1.3f, 3, 3, 1, 60};
    const int64_t start_us = clock_thread_cpu_us();
    navigation *n = bake_navigation(m, &walker, 1, NULL, NULL);
    if (!n || !n->meshes->spawn_count) exit(1);
    const double seconds = (double)(clock_thread_cpu_us() - start_us) / 1e6;
    const vec3 size = vec3_sub(map_bounds(m).max, map_bounds(m).min);
    printf("%-9s %6zu triangles, %4.0f m: %5.2f s, cells of %.2f m, %5u polygons, %5zu KiB; "
           "a search %.0f us\n",
           name, map_get_parts(m)->triangle_count, size.x, seconds, n->meshes->grid.cell_m,
           n->meshes->polygon_count, navigation_encoded_size(n) >> 10, search_us(n->meshes));
    navigation_release(n);
    map_destroy(m);
    return seconds / (size.x * size.z);
}

int main(int argc, char **argv) {
    const map_box floor = {{-200, -1, -200}, {200, 0, 200}, LOCKON_SURFACE_WALL};
    measure("built-in", map_create_builtin(NULL));
    measure("floor", map_create(&(map_parts){.boxes = &floor, .box_count = 1}, NULL));
    const double small = measure("hills", create_hills(112, 1));
    const double large = measure("hills", create_hills(224, 1));
    printf("at four times the area, a square metre takes %.2f times as long\n", large / small);
    if (argc > 1 && strcmp(argv[1], "--largest") == 0) measure("hills", create_hills(500, 4));
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak memory: %ld MiB\n", usage.ru_maxrss >> 10);
    return 0;
}
