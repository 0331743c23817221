// Baked navigation on disk, a file for each map and list of walkers. Nothing here can fail: a file
// that is missing, damaged or not what was asked for is as good as none.
#ifndef BAKE_CACHE_H
#define BAKE_CACHE_H

#include "navigation/navigation.h"

navigation *cache_load(const char *directory, uint64_t map_hash, const nav_walker *walkers,
                       uint32_t count);

// Makes room by deleting the files that have gone unused for longest.
void cache_store(const char *directory, const navigation *n, const nav_walker *walkers);

#endif
