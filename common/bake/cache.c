// Baked navigation on disk, a file for each map and list of walkers. The cache cannot fail: a file
// that is missing, damaged or not what was asked for is as good as none.
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bake/bake.h"
#include "math/hash.h"
#include "os/file.h"

#define SUFFIX ".navigation"

// Raise it when a change to the bake or to movement should replace what is stored. Each release
// bakes afresh in any case.
enum { BAKE_VERSION = 1 };

enum { MOST_FILES = 256, MOST_BYTES = 256 << 20, NAME_DIGITS = 33 };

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

// Returns whether there was too much, and a file has gone.
static bool delete_oldest(DIR *listing) {
    char oldest[NAME_MAX + 1] = "";
    time_t oldest_s = 0;
    int64_t files = 0, bytes = 0;
    rewinddir(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct stat status;
        if (strspn(entry->d_name, "0123456789abcdef-") != NAME_DIGITS ||
            strcmp(entry->d_name + NAME_DIGITS, SUFFIX) != 0 ||
            fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        bytes += status.st_size;
        if (files++ > 0 && status.st_mtime >= oldest_s) continue;
        oldest_s = status.st_mtime;
        snprintf(oldest, sizeof oldest, "%s", entry->d_name);
    }
    return (files >= MOST_FILES || bytes > MOST_BYTES - MAX_NAVIGATION_BYTES) &&
           unlinkat(dirfd(listing), oldest, 0) == 0;
}

// Makes room by deleting the files that have gone unused for longest.
static void cache_store(const char *directory, const navigation *n, const nav_walker *walkers) {
    DIR *listing = directory_create(directory, NULL) ? opendir(directory) : NULL;
    if (!listing) return;
    while (delete_oldest(listing)) continue;
    closedir(listing);
    char path[PATH_MAX];
    path_for(path, directory, n->map_hash, walkers, n->mesh_count);
    unlink(path); // whatever is there is of no use, and might be a pipe
    size_t size;
    uint8_t *bytes = navigation_encode(n, &size);
    if (bytes) file_replace(path, bytes, size, 0640, NULL);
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
