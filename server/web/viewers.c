// The WebSockets: who is let in, what each is sent, and when one is dropped.
#include <stdlib.h>
#include <string.h>

#include "common/error.h"
#include "common/text.h"
#include "program/clock.h"
#include "server.h"

enum {
    MAX_MESSAGE_BYTES = 256,
    MAX_BACKLOG_BYTES = 8 << 20,
    MAX_BEHIND_US = 5000000,
    CLOSE_WAIT_S = 2,
    CLOSE_REASON_BYTES = 123,
};

// Close codes (docs/stream.md). Some clients reject 1013, the registered "try again later".
enum { CLOSE_STOPPING = 1001, CLOSE_REFUSED = 4403, CLOSE_NO_ARENA = 4404, CLOSE_TRY_LATER = 4503 };

struct viewer {
    struct lws *wsi;
    route *route; // NULL once it is closing
    viewer *next, **link;
    uint64_t tag;
    bool started;
    stream_buffer introduction; // until it has been sent
    uint64_t offset;
    int64_t behind_since_us; // 0 while it has been sent everything
    int close_code;
    char close_reason[CLOSE_REASON_BYTES + 1];
};

static web *web_of(struct lws *wsi) {
    return lws_context_user(lws_get_context(wsi));
}

static void start_reading(viewer *v) {
    channel_introduce(&v->route->channel, &v->introduction);
    v->offset = v->route->channel.state_offset;
    v->behind_since_us = clock_monotonic_us();
    v->started = true;
    lws_callback_on_writable(v->wsi);
}

static void join(viewer *v, route *r) {
    web *w = r->web;
    if (!r->viewers) {
        if (++w->last_epoch == 0) w->last_epoch = 1;
        r->wanted_epoch = w->last_epoch;
        w->wants_changed = true;
    }
    v->route = r;
    v->next = r->viewers;
    v->link = &r->viewers;
    if (v->next) v->next->link = &v->next;
    r->viewers = v;
    w->viewer_count++;
    if (r->channel.has_state) start_reading(v);
}

static void leave(viewer *v) {
    route *r = v->route;
    if (!r) return;
    v->route = NULL;
    stream_buffer_free(&v->introduction);
    *v->link = v->next;
    if (v->next) v->next->link = v->link;
    r->web->viewer_count--;
    if (r->viewers) return;
    channel_clear(&r->channel);
    r->out_of_memory = false;
    r->wanted_epoch = 0;
    r->web->wants_changed = true;
}

// Tells the viewer why, if its socket takes it in time.
static void dismiss(viewer *v, int code, const char *reason) {
    leave(v);
    v->close_code = code;
    text_copy(v->close_reason, sizeof v->close_reason, reason);
    lws_callback_on_writable(v->wsi);
    lws_set_timeout(v->wsi, PENDING_TIMEOUT_CLOSE_SEND, CLOSE_WAIT_S);
}

// The value of `name=` in the query, held in `buffer`, or NULL.
static const char *query_value(struct lws *wsi, const char *name, char *buffer) {
    size_t length = strlen(name);
    for (int i = 0;; i++) {
        if (lws_hdr_copy_fragment(wsi, buffer, MAX_HEADER_BYTES, WSI_TOKEN_HTTP_URI_ARGS, i) < 0)
            return NULL;
        if (strncmp(buffer, name, length) == 0 && buffer[length] == '=') return buffer + length + 1;
    }
}

// Returns 0 and the route, or a close code and the cause.
static int admit(web *w, viewer *v, route **found, lockon_error *refusal) {
    char buffer[MAX_HEADER_BYTES];
    const char *text = query_value(v->wsi, "arena", buffer);
    unsigned long arena = !text                              ? 1
                          : text[strspn(text, "0123456789")] ? 0
                                                             : strtoul(text, NULL, 10);
    if (arena < 1 || arena > w->plan.arena_count) {
        error_set(refusal, "no such arena: this server has 1 to %u", w->plan.arena_count);
        return CLOSE_NO_ARENA;
    }
    feed_view view = FEED_DELAYED;
    const char *ticket = query_value(v->wsi, "ticket", buffer);
    if (w->plan.admit && !w->plan.admit(w->plan.context, arena, ticket && *ticket ? ticket : NULL,
                                        &view, &v->tag, refusal))
        return CLOSE_REFUSED;
    if (w->viewer_count >= w->plan.max_viewers) {
        error_set(refusal, "the limit of %u viewers is reached", w->plan.max_viewers);
        return CLOSE_TRY_LATER;
    }
    *found = &w->routes[(arena - 1) * FEED_VIEWS + view];
    return 0;
}

static void welcome(struct lws *wsi, viewer *v) {
    web *w = web_of(wsi);
    v->wsi = wsi;
    w->socket_count++;
    route *r = NULL;
    lockon_error refusal = {"refused"};
    int code = admit(w, v, &r, &refusal);
    if (code == 0) {
        join(v, r);
        return;
    }
    w->refused++;
    dismiss(v, code, refusal.message);
}

// The library keeps what the socket does not take, and calls again only once that has gone.
static bool send_raw(viewer *v, stream_bytes messages) {
    web_of(v->wsi)->sent_bytes += messages.size;
    return messages.size == 0 ||
           lws_write(v->wsi, (uint8_t *)messages.data, messages.size, LWS_WRITE_RAW) >= 0;
}

