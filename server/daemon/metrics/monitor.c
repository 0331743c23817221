#include "metrics/monitor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "os/thread.h"
#include "web/http.h"

enum { MAX_CONNECTIONS_HELD = 128 };

struct monitor {
    monitor_plan plan;
    http_server *server;
    pthread_t thread;
    atomic_bool stopping;
    char *metrics; // the body of the last scrape
};

static http_answer scrape(monitor *m) {
    free(m->metrics);
    m->metrics = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&m->metrics, &size);
    if (out) m->plan.print_metrics(m->plan.context, out);
    if (!out || fclose(out) != 0) return http_text(500, "out of memory\n");
    return (http_answer){200, "text/plain; version=0.0.4; charset=utf-8", m->metrics, size};
}

static http_answer answer(void *context, struct lws *request, const char *path) {
    (void)request;
    monitor *m = context;
    if (strcmp(path, "/metrics") == 0) return scrape(m);
    if (strcmp(path, "/healthz") != 0)
        return http_text(404, "this port serves /metrics and /healthz\n");
    return m->plan.healthy(m->plan.context) ? http_text(200, "ok\n")
                                            : http_text(503, "ticks have stalled\n");
}

static void *serve(void *context) {
    monitor *m = context;
    while (!m->stopping && http_serve(m->server)) continue;
    return NULL;
}

static void release(monitor *m) {
    http_close(m->server);
    free(m->metrics);
    free(m);
}

monitor *monitor_start(const monitor_plan *plan, lockon_error *error) {
    monitor *m = calloc(1, sizeof *m);
    if (!m) {
        error_set(error, "out of memory");
        return NULL;
    }
    m->plan = *plan;
    lockon_error cause = {"cannot start a thread"};
    m->server = http_open(&(http_plan){.address = plan->address,
                                       .port = plan->port,
                                       .capacity = MAX_CONNECTIONS_HELD,
                                       .context = m,
                                       .answer = answer},
                          &cause);
    if (m->server && thread_start(&m->thread, "lockon-metrics", serve, m)) return m;
    error_set(error, "cannot serve metrics on %s:%u: %s", plan->address, plan->port, cause.message);
    release(m);
    return NULL;
}

void monitor_stop(monitor *m) {
    if (!m) return;
    m->stopping = true;
    http_wake(m->server);
    pthread_join(m->thread, NULL);
    release(m);
}

uint16_t monitor_port(const monitor *m) {
    return http_port(m->server);
}
