// Background threads.
#ifndef PROGRAM_THREAD_H
#define PROGRAM_THREAD_H

#include <pthread.h>
#include <stdbool.h>

// The thread takes no signals, which leaves them to the main one. `name` is what `top` shows.
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

// How many cores the calling thread may run on.
int thread_core_count(void);

#endif
