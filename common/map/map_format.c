// A map as bytes: a header, three arrays and a checksum, all little-endian.
#include <stdlib.h>

#include "base/error.h"
#include "map/map.h"
#include "math/hash.h"

static const char magic[8] = MAP_MAGIC;

enum {
    HEADER_BYTES = sizeof magic + 16,
    TRIANGLE_BYTES = 37,
    BOX_BYTES = 25,
    SPAWN_BYTES = 17,
    CHECKSUM_BYTES = 8,
};

static uint64_t encoded_size(const map_parts *p) {
    return HEADER_BYTES + (uint64_t)p->triangle_count * TRIANGLE_BYTES +
           (uint64_t)p->box_count * BOX_BYTES + (uint64_t)p->spawn_count * SPAWN_BYTES +
           CHECKSUM_BYTES;
}

// FNV-1a, which a tool in any language can write in three lines.
static uint64_t checksum(const uint8_t *bytes, size_t size) {
    uint64_t sum = 0xcbf29ce484222325u;
    for (size_t i = 0; i < size; i++) sum = (sum ^ bytes[i]) * 0x100000001b3u;
    return sum;
}

static void put(uint8_t **at, uint64_t value, int size) {
    for (int i = 0; i < size; i++) *(*at)++ = (uint8_t)(value >> 8 * i);
}

static void put_float(uint8_t **at, float value) {
    uint32_t bits = 0;
    if (value != 0) memcpy(&bits, &value, sizeof bits);
    put(at, bits, 4);
}

static void put_vec3(uint8_t **at, vec3 v) {
    put_float(at, v.x);
    put_float(at, v.y);
    put_float(at, v.z);
}

uint8_t *map_encode(const map *m, size_t *size) {
    const map_parts *p = map_get_parts(m);
    *size = (size_t)encoded_size(p);
    uint8_t *bytes = malloc(*size);
    if (!bytes) return NULL;
    memcpy(bytes, magic, sizeof magic);
    uint8_t *at = bytes + sizeof magic;
    put(&at, MAP_FORMAT_VERSION, 4);
    put(&at, p->triangle_count, 4);
    put(&at, p->box_count, 4);
    put(&at, p->spawn_count, 4);
    for (size_t i = 0; i < p->triangle_count; i++) {
        put_vec3(&at, p->triangles[i].a);
        put_vec3(&at, p->triangles[i].b);
        put_vec3(&at, p->triangles[i].c);
        put(&at, p->triangles[i].kind, 1);
    }
    for (size_t i = 0; i < p->box_count; i++) {
        put_vec3(&at, p->boxes[i].min);
        put_vec3(&at, p->boxes[i].max);
        put(&at, p->boxes[i].kind, 1);
    }
    for (size_t i = 0; i < p->spawn_count; i++) {
        put_vec3(&at, p->spawns[i].position);
        put_float(&at, p->spawns[i].yaw_deg);
        put(&at, p->spawns[i].team, 1);
    }
    put(&at, checksum(bytes, (size_t)(at - bytes)), CHECKSUM_BYTES);
    return bytes;
}

static uint64_t take(const uint8_t **at, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++) value |= (uint64_t) * (*at)++ << 8 * i;
    return value;
}

static float take_float(const uint8_t **at) {
    uint32_t bits = (uint32_t)take(at, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static vec3 take_vec3(const uint8_t **at) {
    vec3 v;
    v.x = take_float(at);
    v.y = take_float(at);
    v.z = take_float(at);
    return v;
}

// Fills in the counts, once they agree with the bytes that are there.
static bool read_header(const uint8_t *bytes, size_t size, map_parts *p, lockon_error *error) {
    if (size == 0) return error_fail(error, "the map is empty");
    if (memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) != 0)
        return error_fail(error,
                          "not a Lockon map; `lockon-lab map import` makes one from a model");
    if (size < HEADER_BYTES) return error_fail(error, "the map is truncated within its header");
    if (size > MAX_MAP_BYTES)
        return error_fail(error, "the map has %zu bytes; the limit is %d", size, MAX_MAP_BYTES);
    const uint8_t *at = bytes + sizeof magic;
    uint32_t version = (uint32_t)take(&at, 4);
    if (version != MAP_FORMAT_VERSION)
        return error_fail(error, "the map has format version %u; this release reads version %d",
                          version, MAP_FORMAT_VERSION);
    p->triangle_count = (size_t)take(&at, 4);
    p->box_count = (size_t)take(&at, 4);
    p->spawn_count = (size_t)take(&at, 4);
    if (encoded_size(p) != size)
        return error_fail(error, "the map is %s: it has %zu bytes, and its header promises %llu",
                          encoded_size(p) > size ? "truncated" : "damaged", size,
                          (unsigned long long)encoded_size(p));
    at = bytes + size - CHECKSUM_BYTES;
    if (take(&at, CHECKSUM_BYTES) != checksum(bytes, size - CHECKSUM_BYTES))
        return error_fail(error, "the map is damaged: its checksum does not match");
    return true;
}

static void read_arrays(const uint8_t *at, const map_parts *p, map_triangle *triangles,
                        map_box *boxes, map_spawn *spawns) {
    for (size_t i = 0; i < p->triangle_count; i++) {
        triangles[i].a = take_vec3(&at);
        triangles[i].b = take_vec3(&at);
        triangles[i].c = take_vec3(&at);
        triangles[i].kind = (lockon_surface)take(&at, 1);
    }
    for (size_t i = 0; i < p->box_count; i++) {
        boxes[i].min = take_vec3(&at);
        boxes[i].max = take_vec3(&at);
        boxes[i].kind = (lockon_surface)take(&at, 1);
    }
    for (size_t i = 0; i < p->spawn_count; i++) {
        spawns[i].position = take_vec3(&at);
        spawns[i].yaw_deg = take_float(&at);
        spawns[i].team = (uint32_t)take(&at, 1);
    }
}

map *map_decode(const void *bytes, size_t size, lockon_error *error) {
    map_parts p = {0};
    if (!read_header(bytes, size, &p, error)) return NULL;
    map_triangle *triangles = malloc((p.triangle_count + 1) * sizeof *triangles);
    map_box *boxes = malloc((p.box_count + 1) * sizeof *boxes);
    map_spawn *spawns = malloc((p.spawn_count + 1) * sizeof *spawns);
    map *m = NULL;
    if (triangles && boxes && spawns) {
        read_arrays((const uint8_t *)bytes + HEADER_BYTES, &p, triangles, boxes, spawns);
        p.triangles = triangles, p.boxes = boxes, p.spawns = spawns;
        m = map_create(&p, error);
    } else {
        error_set(error, "out of memory for a map of %zu bytes", size);
    }
    free(triangles);
    free(boxes);
    free(spawns);
    return m;
}
