// What a match is played with: settings and a map, in every form that the server needs of them.
#ifndef ARENA_STAGE_H
#define ARENA_STAGE_H

#include <stdatomic.h>

#include "feed/sketch.h"
#include "proto/map_package.h"
#include "sim/settings.h"

// Shared by counting references, and never changed once it is shared. Any thread may make one and
// then hand it to the host's.
typedef struct stage {
    atomic_uint references; // the recorder's thread releases some
    char mode_name[LOCKON_NAME_BYTES], map_name[LOCKON_NAME_BYTES]; // "" where none was chosen
    map *map;
    map_package package;
    stream_map sketch;
    char *settings_yaml; // from malloc; only a host that records needs it
    settings settings;
} stage;

// Copies the settings. Takes the map, even if it fails. The caller holds the one reference.
stage *stage_create(const settings *s, map *m, lockon_error *error);

stage *stage_retain(stage *s);
void stage_release(stage *s); // NULL is harmless

// The stages that an arena plays in turn.
typedef struct rotation {
    stage *stages[MAX_ROTATION];
    uint32_t count;
} rotation;

// Retains what `from` holds, and releases what `to` held.
void rotation_assign(rotation *to, const rotation *from);
void rotation_clear(rotation *r);

#endif
