// Everything that the daemon reads at start and again on a reload. Reading blocks on the disk.
#ifndef DAEMON_CONFIG_H
#define DAEMON_CONFIG_H

#include <jansson.h>

#include "arena/host.h"
#include "content/content.h"
#include "content/server.h"
#include "os/flags.h"
#include "settings/setup_maker.h"
#include "transport/transport.h"

// A key that the command line sets over the file.
typedef struct config_override {
    const char *origin, *key, *value;
    bool is_text; // rather than written as in a file
} config_override;

typedef struct config_source {
    const char *path; // NULL for the built-in arena alone
    config_override overrides[2 * FLAG_LIST_MAX];
    size_t override_count;
    bool checking; // for --check, which is stricter and writes nothing
} config_source;

typedef struct config {
    document *document;
    server_settings server;

    // What follows from it.
    uint32_t tick_rate; // that runs, even if a reload asked for another
    transport_address game_address;
    transport_limits limits;
    bool local;     // every listener is on loopback
    double delay_s; // of spectators
    secrets ticket_secrets, result_secrets;
    char state_directory[SERVER_PATH_BYTES + 8];  // "" if nothing is kept
    char ban_path[SERVER_PATH_BYTES + 24];        // likewise
    char cache_directory[SERVER_PATH_BYTES + 24]; // likewise, for navigation
    bool state_follows_control, checking;
    json_t *restart_values; // by their names in `needsRestart`; only ever compared
    uint32_t arena_count;   // as stated; `arenas` may hold more
    uint32_t planned_count;
    arena_plan *arenas;
    struct arena_origin {
        char name[LOCKON_NAME_BYTES];
        const arena_entry *entry; // NULL for a plain arena
        uint64_t keys;            // the hash of the entry's overlay
        uint32_t seats;           // as stated or, if that is more, as running
    } * origins;
    setup_maker setups;
} config;

// What a running daemon cannot change, and a reload must therefore plan for.
typedef struct config_constraints {
    uint32_t tick_rate, arena_count;
    uint32_t sizes[MAX_ARENAS];
    const config *in_force; // lends the maps and setups that have not changed
} config_constraints;

// `running` is NULL at start.
config *config_load(const config_source *source, const config_constraints *running,
                    lockon_error *error);
void config_destroy(config *c);

// Whether something other than a plain file is there. A pipe has been emptied by the first reading,
// and opening a named one could block every chore, and the stop, for good.
bool config_is_stream(const char *path);

// The setup of that arena with a mode and a map laid over it, either of which may be "". It uses
// the document, so only one thread at a time may call it.
setup *config_make_setup(config *c, uint32_t arena_number, const char *mode_name,
                         const char *map_name, lockon_error *error);

#endif
