// The scripts of one reading of the settings. Each is read from the disk once, so a booking plays
// the script that was checked, whatever has been saved over it since.
#ifndef DAEMON_SCRIPT_LIBRARY_H
#define DAEMON_SCRIPT_LIBRARY_H

#include "script/program.h"

// Starts zeroed.
typedef struct script_library {
    struct kept_script *kept;
    size_t count, capacity;
} script_library;

// Lends the script that the document names, or NULL if it names none. Fails unless its top level
// runs under these settings.
bool script_library_get(script_library *l, document *d, const struct settings *rules,
                        script_program **out, lockon_error *error);

void script_library_free(script_library *l);

#endif
