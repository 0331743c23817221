// Long work: independent jobs over several threads, and its progress.
#ifndef LAB_JOBS_H
#define LAB_JOBS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_THREADS = 256 };

// The processors that this process may use, at most MAX_THREADS.
size_t parallel_processors(void);

// Calls `job` once for each index below `count` and waits for all. `worker`, below `threads`, is
// never in two calls at once; worker 0 is the calling thread. If no thread can start, it does all.
void parallel_for(size_t count, size_t threads, void (*job)(void *, size_t index, size_t worker),
                  void *context);

// One line on standard error that is redrawn on a terminal, else a line now and then.
// Start with {.unit = "trials", .total = n}. Work that takes under half a second shows nothing.
typedef struct progress {
    const char *unit;
    uint64_t total;
    int64_t next_us;
    bool drawn;
} progress;

// Both do nothing with NULL.
void progress_show(progress *p, uint64_t done);
void progress_clear(progress *p); // before printing anything else

#endif
