// What a match is played with: settings and a map.
#ifndef ARENA_SETUP_H
#define ARENA_SETUP_H

#include "arena/served_map.h"
#include "navigation/navigation.h"
#include "script/program.h"
#include "sim/settings.h"

// Shared by counting references, and never changed once it is shared. Any thread may make one and
// then hand it to the host's.
typedef struct setup {
    atomic_uint references; // the recorder's thread releases some
    char mode_name[LOCKON_NAME_BYTES], map_name[LOCKON_NAME_BYTES]; // "" where none was chosen
    served_map *served;
    const map *map;             // that of `served`
    navigation *navigation;     // of that map under these settings; NULL if they need none
    char *settings_yaml;        // from malloc; only a host that records needs it
    script_program *script;     // retained, or NULL
    uint32_t withdrawn_classes; // a bit for each that was playable, but has no room on that map
    settings settings;
} setup;

// Copies the settings and retains the map and its navigation. The caller holds the one reference.
setup *setup_create_on(const settings *s, served_map *served, navigation *n, lockon_error *error);

// The same with a map of its own, which it takes even if it fails, and bakes.
setup *setup_create(const settings *s, map *m, lockon_error *error);

// Takes `fresh`, and returns it or, if that is just the same, `old`; so that equal setups can be
// told by their address. Either may be NULL.
setup *setup_keep_if_same(setup *old, setup *fresh);

setup *setup_retain(setup *s);
void setup_release(setup *s); // NULL is harmless

// The setups that an arena plays in turn.
typedef struct rotation {
    setup *setups[MAX_ROTATION];
    uint32_t count;
} rotation;

// Retains what `from` holds, and releases what `to` held.
void rotation_assign(rotation *to, const rotation *from);
void rotation_clear(rotation *r);

#endif
