#include "download.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/cache.h"
#include "base/path.h"
#include "shared.h"
#include "wire/map_package.h"

static const cache_rules cache_limits = {.name_digits = 2 * MAP_HASH_BYTES,
                                         .suffix = ".map.zst",
                                         .most_files = 256,
                                         .most_bytes = 512 << 20};

// What one connection may add to the cache, or a server could push out every other map by changing
// its own. The least charge limits the number of files too.
enum { CACHE_ALLOWANCE_BYTES = 64 << 20, LEAST_CHARGE_BYTES = CACHE_ALLOWANCE_BYTES / 16 };

bool download_init(download *d, client_session *session, const char *cache) {
    *d = (download){.session = session};
    if (!cache || !cache[0]) return true;
    d->cache = malloc(strlen(cache) + 1);
    if (d->cache) memcpy(d->cache, cache, strlen(cache) + 1);
    return d->cache != NULL;
}

void download_free(download *d) {
    if (d->map) shared_release(d->session->shared, d->map);
    free(d->bytes);
    free(d->cache);
}

static bool cache_path(const download *d, char path[PATH_BYTES]) {
    if (!d->cache) return false;
    char hex[2 * MAP_HASH_BYTES + 1];
    for (size_t i = 0; i < MAP_HASH_BYTES; i++)
        snprintf(hex + 2 * i, 3, "%02x", d->session->welcome.map.hash[i]);
    return snprintf(path, PATH_BYTES, "%s/%s%s", d->cache, hex, cache_limits.suffix) < PATH_BYTES;
}

// A file that is damaged, or that another client is still writing, fails the hash and is fetched
// again; so neither reading nor writing needs any care.
static map *read_cache(const download *d) {
    char path[PATH_BYTES];
    FILE *file = cache_path(d, path) ? path_open(path, "rb") : NULL;
    if (!file) return NULL;
    const map_offer *offer = &d->session->welcome.map;
    size_t size = fread(d->bytes, 1, offer->package_bytes, file);
    fclose(file);
    return size == offer->package_bytes ? map_package_open(offer, d->bytes, NULL) : NULL;
}

static void write_cache(download *d) {
    const uint32_t size = d->session->welcome.map.package_bytes;
    const uint32_t charge = size > LEAST_CHARGE_BYTES ? size : LEAST_CHARGE_BYTES;
    if (charge > CACHE_ALLOWANCE_BYTES - d->cached_bytes) return;
    char path[PATH_BYTES];
    if (!cache_path(d, path)) return;
    cache_make_room(d->cache, &cache_limits, size);
    FILE *file = path_open(path, "wb");
    if (!file) return;
    d->cached_bytes += charge;
    const size_t written = fwrite(d->bytes, 1, size, file);
    if (fclose(file) != 0 || written != size) path_remove(path);
}

static void finish(download *d, const map *m) {
    free(d->bytes);
    d->bytes = NULL;
    if (!m) {
        session_fail(d->session, CLOSE_UNKNOWN, "out of memory for the map");
        return;
    }
    d->map = m;
    d->serial++;
    d->session->status.map_progress = 1;
    if (!d->session->joined) session_send_join(d->session);
}

// Another client may have finished the same map.
static bool finish_from_memory(download *d) {
    const map *m = shared_find_map(d->session->shared, d->session->welcome.map.hash);
    if (m) finish(d, m);
    return m != NULL;
}

static void request_more(download *d) {
    uint32_t count = map_chunk_count(&d->session->welcome.map);
    d->session->status.map_progress = (float)d->received / (float)count;
    for (; d->requested < count && d->requested < d->received + MAP_REQUEST_WINDOW;
         d->requested++) {
        outgoing out;
        number_write(outgoing_begin(&out), MESSAGE_MAP_REQUEST, d->requested);
        outgoing_send(d->session, &out, CHANNEL_CONTROL);
    }
}

void download_start(download *d) {
    shared_release(d->session->shared, d->map);
    d->map = NULL;
    if (finish_from_memory(d)) return;
    free(d->bytes);
    uint32_t size = d->session->welcome.map.package_bytes;
    d->bytes = size && size <= 2 * MAX_MAP_BYTES ? malloc(size) : NULL;
    d->requested = d->received = 0;
    if (!d->bytes) {
        session_fail(d->session, CLOSE_MALFORMED, "cannot hold a map of %lu bytes",
                     (unsigned long)size);
        return;
    }
    map *cached = read_cache(d);
    if (cached) {
        finish(d, shared_add_map(d->session->shared, d->session->welcome.map.hash, cached));
    } else {
        request_more(d);
    }
}

bool download_take_chunk(download *d, pack_reader *r) {
    const map_offer *offer = &d->session->welcome.map;
    map_chunk_message chunk;
    if (!map_chunk_read(r, &chunk)) return false;
    // Answers to the requests for an earlier map may still be on their way.
    if (!d->bytes || memcmp(chunk.hash, offer->hash, MAP_HASH_BYTES) != 0 ||
        chunk.index != d->received || finish_from_memory(d))
        return true;
    if (chunk.bytes.size != map_chunk_size(offer, chunk.index)) return false;
    assert((size_t)chunk.index * MAP_CHUNK_BYTES + chunk.bytes.size <= offer->package_bytes);
    memcpy(d->bytes + (size_t)chunk.index * MAP_CHUNK_BYTES, chunk.bytes.bytes, chunk.bytes.size);
    if (++d->received < map_chunk_count(offer)) {
        request_more(d);
        return true;
    }
    lockon_error error;
    map *m = map_package_open(offer, d->bytes, &error);
    if (m) {
        write_cache(d);
        finish(d, shared_add_map(d->session->shared, offer->hash, m));
    } else {
        session_fail(d->session, CLOSE_MALFORMED, "the server's map is unusable: %s",
                     error.message);
    }
    return true;
}
