// Following a ticket holder to a new address; connection/roaming.h says on what proof.
#ifndef ARENA_STRAYS_H
#define ARENA_STRAYS_H

#include "arena/host.h"
#include "connection/roaming.h"

// What the network can do about the address that the stray came from. None may call the host.
typedef struct stray_handler {
    void *context;
    void (*probe)(void *context, uint64_t token);
    // Sends the connection's traffic there, until its own address is heard from again. False if
    // that address may have no more connections.
    bool (*divert)(void *context);
    void (*settle)(void *context); // makes that its own address
} stray_handler;

// Safe on any bytes, from anyone.
void host_take_stray(host *h, uint32_t connection, const stray *s, const stray_handler *network,
                     int64_t now_us);

#endif
