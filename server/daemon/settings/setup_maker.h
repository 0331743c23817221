// Turns the settings into setups: an arena's keys, with a mode's and a map's laid over them. It
// uses the document, so it is for one thread at a time, which blocks on the disk.
#ifndef DAEMON_SETUP_MAKER_H
#define DAEMON_SETUP_MAKER_H

#include "arena/setup.h"
#include "content/server.h"
#include "settings/map_library.h"
#include "settings/navigation_library.h"
#include "settings/script_library.h"

// The caller fills the first five fields, and zeroes the rest.
typedef struct setup_maker {
    document *document;
    const server_settings *server;
    uint32_t tick_rate;
    // A class that players may choose and that has nowhere to stand is an error, if the settings
    // themselves name it. Otherwise it is withdrawn from that map, with a warning.
    bool strict;
    navigation_library navigation;
    const struct setup_maker *previous;
    map_library maps;
    script_library scripts;
    struct kept_setup *kept;
    size_t kept_count, kept_capacity;
} setup_maker;

typedef struct setup_request {
    const arena_entry *entry; // NULL for a plain arena
    uint32_t arena, seats;
    const char *mode_name, *map_name; // either may be ""
} setup_request;

// Until it is called with NULL, maps and kept setups that have not changed are taken over from
// `previous`, so that a reload neither builds them again nor disturbs the arenas that have them.
void setup_maker_inherit(setup_maker *m, const setup_maker *previous);

// A setup for the caller to release. Fails on anything that would keep a match from beginning.
setup *setup_maker_make(setup_maker *m, const setup_request *r, lockon_error *error);

// The same, for a rotation: arenas with the same keys get the same setup.
setup *setup_maker_share(setup_maker *m, const setup_request *r, lockon_error *error);

// Fails as setup_maker_make would, at a fraction of its cost.
bool setup_maker_check(setup_maker *m, const setup_request *r, lockon_error *error);

void setup_maker_free(setup_maker *m);

// NULL if `maps` or `modes` has no such entry.
const named_overlay *config_find_overlay(const named_overlay *all, uint32_t count,
                                         const char *name);

#endif
