// The machine's clocks, for programs. Libraries take the time as an argument instead.
#ifndef PROGRAM_CLOCK_H
#define PROGRAM_CLOCK_H

#include <stdint.h>

// Never jumps; starts anywhere.
int64_t clock_monotonic_us(void);

// Since 1970. It can jump, so it serves only dates and ticket expiry.
int64_t clock_wall_us(void);

// Processor time of the calling thread, which other load on the machine does not count towards.
int64_t clock_thread_cpu_us(void);

// Returns early if a signal arrives.
void clock_sleep_until(int64_t monotonic_us);

#endif
