#include "wire/map_package.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/error.h"

// NULL if the result would be no smaller, or without memory: then the file travels as it is.
static uint8_t *compress(const uint8_t *file, uint32_t *size) {
    uint8_t *bytes = malloc(*size);
    if (!bytes) return NULL;
    size_t compressed = ZSTD_compress(bytes, *size - 1, file, *size, ZSTD_CLEVEL_DEFAULT);
    if (ZSTD_isError(compressed)) {
        free(bytes);
        return NULL;
    }
    *size = (uint32_t)compressed;
    uint8_t *trimmed = realloc(bytes, compressed);
    return trimmed ? trimmed : bytes;
}

bool map_package_create(map_package *out, const map *m, lockon_error *error) {
    size_t size = 0;
    *out = (map_package){.file = map_encode(m, &size)};
    if (!out->file) return error_fail(error, "no memory to pack the map");
    out->offer.file_bytes = out->offer.package_bytes = (uint32_t)size;
    crypto_hash_sha256(out->offer.hash, out->file, size);
    out->bytes = compress(out->file, &out->offer.package_bytes);
    return true;
}

void map_package_destroy(map_package *package) {
    free(package->bytes);
    free(package->file);
    *package = (map_package){0};
}

map_offer map_package_offer(const map_package *package, uint32_t features, const uint8_t **bytes) {
    map_offer offer = package->offer;
    bool compressed = package->bytes && features & FEATURE_ZSTD;
    if (!compressed) offer.package_bytes = offer.file_bytes;
    *bytes = compressed ? package->bytes : package->file;
    return offer;
}

uint32_t map_chunk_count(const map_offer *offer) {
    return (offer->package_bytes + MAP_CHUNK_BYTES - 1) / MAP_CHUNK_BYTES;
}

size_t map_chunk_size(const map_offer *offer, uint32_t index) {
    if (index >= map_chunk_count(offer)) return 0;
    size_t left = offer->package_bytes - (size_t)index * MAP_CHUNK_BYTES;
    return left < MAP_CHUNK_BYTES ? left : MAP_CHUNK_BYTES;
}

static map *open_file(const map_offer *offer, const uint8_t *file, size_t size,
                      lockon_error *error) {
    uint8_t hash[MAP_HASH_BYTES];
    crypto_hash_sha256(hash, file, size);
    if (memcmp(hash, offer->hash, sizeof hash) == 0) return map_decode(file, size, error);
    error_set(error, "the downloaded map is not the one that the server named");
    return NULL;
}

map *map_package_open(const map_offer *offer, const uint8_t *bytes, lockon_error *error) {
    if (offer->package_bytes == offer->file_bytes)
        return open_file(offer, bytes, offer->file_bytes, error);
    uint8_t *file = malloc(offer->file_bytes);
    if (!file) {
        error_set(error, "no memory for a map of %u bytes", offer->file_bytes);
        return NULL;
    }
    map *m = NULL;
    size_t size = ZSTD_decompress(file, offer->file_bytes, bytes, offer->package_bytes);
    if (ZSTD_isError(size))
        error_set(error, "the downloaded map is damaged: %s", ZSTD_getErrorName(size));
    else
        m = open_file(offer, file, size, error);
    free(file);
    return m;
}
