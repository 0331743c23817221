// The own actor's missile warning, as of the newest snapshot.
#ifndef SDK_WARNING_H
#define SDK_WARNING_H

#include "attacks/aliases.h"
#include "newest.h"

// All zero is empty. Only a client that looks pays for it.
typedef struct warning {
    const aliases *aliases; // an own shot may be sent back

    bool current;
    lockon_missile *located;
    size_t count, capacity;
} warning;

void warning_free(warning *w);

// Those that the client is sent from the soonest, and then those of which it has only the count.
// Bearings are from `aim`. NULL past the last.
const lockon_missile *warning_missile(warning *w, const newest *snapshot, vec3 aim, size_t index);

#endif
