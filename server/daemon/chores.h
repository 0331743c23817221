// Work that would block a tick, done on another thread, one piece at a time and in order.
#ifndef DAEMON_CHORES_H
#define DAEMON_CHORES_H

#include <stdbool.h>
#include <uv.h>

// The first member of the caller's own struct.
typedef struct chore {
    // On the loop's thread, once all earlier chores have finished. False skips `work`.
    bool (*prepare)(struct chore *);
    void (*work)(struct chore *);   // on the other thread
    void (*finish)(struct chore *); // on the loop's thread; may free the chore, or add it again
    struct chore *next;
} chore;

// Starts zeroed, but for the loop.
typedef struct chore_queue {
    uv_loop_t *loop;
    uv_work_t request;
    chore *current, *waiting;
} chore_queue;

void chores_add(chore_queue *q, chore *c);

#endif
