// The navigation of one reading of the settings: one bake for each map and set of bodies, however
// many arenas, modes and bookings have them. For one thread at a time, which it keeps for seconds.
#ifndef DAEMON_NAVIGATION_LIBRARY_H
#define DAEMON_NAVIGATION_LIBRARY_H

#include "bake/bake.h"
#include "sim/settings.h"

// What a map comes to under some settings.
typedef struct survey {
    uint64_t map_hash, walkers_hash;
    navigation *navigation; // the library's; NULL if none is needed
    uint32_t classes_without_room;
} survey;

// The caller sets `options`, and zeroes the rest.
typedef struct navigation_library {
    bake_options options;
    // Of the settings before a reload, or NULL. What has not changed is taken over from it.
    const struct navigation_library *previous;
    survey *surveys;
    size_t count, capacity;
} navigation_library;

// False if that takes the map itself, and so navigation_library_survey.
bool navigation_library_recall(navigation_library *l, uint64_t map_hash, const settings *s,
                               survey *out);

bool navigation_library_survey(navigation_library *l, const map *m, const settings *s, survey *out,
                               lockon_error *error);

void navigation_library_free(navigation_library *l);

#endif
