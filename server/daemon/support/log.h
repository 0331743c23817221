// The daemon's log. Any thread may write to it, and none ever waits for the reader: a thread of its
// own does the output, and lines that do not fit its queue are counted and dropped.
#ifndef DAEMON_LOG_H
#define DAEMON_LOG_H

#include "base/error.h"
#include "content/server.h"

// Lines written before this wait in the queue.
bool log_start(int descriptor, lockon_error *error);

// Writes what is left, but gives up on a reader that has stopped: after a second, or after ten if
// results wait.
void log_stop(void);

void log_configure(log_level least, log_format format);

// `event` is a string constant that names the kind of line. Each kind may write a few lines every
// ten seconds, after which one line gives the count of the rest. The text is made safe to print.
void log_write(log_level level, const char *event, const char *format, ...) PRINTF_LIKE(3, 4);

// An info line that is written whatever the level is set to.
void log_announce(const char *event, const char *format, ...) PRINTF_LIKE(2, 3);

// A line that ends with a whole match result, whatever the level and the allowance. `json` is the
// result's text. Such lines have a queue of their own, of 64 MiB.
void log_result(log_level level, const char *event, const char *json, const char *format, ...)
    PRINTF_LIKE(4, 5);

typedef struct log_counters {
    uint64_t suppressed, dropped;
} log_counters;

log_counters log_count(void);

#endif
