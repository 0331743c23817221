// The map, as meshes.
#ifndef PLAY_LEVEL_H
#define PLAY_LEVEL_H

#include "graphics/mesh.h"
#include "lockon/client.h"

// All zero is empty.
typedef struct level {
    mesh solid, creases, volumes; // for PAINT_LEVEL, PAINT_CREASE and PAINT_HAZE
    uint32_t map_serial;
} level;

// Rebuilds it if the client has another map.
void level_update(level *l, lockon_client *client);
void level_clear(level *l);
void level_free(level *l);

#endif
