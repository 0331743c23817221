// Work that would block a tick, done on another thread, one piece at a time and in order.
// Each queue needs a thread in libuv's pool, or it waits for the others.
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
    bool continues;
} chore_queue;

void chores_add(chore_queue *q, chore *c);

// From a chore's `finish`: it goes on with these steps, ahead of all that wait, after the loop has
// had a turn. `work` may be NULL.
void chores_continue(chore_queue *q, void (*work)(chore *), void (*finish)(chore *));

#endif
