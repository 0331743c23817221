// One arena's tick: commands in, the world stepped, and its events out to all who want them.
#ifndef ARENA_TICK_H
#define ARENA_TICK_H

#include "arena.h"

// The most that one of its ticks can give the world.
size_t arena_command_capacity(const arena *a);

// `commands` is room to work in, for that many.
void arena_tick(arena *a, command *commands, int64_t now_us);

#endif
