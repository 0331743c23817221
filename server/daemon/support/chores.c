#include "support/chores.h"

#include <assert.h>
#include <signal.h>

static void start_next(chore_queue *q);
static void on_done(uv_work_t *request, int status);

static void on_work(uv_work_t *request) {
    // libuv's thread would take a signal that the main one holds back while it stops.
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    chore *c = ((chore_queue *)request->data)->current;
    if (c->work) c->work(c);
}

// While `current` is set, a chore that `finish` adds only joins the line.
static void finish_current(chore_queue *q) {
    q->current->finish(q->current);
    if (q->continues) {
        q->continues = false;
        uv_queue_work(q->loop, &q->request, on_work, on_done);
    } else {
        q->current = NULL;
    }
}

static void on_done(uv_work_t *request, int status) {
    (void)status;
    finish_current(request->data);
    start_next(request->data);
}

static void start_next(chore_queue *q) {
    while (!q->current && q->waiting) {
        q->current = q->waiting;
        q->waiting = q->current->next;
        q->request.data = q;
        if (q->current->prepare(q->current)) {
            uv_queue_work(q->loop, &q->request, on_work, on_done);
        } else {
            finish_current(q);
        }
    }
}

void chores_continue(chore_queue *q, void (*work)(chore *), void (*finish)(chore *)) {
    assert(q->current && !q->continues);
    q->current->work = work;
    q->current->finish = finish;
    q->continues = true;
}

void chores_add(chore_queue *q, chore *c) {
    chore **last = &q->waiting;
    for (; *last; last = &(*last)->next) assert(*last != c);
    c->next = NULL;
    *last = c;
    start_next(q);
}
