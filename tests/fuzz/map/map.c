// Map files and downloads: whatever decodes must encode again, and bear queries.
#include <stdlib.h>
#include <string.h>

#include "map/map.h"

// No mutation would get past the checksum, so it is put right first.
static void repair_checksum(uint8_t *bytes, size_t size) {
    uint64_t sum = 0xcbf29ce484222325u;
    for (size_t i = 0; i + 8 < size; i++) sum = (sum ^ bytes[i]) * 0x100000001b3u;
    for (size_t i = 0; i < 8; i++) bytes[size - 8 + i] = (uint8_t)(sum >> 8 * i);
}

static void query(const map *m) {
    const bounds b = map_bounds(m);
    capsule body = {vec3_lerp(b.min, b.max, 0.5f), 0.4f, 1.8f};
    map_hit hit;
    map_crossed(m, b.min, b.max, MAP_ANY);
    uint32_t part = 0;
    map_find_blocker(m, b.min, b.max, MAP_ANY, &part);
    map_sweep_sphere(m, b.min, vec3_sub(b.max, b.min), 0, MAP_ANY, &hit);
    map_sweep_sphere(m, b.max, vec3_sub(b.min, b.max), 0.3f, MAP_ANY, &hit);
    map_overlaps(m, body, MAP_ANY);
    map_push_out(m, &body);
    if (!vec3_is_finite(body.centre)) abort();
    if (map_sweep_capsule(m, body, vec3_sub(b.min, b.max), MAP_ANY, &hit) &&
        !(hit.fraction >= 0 && hit.fraction <= 1 && vec3_is_finite(hit.normal)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(size + 1);
    memcpy(bytes, data, size);
    if (size >= 8) repair_checksum(bytes, size);
    map *m = map_decode(bytes, size, NULL);
    free(bytes);
    if (!m) return 0;
    query(m);
    bytes = map_encode(m, &size);
    map *again = map_decode(bytes, size, NULL);
    if (!again || map_hash(again) != map_hash(m)) abort();
    free(bytes);
    map_destroy(again);
    map_destroy(m);
    return 0;
}
