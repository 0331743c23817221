// What makes the service a process: signals, limits, the log and the word to systemd.
#include "process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "service.h"

static const int caught[] = {SIGINT, SIGTERM, SIGHUP};
enum { CAUGHT_SIGNALS = sizeof caught / sizeof *caught };

// Its own, and a few for visitors to its ports.
enum { LEAST_DESCRIPTORS = 64 };

// Signals wait while the service starts and stops, so that neither is ever cut short.
static void mask_signals(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < CAUGHT_SIGNALS; i++) sigaddset(&set, caught[i]);
    pthread_sigmask(how, &set, NULL);
}

static void on_signal(uv_signal_t *handle, int number) {
    service *s = handle->data;
    if (s->stopping) return;
    if (number == SIGHUP) {
        reload_begin(&s->reloads, NULL);
        return;
    }
    log_write(LOG_INFO, "stop", "stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
    uv_stop(&s->loop);
}

static void catch_signals(service *s, uv_signal_t *handles) {
    for (size_t i = 0; i < CAUGHT_SIGNALS; i++) {
        uv_signal_init(&s->loop, &handles[i]);
        handles[i].data = s;
        uv_signal_start(&handles[i], on_signal, caught[i]);
    }
}

// Each web spectator needs a descriptor, and the usual soft limit would let them starve the spool.
static bool secure_descriptors(const config *c, lockon_error *error) {
    struct rlimit limit;
    rlim_t wanted = 2 * (rlim_t)c->server.spectators.max_web + 1024;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) return true;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur >= LEAST_DESCRIPTORS ||
           error_fail(error, "the limit on open files is %u, and at least %d are needed",
                      (unsigned)limit.rlim_cur, LEAST_DESCRIPTORS);
}

static void serve(service *s, uv_signal_t *signals) {
    catch_signals(s, signals);
    service_announce(s);
    mask_signals(SIG_UNBLOCK);
    uv_run(&s->loop, UV_RUN_DEFAULT);
    mask_signals(SIG_BLOCK);
}

void process_prepare(void) {
    // A socket would otherwise take a closed stream's number, and be sent the log.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
    sigset_t reload;
    sigemptyset(&reload);
    sigaddset(&reload, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &reload, NULL);
}

process_end process_run(const config_source *source, config *c, lockon_error *error) {
    mask_signals(SIG_BLOCK);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a limit on file size then fails the write, as a full disk does
    setenv("UV_THREADPOOL_SIZE", "2", true); // one for each queue of chores
    if (!secure_descriptors(c, error)) {
        config_destroy(c);
        return PROCESS_NOT_STARTED;
    }
    log_configure(c->server.log_least, c->server.log_form);
    service s;
    if (!service_start(&s, source, c, error)) return PROCESS_NOT_STARTED;
    // Only now, so that a start that fails prints nothing but its cause.
    bool logging = log_start(STDERR_FILENO, error);
    uv_signal_t signals[CAUGHT_SIGNALS];
    if (logging) serve(&s, signals);
    lockon_error failure;
    bool kept = service_stop(&s, &failure);
    if (!kept) log_write(LOG_ERROR, "stop", "%s", failure.message);
    log_write(LOG_INFO, "stop", "stopped");
    log_stop();
    if (!logging) return PROCESS_NOT_STARTED;
    return kept ? PROCESS_STOPPED : PROCESS_LEFT_RESULTS;
}
