// The web thread's life, and the side of it that the feeds' thread calls.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/error.h"
#include "program/clock.h"
#include "program/thread.h"
#include "server.h"

enum {
    DEFAULT_MAX_VIEWERS = 1000,
    SPARE_CONNECTIONS = 64, // for pages, and for viewers that are being refused
    MAX_INBOX_BYTES = 8 << 20,
    STOP_WAIT_US = 300000,
    // A write costs much the same whatever it holds, so a crowd gets several ticks in each.
    CROWD_VIEWERS = 32,
    CROWD_PUMPS = 3,
};

static bool post(web *w, parcel p, const void *contents) {
    pthread_mutex_lock(&w->inbox_lock);
    bool fits = (p.tag || w->inbox.size + p.size <= MAX_INBOX_BYTES) &&
                stream_buffer_reserve(&w->inbox, sizeof p + p.size);
    if (fits) {
        stream_buffer_append(&w->inbox, &p, sizeof p);
        stream_buffer_append(&w->inbox, contents, p.size);
    }
    pthread_mutex_unlock(&w->inbox_lock);
    w->has_news = true;
    return fits;
}

static void post_frames(void *context, stream_bytes frames) {
    route *r = context;
    web *w = r->web;
    parcel p = {
        .route = (uint32_t)(r - w->routes), .epoch = r->epoch, .size = (uint32_t)frames.size};
    if (post(w, p, frames.data)) return;
    feed_unsubscribe(r->feed, &r->subscription);
    r->broken_epoch = r->epoch;
    w->overflows++;
}

void web_dismiss(web *w, uint64_t tag, uint64_t mask, const char *cause) {
    if (tag)
        post(w, (parcel){.tag = tag, .mask = mask, .size = (uint32_t)strlen(cause) + 1}, cause);
}

static void follow_wants(web *w) {
    for (size_t i = 0; i < w->route_count; i++) {
        route *r = &w->routes[i];
        unsigned wanted = r->wanted_epoch;
        if (!r->feed || wanted == r->epoch) continue;
        feed_unsubscribe(r->feed, &r->subscription);
        r->epoch = wanted;
        if (wanted) feed_subscribe(r->feed, &r->subscription);
    }
}

void web_pump(web *w) {
    if (w->wants_changed && atomic_exchange(&w->wants_changed, false)) follow_wants(w);
    if (w->pumps_since_wake < CROWD_PUMPS) w->pumps_since_wake++;
    if (!w->has_news || (w->viewer_count > CROWD_VIEWERS && w->pumps_since_wake < CROWD_PUMPS))
        return;
    w->has_news = false;
    w->pumps_since_wake = 0;
    w->woken = true;
    lws_cancel_service(w->context);
}

void web_attach(web *w, uint32_t arena, feed *f) {
    for (feed_view view = 0; view < FEED_VIEWS; view++) {
        route *r = &w->routes[(arena - 1) * FEED_VIEWS + view];
        r->feed = f;
        r->subscription = (feed_viewer){.view = view, .sink = post_frames, .context = r};
    }
    w->wants_changed = true;
}

static void wake_up(lws_sorted_usec_list_t *timer) {
    (void)timer;
}

static void *serve(void *argument) {
    web *w = argument;
    while (!w->stopping && lws_service(w->context, 0) >= 0)
        if (atomic_exchange(&w->woken, false)) viewers_deliver(w);

    viewers_deliver(w);
    viewers_dismiss(w);
    int64_t deadline_us = clock_monotonic_us() + STOP_WAIT_US;
    lws_sorted_usec_list_t timer = {0};
    while (w->socket_count > 0 && clock_monotonic_us() < deadline_us) {
        lws_sul_schedule(w->context, 0, &timer, wake_up, STOP_WAIT_US / 10);
        if (lws_service(w->context, 0) < 0) break;
    }
    lws_sul_schedule(w->context, 0, &timer, wake_up, LWS_SET_TIMER_USEC_CANCEL);
    return NULL;
}

// Takes the listening socket, whatever comes of it.
static bool create_context(web *w, int listener) {
    // Requests go to the first protocol, and WebSockets that name none to the "default".
    static const struct lws_protocol_vhost_options is_default = {.name = "default", .value = ""};
    static const struct lws_protocol_vhost_options options = {
        .options = &is_default, .name = "lockon", .value = ""};
    w->protocols[0] = pages_protocol;
    w->protocols[1] = viewer_protocol;
    w->protocols[2] = listener_protocol;
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = w->protocols,
        .pvo = &options,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .gid = -1,
        .uid = -1,
        .user = w,
        .fd_limit_per_thread = w->plan.max_viewers + SPARE_CONNECTIONS,
        .max_http_header_data = MAX_HEADER_BYTES,
    };
    lws_set_log_level(0, NULL);
    w->context = lws_create_context(&info);
    struct lws_vhost *host = w->context ? lws_create_vhost(w->context, &info) : NULL;
    if (!host) {
        close(listener);
        return false;
    }
    return lws_adopt_descriptor_vhost(host, LWS_ADOPT_RAW_FILE_DESC,
                                      (lws_sock_file_fd_type){.filefd = listener},
                                      listener_protocol.name, NULL) != NULL;
}

static void release(web *w) {
    if (w->context) lws_context_destroy(w->context);
    pthread_mutex_destroy(&w->inbox_lock);
    stream_buffer_free(&w->inbox);
    stream_buffer_free(&w->taken);
    free(w);
}

web *web_start(const web_plan *plan, lockon_error *error) {
    size_t route_count = (size_t)plan->arena_count * FEED_VIEWS;
    web *w = calloc(1, sizeof *w + route_count * sizeof(route));
    if (!w) {
        error_set(error, "out of memory");
        return NULL;
    }
    w->plan = *plan;
    if (w->plan.max_viewers == 0) w->plan.max_viewers = DEFAULT_MAX_VIEWERS;
    w->port = plan->port;
    w->route_count = route_count;
    for (size_t i = 0; i < route_count; i++) w->routes[i].web = w;
    pthread_mutex_init(&w->inbox_lock, NULL);

    int listener = listener_open(plan->address, &w->port, error);
    if (listener >= 0) {
        if (create_context(w, listener) && thread_start(&w->thread, "web", serve, w)) return w;
        error_set(error, "cannot start the web server: out of memory, threads or descriptors");
    }
    release(w);
    return NULL;
}

void web_stop(web *w) {
    if (!w) return;
    for (size_t i = 0; i < w->route_count; i++)
        if (w->routes[i].feed) feed_unsubscribe(w->routes[i].feed, &w->routes[i].subscription);
    w->stopping = true;
    lws_cancel_service(w->context);
    pthread_join(w->thread, NULL);
    release(w);
}

uint16_t web_port(const web *w) {
    return w->port;
}

web_counts web_count(const web *w) {
    return (web_counts){w->viewer_count, w->sent_bytes, w->refused, w->dropped_slow, w->overflows};
}
