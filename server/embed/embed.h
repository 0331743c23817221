// What stands behind the handles of lockon/sim.h.
#ifndef EMBED_H
#define EMBED_H

#include <string.h>

#include "base/error.h"
#include "lockon/sim.h"
#include "navigation/navigation.h"
#include "roster.h"
#include "sim/settings.h"
#include "sim/world.h"

// What a simulation shares with its clones.
typedef struct family {
    size_t member_count;
    map *map;
    navigation *navigation;
    settings first_settings; // a clone must be sized as the first was, whatever was retuned since
    char match_id[LOCKON_NAME_BYTES];
    world_plan plan;
} family;

struct lockon_sim {
    family *family;
    world *world;
    roster roster;
    command *commands; // the orders first
    size_t command_count, order_count;
    size_t command_capacity;        // beside MAX_ORDERS
    lockon_projectile *projectiles; // each is filled in when it is asked for
    candidate_report *reports;      // room for lockon_sim_inspect
    lockon_mark marks[MAX_MARKS];   // and for lockon_sim_mark
    lockon_id warned_id;            // whose warning `missiles` is, or 0
    lockon_missile *missiles;
    size_t missile_count;
};

// `out_map` may be NULL; otherwise the caller destroys it.
bool embed_read_settings(lockon_settings *from, settings *out, map **out_map, lockon_error *error);

// For what embed_read_settings gave. The caller releases it.
navigation *embed_bake(lockon_settings *from, const settings *s, const map *m, lockon_error *error);

// Reads a caller's struct, which may be NULL, or shorter or longer than this release knows. A
// field that a release adds must start past the old sizeof, since callers leave padding unset.
static inline void embed_read_struct(void *out, size_t out_size, const void *given, size_t size) {
    memset(out, 0, out_size);
    if (given) memcpy(out, given, size < out_size ? size : out_size);
}

#endif
