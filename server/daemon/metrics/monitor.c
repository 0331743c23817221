#include "metrics/monitor.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "os/thread.h"
#include "support/worker.h"
#include "web/http.h"

enum { MAX_CONNECTIONS_HELD = 128 };

struct monitor {
    monitor_plan plan;
    http_server *server;
    pthread_t thread;
    atomic_bool stopping;
    char *metrics; // the body of the last scrape
    pthread_mutex_t mutex;
    tick_thread_figures published;
};

void monitor_publish(monitor *m, const tick_thread_figures *figures) {
    if (pthread_mutex_trylock(&m->mutex) != 0) return;
    m->published = *figures;
    pthread_mutex_unlock(&m->mutex);
}

static void print_metrics(monitor *m, FILE *out) {
    const monitor_plan *p = &m->plan;
    tick_thread_figures figures;
    LOCKED(m, figures = m->published);
    background_figures others = {.healthy = p->healthy(p->context),
                                 .started_s = p->started_s,
                                 .web = web_count(p->web),
                                 .results = spool_count(p->spool),
                                 .log = log_count()};
    if (p->recorder) others.replays = recorder_count(p->recorder);
    metrics_print(out, &figures, &others);
}

static http_answer scrape(monitor *m) {
    free(m->metrics);
    m->metrics = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&m->metrics, &size);
    if (out) print_metrics(m, out);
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
    pthread_mutex_destroy(&m->mutex);
    free(m->metrics);
    free(m);
}

monitor *monitor_start(const monitor_plan *plan, const tick_thread_figures *first,
                       lockon_error *error) {
    monitor *m = calloc(1, sizeof *m);
    if (!m) {
        error_set(error, "out of memory");
        return NULL;
    }
    m->plan = *plan;
    m->published = *first;
    pthread_mutex_init(&m->mutex, NULL);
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
