// All the arenas of a process, and who may enter them. It knows no socket and no clock: bytes and
// the time come in as arguments, and bytes go out through callbacks. One thread only.
#ifndef ARENA_HOST_H
#define ARENA_HOST_H

#include "lockon/types.h"

typedef struct host host;
struct settings;
struct map;
struct secrets;

// The callbacks must not call back into the host.
typedef struct host_network {
    void *context;
    void (*send)(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                 size_t size);
    // Ends a connection once what was sent has gone out. No host_disconnected follows.
    void (*close)(void *context, uint32_t connection);
} host_network;

typedef struct host_plan {
    host_network network;
    uint32_t connection_capacity; // connections are numbered below this
    uint32_t arena_count, arena_size;
    const struct settings *settings;
    const struct map *map;
    const struct secrets *secrets; // NULL admits without tickets
    uint64_t seed;
} host_plan;

host *host_create(const host_plan *plan, lockon_error *error);
void host_destroy(host *h);

void host_connected(host *h, uint32_t connection, uint32_t packet_limit_bytes, int64_t now_us);
void host_received(host *h, uint32_t connection, uint8_t channel, const uint8_t *bytes, size_t size,
                   int64_t now_us);
void host_disconnected(host *h, uint32_t connection);

// Runs one tick of every arena and sends what it gave. The wall time serves ticket and ban expiry.
void host_tick(host *h, int64_t now_us, int64_t wall_us);

#endif
