// Finds where bodies can walk on a map. It takes up to seconds, so keep it off the tick's thread.
#ifndef BAKE_BAKE_H
#define BAKE_BAKE_H

#include "navigation/navigation.h"

typedef struct bake_options {
    // Where results are kept between runs, or NULL. One that cannot be read or written, or is
    // damaged, only costs a bake.
    const char *cache_directory;
    // Called about once a second from the first second on, with the share that is done. May be
    // NULL.
    void (*progress)(void *context, float share);
    void *context;
} bake_options;

// A mesh for each walker, in their order. The first chooses the floor on which the match is played,
// unless the map's spawn points do. `options` may be NULL. The caller holds the one reference.
//
// The work is bounded: a map that is too large for it is baked more coarsely.
navigation *bake_navigation(const map *m, const nav_walker *walkers, uint32_t count,
                            const bake_options *options, lockon_error *error);

// The same, but it never uses the cache, and so needs no file system.
navigation *bake_afresh(const map *m, const nav_walker *walkers, uint32_t count,
                        const bake_options *options, lockon_error *error);

// A `progress` for commands: a line on standard error, after the program's name in `context`.
void bake_print_progress(void *context, float share);

#endif
