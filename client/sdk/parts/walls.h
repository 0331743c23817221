// The map with the barriers of the newest snapshot or state, for prediction and the camera.
#ifndef SDK_WALLS_H
#define SDK_WALLS_H

#include "download.h"
#include "map/barriers.h"
#include "newest.h"

typedef struct walls {
    const download *download;

    map *overlay;    // NULL until there has been a barrier
    uint32_t serial; // of the download that it lies over
    map_barrier *barriers;
    size_t count, capacity, overlay_capacity;
} walls;

void walls_free(walls *w);

// Both are false without memory.
bool walls_take_snapshot(walls *w, const newest *snapshot);
bool walls_take_objects(walls *w, const lockon_object *objects, size_t count);

// NULL while there is no map.
const map *walls_map(const walls *w);

#endif
