#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ground.h"
#include "os/file.h"

static const map_box level[] = {BOX(-8, -1, -8, 8, 0, 8), BOX(0, 0, 0, 4, 1, 4)};

static bool same_bytes(const navigation *a, const navigation *b) {
    size_t a_size, b_size;
    uint8_t *one = navigation_encode(a, &a_size), *other = navigation_encode(b, &b_size);
    const bool same = a_size == b_size && memcmp(one, other, a_size) == 0;
    free(one);
    free(other);
    return same;
}

Test(storing, bytes_come_back_the_same_and_damage_is_noticed) {
    ground g = ground_of_boxes(level, COUNT(level), runner);
    size_t size;
    uint8_t *bytes = navigation_encode(g.navigation, &size);
    navigation *again = navigation_decode(bytes, size, NULL);
    cr_assert(again && same_bytes(again, g.navigation));
    navigation_release(again);
    for (size_t at = 0; at < size; at += 7) {
        cr_assert_null(navigation_decode(bytes, at, NULL));
        bytes[at] ^= 4;
        cr_assert_null(navigation_decode(bytes, size, NULL));
        bytes[at] ^= 4;
    }
    free(bytes);
    g.navigation->meshes->portals->to = g.mesh->polygon_count;
    bytes = navigation_encode(g.navigation, &size);
    lockon_error error;
    cr_assert_null(navigation_decode(bytes, size, &error));
    cr_assert(strstr(error.message, "portal"), "%s", error.message);
    free(bytes);
    ground_free(&g);
}

Test(storing, a_mesh_that_no_bake_gives_is_refused_though_its_checksum_is_right) {
    ground g = ground_of_boxes(level, COUNT(level), runner);
    nav_mesh *m = g.navigation->meshes;
    const nav_polygon sound = m->polygons[0];
    nav_polygon faulty[] = {sound, sound, sound, sound, sound, sound, sound};
    faulty[0].box.min.y = sound.box.max.y + 1;
    faulty[1].portal_count = m->portal_count - sound.first_portal;
    faulty[2].first_portal = UINT32_MAX;
    faulty[3].corner_count = NAV_POLYGON_CORNERS + 1;
    faulty[4].corners[1].x = NAN;
    faulty[5].tile = m->grid.columns * m->grid.rows;
    faulty[6].island = m->island_count;
    for (size_t i = 0; i < COUNT(faulty); i++) {
        m->polygons[0] = faulty[i];
        size_t size;
        uint8_t *bytes = navigation_encode(g.navigation, &size);
        cr_assert_null(navigation_decode(bytes, size, NULL), "fault %zu", i);
        free(bytes);
    }
    ground_free(&g);
}

static void store(const char *path, const navigation *n, size_t missing_bytes) {
    size_t size;
    uint8_t *bytes = navigation_encode(n, &size);
    cr_assert(file_replace(path, bytes, size - missing_bytes, 0600, NULL));
    free(bytes);
}

Test(storing, the_cache_is_used_unless_it_is_damaged_or_of_another_map) {
    char directory[] = "/tmp/lockon-navigation-XXXXXX", pattern[64];
    cr_assert(mkdtemp(directory));
    ground g = ground_of_boxes(level, COUNT(level), runner);
    const bake_options cached = {.cache_directory = directory};
    navigation *marked = bake_navigation(g.map, &g.mesh->walker, 1, &cached, NULL);
    glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*", directory);
    cr_assert(glob(pattern, 0, NULL, &files) == 0 && files.gl_pathc == 1);
    marked->meshes->spawns->yaw_deg += 1;
    for (int fault = 0; fault < 3; fault++) {
        marked->map_hash += fault == 2;
        store(files.gl_pathv[0], marked, fault == 1);
        navigation *n = bake_navigation(g.map, &g.mesh->walker, 1, &cached, NULL);
        cr_assert(same_bytes(n, fault ? g.navigation : marked), "fault %d", fault);
        navigation_release(n);
    }
    const bake_options unwritable = {.cache_directory = files.gl_pathv[0]};
    navigation *n = bake_navigation(g.map, &g.mesh->walker, 1, &unwritable, NULL);
    cr_assert(same_bytes(n, g.navigation));
    cr_assert(unlink(files.gl_pathv[0]) == 0 && rmdir(directory) == 0);
    navigation_release(n);
    navigation_release(marked);
    globfree(&files);
    ground_free(&g);
}
