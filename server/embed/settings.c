#include <stdlib.h>

#include "bake/bake.h"
#include "content/content.h"
#include "embed.h"
#include "sim/walkers.h"

struct lockon_settings {
    document *document;
    map_triangle *triangles;
    size_t triangle_count;
    navigation *baked; // for the last simulation, and perhaps the next
};

lockon_settings *lockon_settings_create(lockon_error *error) {
    lockon_settings *s = calloc(1, sizeof *s);
    if (!s) {
        error_set(error, "out of memory");
        return NULL;
    }
    s->document = document_create(DOCUMENT_EMPTY, error);
    if (s->document) return s;
    free(s);
    return NULL;
}

void lockon_settings_destroy(lockon_settings *layers) {
    if (!layers) return;
    document_destroy(layers->document);
    free(layers->triangles);
    navigation_release(layers->baked);
    free(layers);
}

bool lockon_settings_add_text(lockon_settings *layers, const char *yaml, lockon_error *error) {
    if (!yaml) return error_fail(error, "the settings text is NULL");
    return document_add_text(layers->document, "settings", yaml, strlen(yaml), error);
}

bool lockon_settings_add_file(lockon_settings *layers, const char *path, lockon_error *error) {
    if (!path) return error_fail(error, "the settings path is NULL");
    return document_add_file(layers->document, path, error);
}

bool lockon_settings_set(lockon_settings *layers, const char *key, const char *value,
                         lockon_error *error) {
    if (!key || !value) return error_fail(error, "the key or its value is NULL");
    return document_set(layers->document, "lockon_settings_set", key, value, error);
}

static bool is_on_a_map(vec3 corner) {
    return fabsf(corner.x) <= MAX_MAP_EXTENT_M && fabsf(corner.y) <= MAX_MAP_EXTENT_M &&
           fabsf(corner.z) <= MAX_MAP_EXTENT_M;
}

bool lockon_settings_add_triangles(lockon_settings *layers, const lockon_vec3 *corners,
                                   size_t triangle_count, lockon_surface kind,
                                   lockon_error *error) {
    if (!triangle_count) return true;
    if (!corners) return error_fail(error, "the corners are NULL");
    if ((uint32_t)kind >= surface_names.count)
        return error_fail(error, "the surface kind is unknown");
    if (triangle_count > MAX_MAP_TRIANGLES - layers->triangle_count) {
        return error_fail(error, "past the limit of %d triangles", MAX_MAP_TRIANGLES);
    }
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        if (is_on_a_map(corners[i])) continue;
        return error_fail(error, "triangle %zu is not finite, or not within %d m of the origin",
                          i / 3, MAX_MAP_EXTENT_M);
    }
    map_triangle *all =
        realloc(layers->triangles, (layers->triangle_count + triangle_count) * sizeof *all);
    if (!all) return error_fail(error, "out of memory");
    layers->triangles = all;
    for (const vec3 *c = corners; c < corners + 3 * triangle_count; c += 3) {
        all[layers->triangle_count++] = (map_triangle){c[0], c[1], c[2], kind};
    }
    return true;
}

bool embed_read_settings(lockon_settings *from, settings *out, map **out_map, lockon_error *error) {
    if (!from) return error_fail(error, "the settings are NULL");
    if (!content_arena(from->document, out, out_map, error)) return false;
    if (!out_map || !from->triangle_count) return true;
    map *stated = *out_map;
    map_parts added = {.triangles = from->triangles, .triangle_count = from->triangle_count};
    *out_map = map_extend(stated, &added, error);
    map_destroy(stated);
    return *out_map;
}

navigation *embed_bake(lockon_settings *from, const settings *s, const map *m,
                       lockon_error *error) {
    nav_walker walkers[MAX_CLASSES];
    const uint32_t count = walkers_needed(s, m, walkers);
    if (!from->baked || !navigation_is_for(from->baked, map_hash(m), walkers, count)) {
        navigation_release(from->baked);
        from->baked = bake_afresh(m, walkers, count, NULL, error);
    }
    return navigation_retain(from->baked);
}
