// Turns the settings into stages: an arena's keys, with a mode's and a map's laid over them. It
// uses the document, so it is for one thread at a time, which blocks on the disk.
#ifndef DAEMON_STAGE_MAKER_H
#define DAEMON_STAGE_MAKER_H

#include "arena/stage.h"
#include "content/server.h"
#include "settings/map_library.h"

// The caller fills the first three fields, and zeroes the rest.
typedef struct stage_maker {
    document *document;
    const server_settings *server;
    uint32_t tick_rate;
    const struct stage_maker *previous;
    map_library maps;
    struct kept_stage *kept;
    size_t kept_count;
} stage_maker;

typedef struct stage_request {
    const arena_entry *entry; // NULL for a plain arena
    uint32_t arena, seats;
    const char *mode_name, *map_name; // either may be ""
} stage_request;

// Until it is called with NULL, maps and kept stages that have not changed are taken over from
// `previous`, so that a reload neither builds them again nor disturbs the arenas that have them.
void stage_maker_inherit(stage_maker *m, const stage_maker *previous);

// A stage for the caller to release. Fails on anything that would keep a match from beginning.
stage *stage_maker_make(stage_maker *m, const stage_request *r, lockon_error *error);

// The same, for a rotation: arenas with the same keys get the same stage.
stage *stage_maker_share(stage_maker *m, const stage_request *r, lockon_error *error);

// Fails as stage_maker_make would, at a fraction of its cost.
bool stage_maker_check(stage_maker *m, const stage_request *r, lockon_error *error);

void stage_maker_free(stage_maker *m);

// NULL if `maps` or `modes` has no such entry.
const named_overlay *config_find_overlay(const named_overlay *all, uint32_t count,
                                         const char *name);

#endif
