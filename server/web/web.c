// The web thread's life, and the side of it that the feeds' thread calls.
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/error.h"
#include "door.h"
#include "os/clock.h"
#include "os/thread.h"
#include "pages.h"
#include "spectators.h"

enum {
    DEFAULT_MAX_SPECTATORS = 1000,
    SPARE_CONNECTIONS = 256,    // for pages, handshakes and spectators that are being refused
    RESERVED_DESCRIPTORS = 256, // for the rest of the process
    MAX_INBOX_BYTES = 8 << 20,
    STOP_WAIT_US = 300000,
    // A write costs much the same whatever it holds, so a crowd gets several ticks in each.
    CROWD_SPECTATORS = 32,
    CROWD_PUMPS = 3,
};

static bool post(web *w, parcel p, const void *contents) {
    pthread_mutex_lock(&w->inbox_lock);
    bool fits = (p.size == 0 || w->inbox.size + p.size <= MAX_INBOX_BYTES) &&
                buffer_reserve(&w->inbox, sizeof p + p.size);
    if (fits) {
        buffer_append(&w->inbox, &p, sizeof p);
        buffer_append(&w->inbox, contents, p.size);
    }
    pthread_mutex_unlock(&w->inbox_lock);
    w->has_posted = true;
    return fits;
}

static void post_frames(void *context, stream_bytes frames) {
    route *r = context;
    web *w = r->web;
    parcel p = {.route = (uint32_t)(r - w->routes),
                .epoch = r->epoch,
                .size = (uint32_t)frames.size,
                .position = feed_position(r->feed, r->subscription.view)};
    if (post(w, p, frames.data)) return;
    feed_unsubscribe(r->feed, &r->subscription);
    r->broken_epoch = r->epoch;
    w->overflows++;
}

// Without memory for the request, it is made again at each pump.
void web_review(web *w) {
    w->owes_review = !post(w, (parcel){0}, NULL);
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
    listing_refresh(w->listing);
    if (w->owes_review) web_review(w);
    if (w->wants_changed && atomic_exchange(&w->wants_changed, false)) follow_wants(w);
    if (w->pumps_since_wake < CROWD_PUMPS) w->pumps_since_wake++;
    if (!w->has_posted ||
        (w->spectator_count > CROWD_SPECTATORS && w->pumps_since_wake < CROWD_PUMPS))
        return;
    w->has_posted = false;
    w->pumps_since_wake = 0;
    w->woken = true;
    http_wake(w->server);
}

void web_attach(web *w, uint32_t arena, feed *f) {
    for (feed_view view = 0; view < FEED_VIEWS; view++) {
        route *r = &w->routes[(arena - 1) * FEED_VIEWS + view];
        r->feed = f;
        r->subscription = (feed_viewer){.view = view, .sink = post_frames, .context = r};
    }
    w->wants_changed = true;
}

void web_list(web *w, uint32_t arena, const char *name) {
    listing_add(w->listing, arena, w->routes[(size_t)(arena - 1) * FEED_VIEWS].feed, name);
}

static void *serve(void *argument) {
    web *w = argument;
    while (!w->stopping && http_serve(w->server))
        if (atomic_exchange(&w->woken, false)) spectators_deliver(w);

    spectators_deliver(w);
    spectators_dismiss(w);
    int64_t deadline_us = clock_monotonic_us() + STOP_WAIT_US;
    while (w->socket_count > 0 && clock_monotonic_us() < deadline_us)
        if (!http_serve_briefly(w->server, STOP_WAIT_US / 10)) break;
    return NULL;
}

static http_answer list_arenas(web *w, struct lws *request) {
    char ticket[HTTP_MAX_HEADER_BYTES];
    web_request asked = door_read(request, ticket);
    buffer_free(&w->list);
    if (!listing_write(w->listing, &w->plan, &asked, &w->list, &w->refusal))
        return http_text(HTTP_STATUS_FORBIDDEN, w->refusal.message);
    if (w->list.failed) return http_text(HTTP_STATUS_SERVICE_UNAVAILABLE, "out of memory");
    return (http_answer){HTTP_STATUS_OK, "application/json", (char *)w->list.data, w->list.size};
}

struct web_query {
    struct lws *request;
    char value[HTTP_MAX_HEADER_BYTES];
};

const char *web_query_value(web_query *q, const char *name) {
    return door_query_value(q->request, name, q->value);
}

