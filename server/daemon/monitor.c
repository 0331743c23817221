#include "daemon/monitor.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/error.h"
#include "worker.h"

// A newcomer displaces the oldest visitor, so idle connections cannot lock a scraper out.
enum { MAX_VISITORS = 32, MAX_REQUEST_BYTES = 8192, ACCEPT_RETRY_MS = 100 };

typedef struct visitor {
    int descriptor; // -1 for a free slot
    uint64_t arrival;
    char *bytes; // the request so far, then the response
    size_t size, sent;
    bool answering;
} visitor;

struct monitor {
    monitor_plan plan;
    int listener;
    worker worker;
    uint64_t arrivals;
    visitor visitors[MAX_VISITORS];
};

static void dismiss(visitor *v) {
    if (v->descriptor >= 0) close(v->descriptor);
    free(v->bytes);
    *v = (visitor){.descriptor = -1};
}

static void welcome(monitor *m) {
    int descriptor = accept4(m->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (descriptor < 0) {
        if (errno == EMFILE || errno == ENFILE) worker_sleep(&m->worker, ACCEPT_RETRY_MS);
        return;
    }
    visitor *oldest = m->visitors;
    for (visitor *v = m->visitors; v < m->visitors + MAX_VISITORS; v++) {
        if (v->arrival < oldest->arrival) oldest = v;
    }
    dismiss(oldest);
    oldest->descriptor = descriptor;
    oldest->arrival = ++m->arrivals;
    oldest->bytes = malloc(MAX_REQUEST_BYTES + 1);
    if (!oldest->bytes) dismiss(oldest);
}

// Prints the body and returns the status.
static const char *route(const monitor *m, const char *method, char *target, FILE *body) {
    target[strcspn(target, "?")] = '\0';
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0) {
        fputs("only GET and HEAD are served\n", body);
        return "405 Method Not Allowed";
    }
    if (strcmp(target, "/metrics") == 0) {
        m->plan.print_metrics(m->plan.context, body);
        return "200 OK";
    }
    if (strcmp(target, "/healthz") == 0) {
        bool healthy = m->plan.healthy(m->plan.context);
        fputs(healthy ? "ok\n" : "ticks have stalled\n", body);
        return healthy ? "200 OK" : "503 Service Unavailable";
    }
    fputs("this port serves /metrics and /healthz\n", body);
    return "404 Not Found";
}

static bool prepare_response(const monitor *m, visitor *v) {
    char method[16] = "", target[256] = "", *body = NULL, *response = NULL;
    sscanf(v->bytes, "%15s %255s", method, target);
    size_t body_size = 0;
    FILE *out = open_memstream(&body, &body_size);
    if (!out) return false;
    const char *status = route(m, method, target, out);
    int size = fclose(out) != 0
                   ? -1
                   : asprintf(&response,
                              "HTTP/1.1 %s\r\n"
                              "Content-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
                              "Content-Length: %zu\r\n"
                              "Allow: GET, HEAD\r\n"
                              "Connection: close\r\n\r\n%s",
                              status, body_size, strcmp(method, "HEAD") ? body : "");
    free(body);
    if (size < 0) return false;
    free(v->bytes);
    v->bytes = response;
    v->size = (size_t)size;
    v->answering = true;
    return true;
}

// These two return false once the visit is over.
static bool read_request(const monitor *m, visitor *v) {
    ssize_t size = recv(v->descriptor, v->bytes + v->size, MAX_REQUEST_BYTES - v->size, 0);
    if (size <= 0) return size < 0 && errno == EAGAIN;
    v->size += (size_t)size;
    v->bytes[v->size] = '\0';
    if (strstr(v->bytes, "\n\r\n") || strstr(v->bytes, "\n\n")) return prepare_response(m, v);
    return v->size < MAX_REQUEST_BYTES;
}

static bool write_response(visitor *v) {
    ssize_t size = send(v->descriptor, v->bytes + v->sent, v->size - v->sent, MSG_NOSIGNAL);
    if (size < 0) return errno == EAGAIN;
    v->sent += (size_t)size;
    return v->sent < v->size;
}

static void serve(void *context) {
    monitor *m = context;
    enum { LISTENER = MAX_VISITORS, STOP, POLLED };
    for (;;) {
        struct pollfd polled[POLLED] = {
            [LISTENER] = {m->listener, POLLIN, 0}, [STOP] = {m->worker.stop_descriptor, POLLIN, 0}};
        for (size_t i = 0; i < MAX_VISITORS; i++) {
            polled[i].fd = m->visitors[i].descriptor;
            polled[i].events = m->visitors[i].answering ? POLLOUT : POLLIN;
        }
        poll(polled, POLLED, -1);
        if (polled[STOP].revents) return;
        for (size_t i = 0; i < MAX_VISITORS; i++) {
            visitor *v = &m->visitors[i];
            if (!polled[i].revents) continue;
            if (!(v->answering ? write_response(v) : read_request(m, v))) dismiss(v);
        }
        if (polled[LISTENER].revents) welcome(m);
    }
}

static int listen_on(const char *address, uint16_t port, lockon_error *error) {
    struct sockaddr_in at = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = inet_addr(address)};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener >= 0 && !setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) &&
        !bind(listener, (struct sockaddr *)&at, sizeof at) && !listen(listener, 128)) {
        return listener;
    }
    error_set(error, "%s", strerror(errno));
    if (listener >= 0) close(listener);
    return -1;
}

monitor *monitor_start(const monitor_plan *plan, lockon_error *error) {
    monitor *m = calloc(1, sizeof *m);
    if (!m) {
        error_set(error, "out of memory");
        return NULL;
    }
    m->plan = *plan;
    for (size_t i = 0; i < MAX_VISITORS; i++) m->visitors[i].descriptor = -1;
    m->listener = listen_on(plan->address, plan->port, error);
    if (m->listener >= 0 && worker_start(&m->worker, "lockon-metrics", serve, m, error)) return m;
    error_set(error, "cannot serve metrics on %s:%u: %s", plan->address, plan->port,
              error->message);
    monitor_stop(m);
    return NULL;
}

void monitor_stop(monitor *m) {
    if (!m) return;
    worker_stop(&m->worker, WORKER_FOREVER);
    for (size_t i = 0; i < MAX_VISITORS; i++) dismiss(&m->visitors[i]);
    if (m->listener >= 0) close(m->listener);
    free(m);
}

uint16_t monitor_port(const monitor *m) {
    struct sockaddr_in at = {0};
    getsockname(m->listener, (struct sockaddr *)&at, &(socklen_t){sizeof at});
    return ntohs(at.sin_port);
}
