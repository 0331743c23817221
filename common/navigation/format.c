// Navigation as bytes: a header, each mesh with its polygons and portals, and a checksum. Every
// struct is made of 32-bit fields, which are stored in their order, little-endian.
#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"
#include "math/hash.h"
#include "navigation/navigation.h"

enum {
    MAGIC = 0x56414e4c, // "LNAV"
    FORMAT = 1,
    MESH_BYTES = offsetof(nav_mesh, spawns) + MAX_NAV_SPAWNS * sizeof(nav_spawn),
    CHECKSUM_BYTES = 8,
};

typedef struct header {
    uint32_t magic, format, map_hash_low, map_hash_high, mesh_count;
} header;

_Static_assert(MESH_BYTES == 1120 && sizeof(nav_polygon) == 120 && sizeof(nav_portal) == 32,
               "another layout is another FORMAT");

static void put(uint8_t **at, const void *fields, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)fields + i, 4);
        for (int shift = 0; shift < 32; shift += 8) *(*at)++ = (uint8_t)(word >> shift);
    }
}

static void take(const uint8_t **at, void *fields, size_t size) {
    for (size_t i = 0; i < size; i += 4) {
        uint32_t word = 0;
        for (int shift = 0; shift < 32; shift += 8) word |= (uint32_t) * (*at)++ << shift;
        memcpy((uint8_t *)fields + i, &word, 4);
    }
}

static size_t array_bytes(const nav_mesh *m) {
    return m->polygon_count * sizeof(nav_polygon) + m->portal_count * sizeof(nav_portal);
}

size_t navigation_encoded_size(const navigation *n) {
    size_t size = sizeof(header) + CHECKSUM_BYTES;
    for (uint32_t i = 0; i < n->mesh_count; i++) size += MESH_BYTES + array_bytes(&n->meshes[i]);
    return size;
}

uint8_t *navigation_encode(const navigation *n, size_t *size) {
    *size = navigation_encoded_size(n);
    uint8_t *bytes = malloc(*size), *at = bytes;
    if (!bytes) return NULL;
    header h = {MAGIC, FORMAT, (uint32_t)n->map_hash, (uint32_t)(n->map_hash >> 32), n->mesh_count};
    put(&at, &h, sizeof h);
    for (const nav_mesh *m = n->meshes; m < n->meshes + n->mesh_count; m++) {
        put(&at, m, MESH_BYTES);
        put(&at, m->polygons, m->polygon_count * sizeof *m->polygons);
        put(&at, m->portals, m->portal_count * sizeof *m->portals);
    }
    uint64_t sum = hash_bytes(HASH_START, bytes, *size - CHECKSUM_BYTES);
    put(&at, (uint32_t[]){(uint32_t)sum, (uint32_t)(sum >> 32)}, CHECKSUM_BYTES);
    return bytes;
}

static bool take_mesh(const uint8_t **at, const uint8_t *end, nav_mesh *m, lockon_error *error) {
    if (end - *at < MESH_BYTES) return error_fail(error, "the navigation is cut short");
    take(at, m, MESH_BYTES);
    if (m->polygon_count > MAX_NAV_POLYGONS || m->portal_count > MAX_NAV_PORTALS ||
        array_bytes(m) > (size_t)(end - *at))
        return error_fail(error, "the navigation is cut short");
    m->polygons = malloc((m->polygon_count + 1) * sizeof *m->polygons);
    m->portals = malloc((m->portal_count + 1) * sizeof *m->portals);
    if (!m->polygons || !m->portals) return error_fail(error, "out of memory");
    take(at, m->polygons, m->polygon_count * sizeof *m->polygons);
    take(at, m->portals, m->portal_count * sizeof *m->portals);
    return true;
}

static bool take_meshes(const uint8_t *at, const uint8_t *end, navigation *n, lockon_error *error) {
    for (uint32_t i = 0; i < n->mesh_count; i++)
        if (!take_mesh(&at, end, &n->meshes[i], error)) return false;
    if (at != end) return error_fail(error, "the navigation has bytes left over");
    if (!navigation_validate(n, error)) return false;
    for (uint32_t i = 0; i < n->mesh_count; i++)
        if (!nav_mesh_index(&n->meshes[i])) return error_fail(error, "out of memory");
    return true;
}

static bool take_header(const uint8_t *bytes, size_t size, header *h, lockon_error *error) {
    if (size < sizeof *h + CHECKSUM_BYTES || size > MAX_NAVIGATION_BYTES)
        return error_fail(error, "navigation cannot have %zu bytes", size);
    const uint8_t *at = bytes, *tail = bytes + size - CHECKSUM_BYTES;
    uint32_t sum[2];
    take(&at, h, sizeof *h);
    take(&tail, sum, sizeof sum);
    if (h->magic != MAGIC || h->format != FORMAT)
        return error_fail(error, "the navigation is of an unknown format");
    if (((uint64_t)sum[1] << 32 | sum[0]) != hash_bytes(HASH_START, bytes, size - sizeof sum) ||
        h->mesh_count > MAX_NAV_MESHES)
        return error_fail(error, "the navigation is damaged");
    return true;
}

navigation *navigation_decode(const void *bytes, size_t size, lockon_error *error) {
    const uint8_t *start = bytes;
    header h;
    if (!take_header(start, size, &h, error)) return NULL;
    navigation *n =
        navigation_create((uint64_t)h.map_hash_high << 32 | h.map_hash_low, h.mesh_count);
    if (!n) error_set(error, "out of memory");
    if (n && take_meshes(start + sizeof h, start + size - CHECKSUM_BYTES, n, error)) return n;
    navigation_release(n);
    return NULL;
}
