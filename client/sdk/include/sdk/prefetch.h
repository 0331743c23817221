// For a program with so many clients that each has left the cache by its next turn.
#ifndef SDK_PREFETCH_H
#define SDK_PREFETCH_H

#include "lockon/client.h"

// Asks for the memory that one snapshot and one input will use: at depth 0 what `c` itself holds,
// and a while later, at depth 1 and then 2, what that leads to. It has no effect but on speed.
void client_prefetch(const lockon_client *c, int depth);

#endif
