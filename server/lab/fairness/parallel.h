// Independent jobs over several threads.
#ifndef LAB_PARALLEL_H
#define LAB_PARALLEL_H

#include <stddef.h>

enum { MAX_THREADS = 256 };

// The processors that this process may use, at most MAX_THREADS.
size_t parallel_processors(void);

// Calls `job` once for each index below `count` and waits for all. `worker`, below `threads`, is
// never in two calls at once; worker 0 is the calling thread. If no thread can start, it does all.
void parallel_for(size_t count, size_t threads, void (*job)(void *, size_t index, size_t worker),
                  void *context);

#endif
