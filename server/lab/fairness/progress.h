// Progress on standard error: one line that is redrawn on a terminal, else a line now and then.
#ifndef LAB_PROGRESS_H
#define LAB_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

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