static http_answer find_page(web *w, struct lws *request, const char *path) {
    bool is_front =
        strcmp(path, "/") == 0 && lws_hdr_total_length(request, WSI_TOKEN_HTTP_URI_ARGS) == 0;
    http_answer page = pages_find(is_front && w->plan.front_page ? w->plan.front_page : path);
    if (page.status != HTTP_STATUS_NOT_FOUND || !w->plan.look_up) return page;
    free(w->looked_up);
    w->looked_up = w->plan.look_up(w->plan.context, path, &(web_query){.request = request});
    if (!w->looked_up) return page;
    return (http_answer){HTTP_STATUS_OK, "application/json", w->looked_up, strlen(w->looked_up)};
}

static http_answer answer(void *context, struct lws *request, const char *path) {
    web *w = context;
    if (!door_is_open_to(&w->plan, request, &w->refusal))
        return http_text(HTTP_STATUS_FORBIDDEN, w->refusal.message);
    return strcmp(path, "/arenas") == 0 ? list_arenas(w, request) : find_page(w, request, path);
}

// Spectators that used up the process's descriptors would leave none to hear a ticket on. Returns
// how many connections the port may hold, and lowers the limit on spectators to fit.
static uint32_t fit_to_descriptors(web_plan *plan) {
    uint32_t wanted = plan->max_spectators + SPARE_CONNECTIONS;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted + RESERVED_DESCRIPTORS)
        return wanted;
    uint32_t all = (uint32_t)limit.rlim_cur;
    uint32_t capacity = all > 2 * RESERVED_DESCRIPTORS ? all - RESERVED_DESCRIPTORS : all / 2;
    uint32_t spectators =
        capacity - (capacity > 4 * SPARE_CONNECTIONS ? SPARE_CONNECTIONS : capacity / 4);
    if (spectators >= plan->max_spectators) return capacity;
    plan->max_spectators = spectators;
    lockon_error note;
    error_set(&note, "the limit of %u open files leaves room for only %u web spectators", all,
              spectators);
    if (plan->warn) plan->warn(plan->context, note.message);
    return capacity;
}

static void release(web *w) {
    http_close(w->server);
    pthread_mutex_destroy(&w->inbox_lock);
    buffer_free(&w->inbox);
    buffer_free(&w->taken);
    buffer_free(&w->list);
    free(w->looked_up);
    listing_destroy(w->listing);
    free(w);
}

web *web_start(const web_plan *plan, lockon_error *error) {
    size_t route_count = (size_t)plan->arena_count * FEED_VIEWS;
    web *w = calloc(1, sizeof *w + route_count * sizeof(route));
    if (!w || !(w->listing = listing_create(plan->arena_count))) {
        free(w);
        error_set(error, "out of memory");
        return NULL;
    }
    w->plan = *plan;
    if (w->plan.max_spectators == 0) w->plan.max_spectators = DEFAULT_MAX_SPECTATORS;
    if (!web_is_loopback(plan->address)) w->plan.how_to_share = NULL;
    w->route_count = route_count;
    for (size_t i = 0; i < route_count; i++) w->routes[i].web = w;
    pthread_mutex_init(&w->inbox_lock, NULL);

    lockon_error cause = {"cannot start a thread"};
    w->server = http_open(&(http_plan){.address = plan->address,
                                       .port = plan->port,
                                       .capacity = fit_to_descriptors(&w->plan),
                                       .context = w,
                                       .answer = answer,
                                       .headers = page_headers,
                                       .socket_path = "/feed",
                                       .socket_protocol = &spectator_protocol},
                          &cause);
    if (w->server && thread_start(&w->thread, "web", serve, w)) return w;
    error_set(error, "cannot listen for HTTP on %s:%u: %s", plan->address, plan->port,
              cause.message);
    release(w);
    return NULL;
}

void web_stop(web *w) {
    if (!w) return;
    for (size_t i = 0; i < w->route_count; i++)
        if (w->routes[i].feed) feed_unsubscribe(w->routes[i].feed, &w->routes[i].subscription);
    w->stopping = true;
    http_wake(w->server);
    pthread_join(w->thread, NULL);
    release(w);
}

uint16_t web_port(const web *w) {
    return http_port(w->server);
}

web_counts web_count(const web *w) {
    return (web_counts){w->spectator_count, w->sent_bytes, w->refused, w->dropped_slow,
                        w->overflows};
}
