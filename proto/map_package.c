#include "proto/map_package.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "common/error.h"

bool map_package_create(map_package *out, const map *m, lockon_error *error) {
    size_t file_size = 0;
    uint8_t *file = map_encode(m, &file_size);
    size_t capacity = ZSTD_compressBound(file_size), size = 0;
    uint8_t *bytes = file ? malloc(capacity) : NULL;
    if (bytes) size = ZSTD_compress(bytes, capacity, file, file_size, ZSTD_CLEVEL_DEFAULT);
    if (!bytes || ZSTD_isError(size)) {
        free(bytes);
        free(file);
        return error_fail(error, "no memory to compress the map");
    }
    uint8_t *trimmed = realloc(bytes, size);
    *out = (map_package){
        .offer = {.file_bytes = (uint32_t)file_size, .package_bytes = (uint32_t)size},
        .bytes = trimmed ? trimmed : bytes,
    };
    crypto_hash_sha256(out->offer.hash, file, file_size);
    free(file);
    return true;
}

void map_package_destroy(map_package *package) {
    free(package->bytes);
    *package = (map_package){0};
}

uint32_t map_chunk_count(const map_offer *offer) {
    return (offer->package_bytes + MAP_CHUNK_BYTES - 1) / MAP_CHUNK_BYTES;
}

size_t map_chunk_size(const map_offer *offer, uint32_t index) {
    if (index >= map_chunk_count(offer)) return 0;
    size_t left = offer->package_bytes - (size_t)index * MAP_CHUNK_BYTES;
    return left < MAP_CHUNK_BYTES ? left : MAP_CHUNK_BYTES;
}

static bool is_offered_file(const map_offer *offer, const uint8_t *file, size_t size) {
    uint8_t hash[MAP_HASH_BYTES];
    if (size != offer->file_bytes) return false;
    crypto_hash_sha256(hash, file, size);
    return memcmp(hash, offer->hash, sizeof hash) == 0;
}

map *map_package_open(const map_offer *offer, const uint8_t *bytes, lockon_error *error) {
    uint8_t *file = malloc((size_t)offer->file_bytes + 1);
    if (!file) {
        error_set(error, "no memory for a map of %u bytes", offer->file_bytes);
        return NULL;
    }
    map *m = NULL;
    size_t size = ZSTD_decompress(file, offer->file_bytes, bytes, offer->package_bytes);
    if (ZSTD_isError(size))
        error_set(error, "the downloaded map is damaged: %s", ZSTD_getErrorName(size));
    else if (!is_offered_file(offer, file, size))
        error_set(error, "the downloaded map is not the one that the server named");
    else
        m = map_decode(file, size, error);
    free(file);
    return m;
}
