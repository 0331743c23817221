#include "walls.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "rules/object.h"

void walls_free(walls *w) {
    map_destroy(w->overlay);
    free(w->barriers);
}

static bool add(walls *w, const lockon_object *o) {
    if (o->kind != LOCKON_OBJECT_BARRIER || !object_is_box(o)) return true;
    const bounds box = object_box(o);
    if (!isfinite(vec3_length_squared(box.min) + vec3_length_squared(box.max))) return true;
    if (!ARRAY_RESERVE(w->barriers, w->capacity, w->count + 1)) return false;
    w->barriers[w->count++] = (map_barrier){box, o->id};
    return true;
}

static int compare_ids(const void *one, const void *other) {
    const map_barrier *a = one, *b = other;
    return (a->id > b->id) - (a->id < b->id);
}

// In the server's order, so that two that meet a body at once are taken in the same order too.
static bool stand(walls *w) {
    if (w->overlay && (w->serial != w->download->serial || w->count > w->overlay_capacity)) {
        map_destroy(w->overlay);
        w->overlay = NULL;
    }
    if (!w->overlay && (!w->count || !w->download->map)) return true;
    if (!w->overlay) {
        w->overlay = map_create_overlay(w->download->map, (uint32_t)w->capacity);
        w->overlay_capacity = w->capacity;
        w->serial = w->download->serial;
    }
    if (!w->overlay) return false;
    if (!w->download->map) return true; // its base is gone
    qsort(w->barriers, w->count, sizeof *w->barriers, compare_ids);
    map_set_barriers(w->overlay, w->barriers, (uint32_t)w->count);
    return true;
}

bool walls_take_snapshot(walls *w, const newest *snapshot) {
    w->count = 0;
    for (uint32_t slot = 0; slot < snapshot_slot_count(snapshot->decoder, TABLE_OBJECTS); slot++) {
        const lockon_object o = newest_object(snapshot, slot);
        if (!add(w, &o)) return false;
    }
    return stand(w);
}

bool walls_take_objects(walls *w, const lockon_object *objects, size_t count) {
    w->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!add(w, &objects[i])) return false;
    return stand(w);
}

const map *walls_map(const walls *w) {
    const bool current = w->overlay && w->download->map && w->serial == w->download->serial;
    return current ? w->overlay : w->download->map;
}
