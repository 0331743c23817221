// A background thread that can be woken and told to stop.
#ifndef DAEMON_WORKER_H
#define DAEMON_WORKER_H

#include <pthread.h>

#include "lockon/types.h"

enum { WORKER_FOREVER = -1 };

// Runs the statements with the `mutex` of that struct held.
#define LOCKED(owner, statements) \
    do { \
        pthread_mutex_lock(&(owner)->mutex); \
        statements; \
        pthread_mutex_unlock(&(owner)->mutex); \
    } while (0)

typedef struct worker {
    pthread_t thread;
    bool running;
    int wake_descriptor;
    int stop_descriptor; // readable from worker_stop on, for a thread that polls others too
    void (*run)(void *context);
    void *context;
} worker;

// As thread_start.
bool worker_start(worker *w, const char *name, void (*run)(void *context), void *context,
                  lockon_error *error);

// Waits for the thread to return, or abandons it after `patience_ms` and returns false. Does
// nothing to a zeroed worker.
bool worker_stop(worker *w, int patience_ms);

// Ends the current or the next sleep. Never blocks.
void worker_wake(worker *w);

// For the thread itself. Returns false once it should stop.
bool worker_sleep(worker *w, int timeout_ms);

#endif
