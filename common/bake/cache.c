// Baked navigation on disk, a file for each map and list of walkers. The cache cannot fail: a file
// that is missing, damaged or not what was asked for is as good as none.
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bake/bake.h"
#include "base/cache.h"
#include "math/hash.h"
#include "os/file.h"

#define SUFFIX ".navigation"

// Raise it when a change to the bake or to movement should replace what is stored. Each release
// bakes afresh in any case.
enum { BAKE_VERSION = 1 };

static const cache_rules rules = {
    .name_digits = 33, .suffix = SUFFIX, .most_files = 256, .most_bytes = 256 << 20};

static void path_for(char path[PATH_MAX], const char *directory, uint64_t map_hash,
                     const nav_walker *walkers, uint32_t count) {
    uint64_t recipe = hash_text(hash_u64(HASH_START, BAKE_VERSION), LOCKON_VERSION);
    recipe = hash_bytes(recipe, walkers, count * sizeof *walkers);
    snprintf(path, PATH_MAX, "%s/%016" PRIx64 "-%016" PRIx64 SUFFIX, directory, map_hash, recipe);
}

static navigation *cache_load(const char *directory, uint64_t map_hash, const nav_walker *walkers,
                              uint32_t count) {
    char path[PATH_MAX];
    path_for(path, directory, map_hash, walkers, count);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return NULL;
    size_t size;
    char *bytes = file_read(path, MAX_NAVIGATION_BYTES, &size, NULL);
    navigation *n = bytes ? navigation_decode(bytes, size, NULL) : NULL;
    free(bytes);
    if (n && navigation_is_for(n, map_hash, walkers, count)) {
        utimensat(AT_FDCWD, path, NULL, 0);
        return n;
    }
    navigation_release(n);
    return NULL;
}

// Loading a file marks it as changed, so those that have gone unused for longest make room.
static void cache_store(const char *directory, const navigation *n, const nav_walker *walkers) {
    if (!directory_create(directory, NULL)) return;
    char path[PATH_MAX];
    path_for(path, directory, n->map_hash, walkers, n->mesh_count);
    unlink(path); // whatever is there is of no use, and might be a pipe
    size_t size;
    uint8_t *bytes = navigation_encode(n, &size);
    if (!bytes) return;
    cache_make_room(directory, &rules, size);
    file_replace(path, bytes, size, 0640, NULL);
    free(bytes);
}

navigation *bake_navigation(const map *m, const nav_walker *walkers, uint32_t count,
                            const bake_options *options, lockon_error *error) {
    const char *directory = count && options ? options->cache_directory : NULL;
    navigation *n = directory ? cache_load(directory, map_hash(m), walkers, count) : NULL;
    if (n) return n;
    n = bake_afresh(m, walkers, count, options, error);
    if (n && directory) cache_store(directory, n, walkers);
    return n;
}
