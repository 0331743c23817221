// A host's arenas and guests. Only the calls of host.h and admin.h see them all; an arena knows
// nothing of the others.
#ifndef ARENA_DIRECTORY_H
#define ARENA_DIRECTORY_H

#include "arena.h"
#include "guest.h"

// These belong to host.c. The other files read them.
typedef struct guest_table {
    guest *all;   // by connection
    guest **live; // those in use
    uint64_t last_serial;
    uint32_t capacity, count;
} guest_table;

struct host {
    host_context context;
    arena *arenas;
    uint32_t arena_count;
    guest_table guests;
    uint32_t spectator_capacity;

    // Only host.c uses the rest.
    host_network network;
    int64_t last_tick_us;
    uint32_t next_arena;  // 0 between ticks
    uint64_t closes_seen; // how many sessions had closed, when the guests were last searched
    lockon_tick backlog_until_tick; // packets read before this may have waited out a stall
    command *commands;              // of the arena that is being stepped
};

#endif