static bool send_next(viewer *v) {
    if (v->close_code) {
        lws_close_reason(v->wsi, v->close_code, (uint8_t *)v->close_reason,
                         strlen(v->close_reason));
        return false;
    }
    if (!v->started) return true;
    if (v->introduction.failed) return false;

    const channel *c = &v->route->channel;
    bool sent;
    if (v->introduction.size > 0) {
        sent = send_raw(v, (stream_bytes){v->introduction.data, v->introduction.size});
        stream_buffer_free(&v->introduction);
    } else {
        stream_bytes messages = channel_read(c, v->offset, WRITE_BYTES);
        sent = send_raw(v, messages);
        v->offset += messages.size;
    }
    if (v->offset < channel_end(c))
        lws_callback_on_writable(v->wsi);
    else if (v->route->web->stopping)
        dismiss(v, CLOSE_STOPPING, "the server is stopping");
    else
        v->behind_since_us = 0;
    return sent;
}

static int on_viewer(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                     size_t size) {
    viewer *v = user;
    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return pages_confirm_upgrade(wsi, in);
    case LWS_CALLBACK_ESTABLISHED: welcome(wsi, v); return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE: return send_next(v) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
        if (!v || !v->wsi) return 0;
        leave(v);
        web_of(wsi)->socket_count--;
        return 0;
    case LWS_CALLBACK_RECEIVE: {
        const web_plan *plan = &web_of(wsi)->plan;
        if (size > MAX_MESSAGE_BYTES || lws_remaining_packet_payload(wsi) > MAX_MESSAGE_BYTES)
            return -1;
        if (v->route && plan->receive) plan->receive(plan->context, in, size);
        return 0;
    }
    default: return 0;
    }
}

const struct lws_protocols viewer_protocol = {
    .name = "lockon",
    .callback = on_viewer,
    .per_session_data_size = sizeof(viewer),
    .rx_buffer_size = 2 * MAX_MESSAGE_BYTES,
    .tx_packet_size = 2 * WRITE_BYTES,
};

static void log_frame(void *context, const stream_frame *frame) {
    route *r = context;
    bool had_state = r->channel.has_state;
    if (!channel_add(&r->channel, frame)) r->out_of_memory = true;
    if (had_state || !r->channel.has_state) return;
    for (viewer *v = r->viewers; v; v = v->next) start_reading(v);
}

static void warn(const web *w, const char *text) {
    if (w->plan.warn) w->plan.warn(w->plan.context, text);
}

static void dismiss_tagged(web *w, uint64_t tag, uint64_t mask, const char *cause) {
    for (size_t i = 0; i < w->route_count; i++) {
        for (viewer *v = w->routes[i].viewers, *next; v; v = next) {
            next = v->next;
            if ((v->tag & mask) == tag) dismiss(v, CLOSE_REFUSED, cause);
        }
    }
}

static void open_parcels(web *w) {
    pthread_mutex_lock(&w->inbox_lock);
    stream_buffer full = w->inbox;
    w->inbox = w->taken;
    pthread_mutex_unlock(&w->inbox_lock);

    for (size_t at = 0; at < full.size;) {
        parcel p;
        memcpy(&p, full.data + at, sizeof p);
        stream_bytes frames = {full.data + at + sizeof p, p.size};
        at += sizeof p + p.size;
        route *r = &w->routes[p.route];
        lockon_error error;
        if (p.tag)
            dismiss_tagged(w, p.tag, p.mask, (const char *)frames.data);
        else if (p.epoch == r->wanted_epoch && !stream_unpack(frames, log_frame, r, &error))
            warn(w, error.message);
    }
    w->taken = (stream_buffer){.data = full.data, .capacity = full.capacity};
}

static void serve_route(route *r, int64_t now_us) {
    if (r->broken_epoch == r->wanted_epoch || r->out_of_memory) {
        warn(r->web, "the web thread fell behind the feed; its viewers must reconnect");
        while (r->viewers) dismiss(r->viewers, CLOSE_TRY_LATER, "the server fell behind");
        return;
    }
    uint64_t end = channel_end(&r->channel), oldest = end;
    for (viewer *v = r->viewers, *next; v; v = next) {
        next = v->next;
        if (!v->started || v->offset == end) continue;
        if (v->behind_since_us == 0) v->behind_since_us = now_us;
        if (end - v->offset > MAX_BACKLOG_BYTES || now_us - v->behind_since_us > MAX_BEHIND_US) {
            r->web->dropped_slow++;
            dismiss(v, CLOSE_TRY_LATER, "too slow to keep up with the feed");
            continue;
        }
        if (v->offset < oldest) oldest = v->offset;
        lws_callback_on_writable(v->wsi);
    }
    if (r->viewers) channel_trim(&r->channel, oldest);
}

void viewers_deliver(web *w) {
    open_parcels(w);
    int64_t now_us = clock_monotonic_us();
    for (size_t i = 0; i < w->route_count; i++)
        if (w->routes[i].viewers) serve_route(&w->routes[i], now_us);
}

void viewers_dismiss(web *w) {
    for (size_t i = 0; i < w->route_count; i++) {
        for (viewer *v = w->routes[i].viewers, *next; v; v = next) {
            next = v->next;
            if (v->started)
                lws_callback_on_writable(v->wsi);
            else
                dismiss(v, CLOSE_STOPPING, "the server is stopping");
        }
    }
}
