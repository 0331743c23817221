// A map as it travels: its file, plain or compressed with zstd, in chunks that a client asks for.
#ifndef PROTO_MAP_PACKAGE_H
#define PROTO_MAP_PACKAGE_H

#include "wire/welcome.h"

// How many chunks a client may have asked for and not yet received.
enum { MAP_REQUEST_WINDOW = 4 };

typedef struct map_package {
    map_offer offer;
    uint8_t *bytes; // offer.package_bytes of them; NULL if compression gains nothing
    uint8_t *file;  // offer.file_bytes of them
} map_package;

// Takes a while on a large map, so make one for each map and share it.
bool map_package_create(map_package *out, const map *m, lockon_error *error);
void map_package_destroy(map_package *package);

// The offer to a client with these features, and the bytes that its chunks are cut from.
map_offer map_package_offer(const map_package *package, uint32_t features, const uint8_t **bytes);

uint32_t map_chunk_count(const map_offer *offer);

// Chunk n starts at n * MAP_CHUNK_BYTES. Its size is 0 past the last.
size_t map_chunk_size(const map_offer *offer, uint32_t index);

// The map in offer->package_bytes downloaded bytes, if its size and hash are as offered.
map *map_package_open(const map_offer *offer, const uint8_t *bytes, lockon_error *error);

#endif
