// Getting the arena's map: from memory, from the cache on disk, or from the server.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared.h"
#include "state.h"
#include "wire/map_package.h"

enum { PATH_BYTES = 4096 };

static bool cache_path(const lockon_client *c, char path[PATH_BYTES]) {
    if (!c->map_cache) return false;
    char hex[2 * MAP_HASH_BYTES + 1];
    for (size_t i = 0; i < MAP_HASH_BYTES; i++)
        snprintf(hex + 2 * i, 3, "%02x", c->welcome.map.hash[i]);
    return snprintf(path, PATH_BYTES, "%s/%s.map.zst", c->map_cache, hex) < PATH_BYTES;
}

// A file that is damaged, or that another client is still writing, fails the hash and is fetched
// again; so neither reading nor writing needs any care.
static map *read_cache(const lockon_client *c) {
    char path[PATH_BYTES];
    FILE *file = cache_path(c, path) ? fopen(path, "rb") : NULL;
    if (!file) return NULL;
    const map_offer *offer = &c->welcome.map;
    size_t size = fread(c->download.bytes, 1, offer->package_bytes, file);
    fclose(file);
    return size == offer->package_bytes ? map_package_open(offer, c->download.bytes, NULL) : NULL;
}

static void write_cache(const lockon_client *c) {
    char path[PATH_BYTES];
    FILE *file = cache_path(c, path) ? fopen(path, "wb") : NULL;
    if (!file) return;
    size_t size = fwrite(c->download.bytes, 1, c->welcome.map.package_bytes, file);
    if (fclose(file) != 0 || size != c->welcome.map.package_bytes) remove(path);
}

static void finish(lockon_client *c, const map *m) {
    free(c->download.bytes);
    c->download = (download){0};
    if (!m) {
        client_fail(c, CLOSE_UNKNOWN, "out of memory for the map");
        return;
    }
    c->map = m;
    c->map_serial++;
    c->status.map_progress = 1;
    if (!c->joined) handshake_send_join(c);
}

// Another client may have finished the same map.
static bool finish_from_memory(lockon_client *c) {
    const map *m = shared_find_map(c->plan.shared, c->welcome.map.hash);
    if (m) finish(c, m);
    return m != NULL;
}

static void request_more(lockon_client *c) {
    download *d = &c->download;
    uint32_t count = map_chunk_count(&c->welcome.map);
    c->status.map_progress = (float)d->received / (float)count;
    for (; d->requested < count && d->requested < d->received + MAP_REQUEST_WINDOW;
         d->requested++) {
        outgoing out;
        number_write(outgoing_begin(&out), MESSAGE_MAP_REQUEST, d->requested);
        outgoing_send(c, &out, CHANNEL_CONTROL);
    }
}

void download_start(lockon_client *c) {
    shared_release(c->plan.shared, c->map);
    c->map = NULL;
    if (finish_from_memory(c)) return;
    free(c->download.bytes);
    uint32_t size = c->welcome.map.package_bytes;
    c->download = (download){.bytes = size && size <= 2 * MAX_MAP_BYTES ? malloc(size) : NULL};
    if (!c->download.bytes) {
        client_fail(c, CLOSE_MALFORMED, "cannot hold a map of %lu bytes", (unsigned long)size);
        return;
    }
    map *cached = read_cache(c);
    if (cached) {
        finish(c, shared_add_map(c->plan.shared, c->welcome.map.hash, cached));
    } else {
        request_more(c);
    }
}

bool download_take_chunk(lockon_client *c, pack_reader *r) {
    download *d = &c->download;
    const map_offer *offer = &c->welcome.map;
    map_chunk_message chunk;
    if (!map_chunk_read(r, &chunk)) return false;
    // Answers to the requests for an earlier map may still be on their way.
    if (!d->bytes || memcmp(chunk.hash, offer->hash, MAP_HASH_BYTES) != 0 ||
        chunk.index != d->received || finish_from_memory(c))
        return true;
    if (chunk.bytes.size != map_chunk_size(offer, chunk.index)) return false;
    memcpy(d->bytes + (size_t)chunk.index * MAP_CHUNK_BYTES, chunk.bytes.bytes, chunk.bytes.size);
    if (++d->received < map_chunk_count(offer)) {
        request_more(c);
        return true;
    }
    lockon_error error;
    map *m = map_package_open(offer, d->bytes, &error);
    if (m) {
        write_cache(c);
        finish(c, shared_add_map(c->plan.shared, offer->hash, m));
    } else {
        client_fail(c, CLOSE_MALFORMED, "the server's map is unusable: %s", error.message);
    }
    return true;
}
