#include "support/worker.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "os/clock.h"
#include "os/thread.h"

static void *enter(void *argument) {
    worker *w = argument;
    w->run(w->context);
    return NULL;
}

static void close_descriptors(const worker *w) {
    if (w->wake_descriptor >= 0) close(w->wake_descriptor);
    if (w->stop_descriptor >= 0) close(w->stop_descriptor);
}

bool worker_start(worker *w, const char *name, void (*run)(void *context), void *context,
                  lockon_error *error) {
    *w = (worker){.run = run, .context = context};
    w->wake_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    w->stop_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    bool opened = w->wake_descriptor >= 0 && w->stop_descriptor >= 0;
    w->running = opened && thread_start(&w->thread, name, enter, w);
    if (w->running) return true;
    close_descriptors(w);
    return error_fail(error, "cannot start the thread %s: out of threads or descriptors", name);
}

static bool join_within(pthread_t thread, int patience_ms) {
    if (patience_ms == WORKER_FOREVER) return pthread_join(thread, NULL) == 0;
    int64_t until_us = clock_wall_us() + patience_ms * 1000;
    struct timespec until = {.tv_sec = until_us / 1000000, .tv_nsec = until_us % 1000000 * 1000};
    return pthread_timedjoin_np(thread, NULL, &until) == 0;
}

bool worker_stop(worker *w, int patience_ms) {
    if (!w->running) return true;
    w->running = false;
    eventfd_write(w->stop_descriptor, 1);
    if (!join_within(w->thread, patience_ms)) {
        pthread_detach(w->thread);
        return false;
    }
    close_descriptors(w);
    return true;
}

void worker_wake(worker *w) {
    eventfd_write(w->wake_descriptor, 1);
}

bool worker_sleep(worker *w, int timeout_ms) {
    struct pollfd polled[] = {{.fd = w->stop_descriptor, .events = POLLIN},
                              {.fd = w->wake_descriptor, .events = POLLIN}};
    poll(polled, 2, timeout_ms);
    eventfd_t wakes;
    if (polled[1].revents) eventfd_read(w->wake_descriptor, &wakes);
    return !polled[0].revents;
}
