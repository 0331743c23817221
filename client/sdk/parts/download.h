// Getting the arena's map: from memory, from the cache on disk, or from the server.
#ifndef SDK_DOWNLOAD_H
#define SDK_DOWNLOAD_H

#include "session.h"

typedef struct download {
    client_session *session;
    char *cache;           // a directory, or NULL
    uint32_t cached_bytes; // what this connection has been charged for adding to it

    uint8_t *bytes;               // NULL unless one is under way
    uint32_t requested, received; // chunks

    const map *map;  // held in the session's `shared`; NULL until it is whole
    uint32_t serial; // counts the maps so far
} download;

// False without memory. `cache` is copied, and may be NULL or empty.
bool download_init(download *d, client_session *session, const char *cache);
void download_free(download *d);

// Drops the map and gets the welcome's. With its first map, a player joins.
void download_start(download *d);
bool download_take_chunk(download *d, pack_reader *r); // false if it is malformed

#endif
