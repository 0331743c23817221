#include "shared.h"

#include <stdlib.h>
#include <string.h>

// Either a map or a summary.
typedef struct entry {
    struct entry *next;
    size_t users;
    uint8_t hash[MAP_HASH_BYTES];
    map *map;
    arena_summary *summary;
} entry;

struct client_shared {
    unpacker *unpacker;
    uint8_t *scratch;
    size_t scratch_size;
    entry *entries;
};

client_shared *client_shared_create(void) {
    client_shared *shared = calloc(1, sizeof *shared);
    if (shared) shared->unpacker = unpacker_create();
    if (shared && shared->unpacker) return shared;
    free(shared);
    return NULL;
}

void client_shared_destroy(client_shared *shared) {
    if (!shared) return;
    unpacker_destroy(shared->unpacker);
    free(shared->scratch);
    free(shared);
}

unpacker *shared_unpacker(client_shared *shared) {
    return shared->unpacker;
}

uint8_t *shared_scratch(client_shared *shared, size_t size) {
    if (size >= shared->scratch_size) {
        free(shared->scratch);
        shared->scratch = malloc(size + MAX_CLIENT_MESSAGE_BYTES);
        shared->scratch_size = shared->scratch ? size + MAX_CLIENT_MESSAGE_BYTES : 0;
    }
    return shared->scratch;
}

static void free_contents(const entry *e) {
    if (e->map) map_destroy(e->map);
    free(e->summary);
}

static bool add(client_shared *shared, entry contents) {
    entry *e = malloc(sizeof *e);
    if (!e) {
        free_contents(&contents);
        return false;
    }
    *e = contents;
    e->users = 1;
    e->next = shared->entries;
    shared->entries = e;
    return true;
}

const map *shared_find_map(client_shared *shared, const uint8_t hash[MAP_HASH_BYTES]) {
    for (entry *e = shared->entries; e; e = e->next) {
        if (!e->map || memcmp(e->hash, hash, MAP_HASH_BYTES) != 0) continue;
        e->users++;
        return e->map;
    }
    return NULL;
}

const map *shared_add_map(client_shared *shared, const uint8_t hash[MAP_HASH_BYTES], map *m) {
    entry contents = {.map = m};
    memcpy(contents.hash, hash, MAP_HASH_BYTES);
    return add(shared, contents) ? m : NULL;
}

const arena_summary *shared_add_summary(client_shared *shared, arena_summary *summary) {
    for (entry *e = shared->entries; e; e = e->next) {
        // Equal summaries that differ in their padding merely go unshared.
        if (!e->summary || memcmp((void *)e->summary, (void *)summary, sizeof *summary) != 0)
            continue;
        free(summary);
        e->users++;
        return e->summary;
    }
    return add(shared, (entry){.summary = summary}) ? summary : NULL;
}

void shared_release(client_shared *shared, const void *item) {
    if (!item) return;
    entry **link = &shared->entries;
    while ((*link)->map != item && (*link)->summary != item) link = &(*link)->next;
    entry *e = *link;
    if (--e->users > 0) return;
    *link = e->next;
    free_contents(e);
    free(e);
}
