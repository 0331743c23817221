// The WebSockets: what each is sent, and when one is dropped.
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "door.h"
#include "os/clock.h"
#include "server.h"

enum {
    WRITE_BYTES = 128 << 10, // about the most that one write gives a socket
    MAX_MESSAGE_BYTES = 256,
    MAX_BACKLOG_BYTES = 32 << 20, // twice the JSON of 256 shells on 256 players
    MAX_BEHIND_US = 5000000,
    EARNED_US_A_BYTE = 1, // so one that is working through a burst at 1 MB/s has the time for it
    CLOSE_WAIT_S = 2,
    CLOSE_REASON_BYTES = 123,
};

struct viewer {
    struct lws *wsi;
    route *route; // NULL once it is closing
    viewer *next, **link;
    web_grant grant;
    bool started;
    byte_buffer introduction;  // until it has been sent
    byte_buffer last_messages; // which go before the close
    uint64_t offset;
    int64_t behind_since_us; // less the time it has earned; 0 while it has been sent everything
    int close_code;
    char close_reason[CLOSE_REASON_BYTES + 1];
};

static web *web_of(struct lws *wsi) {
    return http_context(wsi);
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
    http_keep(v->wsi, true);
    if (r->channel.has_state) start_reading(v);
}

static void release_grant(viewer *v) {
    const web_plan *plan = &web_of(v->wsi)->plan;
    if (v->grant.holder && plan->release) plan->release(plan->context, v->grant.holder);
    v->grant.holder = NULL;
}

static void leave(viewer *v) {
    release_grant(v);
    route *r = v->route;
    if (!r) return;
    v->route = NULL;
    buffer_free(&v->introduction);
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
    http_keep(v->wsi, false);
    v->close_code = code;
    text_copy(v->close_reason, sizeof v->close_reason, reason);
    lws_callback_on_writable(v->wsi);
    lws_set_timeout(v->wsi, PENDING_TIMEOUT_CLOSE_SEND, CLOSE_WAIT_S);
}

// Dismisses a viewer of the lowest rank, if that is below `rank`: the latest to have joined its
// view.
static void make_room(web *w, unsigned rank) {
    viewer *lowest = NULL;
    for (size_t i = 0; rank > 0 && i < w->route_count; i++) {
        for (viewer *v = w->routes[i].viewers; v; v = v->next) {
            if (v->grant.rank >= rank) continue;
            lowest = v;
            rank = v->grant.rank;
        }
    }
    if (!lowest) return;
    w->refused++;
    dismiss(lowest, CLOSE_TRY_LATER, "the server is full, and a viewer's ticket goes first");
}

static void welcome(struct lws *wsi, viewer *v) {
    web *w = web_of(wsi);
    v->wsi = wsi;
    w->socket_count++;
    uint32_t arena = 0;
    lockon_error refusal = {"refused"};
    int code = door_admit(&w->plan, wsi, &arena, &v->grant, &refusal);
    if (code == 0 && w->viewer_count >= w->plan.max_viewers) make_room(w, v->grant.rank);
    if (code == 0 && w->viewer_count >= w->plan.max_viewers) {
        error_set(&refusal, "the limit of %u viewers is reached", w->plan.max_viewers);
        code = CLOSE_TRY_LATER;
    }
    if (code == 0) {
        join(v, &w->routes[(arena - 1) * FEED_VIEWS + v->grant.view]);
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

// False once it is time to close.
static bool send_goodbye(viewer *v) {
    if (v->last_messages.size == 0) {
        lws_close_reason(v->wsi, v->close_code, (uint8_t *)v->close_reason,
                         strlen(v->close_reason));
        return false;
    }
    bool sent = send_raw(v, (stream_bytes){v->last_messages.data, v->last_messages.size});
    buffer_free(&v->last_messages);
    lws_callback_on_writable(v->wsi);
    return sent;
}

static bool send_next(viewer *v) {
    if (v->close_code) return send_goodbye(v);
    if (!v->started) return true;
    if (v->introduction.failed) return false;

    const channel *c = &v->route->channel;
    bool sent;
    if (v->introduction.size > 0) {
        sent = send_raw(v, (stream_bytes){v->introduction.data, v->introduction.size});
        buffer_free(&v->introduction);
    } else {
        stream_bytes messages = channel_read(c, v->offset, WRITE_BYTES);
        sent = send_raw(v, messages);
        v->offset += messages.size;
        if (v->behind_since_us) v->behind_since_us += (int64_t)messages.size * EARNED_US_A_BYTE;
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
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return http_confirm_upgrade(wsi, in);
    case LWS_CALLBACK_ESTABLISHED: welcome(wsi, v); return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE: return send_next(v) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
        if (!v || !v->wsi) return 0;
        leave(v);
        buffer_free(&v->last_messages);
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

// What was logged before the review is still its due: that may be how its match ended.
static void review(const web_plan *plan, viewer *v) {
    lockon_error refusal;
    if (!v->grant.holder || plan->review(plan->context, v->grant.holder, &refusal)) return;
    if (v->started && v->introduction.size == 0) {
        stream_bytes owed = channel_read(&v->route->channel, v->offset, WRITE_BYTES);
        buffer_append(&v->last_messages, owed.data, owed.size);
    }
    dismiss(v, CLOSE_REFUSED, refusal.message);
}

static void review_all(web *w) {
    for (size_t i = 0; w->plan.review && i < w->route_count; i++) {
        for (viewer *v = w->routes[i].viewers, *next; v; v = next) {
            next = v->next;
            review(&w->plan, v);
        }
    }
}

static void open_parcels(web *w) {
    pthread_mutex_lock(&w->inbox_lock);
    byte_buffer full = w->inbox;
    w->inbox = w->taken;
    pthread_mutex_unlock(&w->inbox_lock);

    for (size_t at = 0; at < full.size;) {
        parcel p;
        memcpy(&p, full.data + at, sizeof p);
        stream_bytes frames = {full.data + at + sizeof p, p.size};
        at += sizeof p + p.size;
        route *r = &w->routes[p.route];
        lockon_error error;
        if (p.size == 0)
            review_all(w);
        else if (p.epoch == r->wanted_epoch && !stream_unpack(frames, log_frame, r, &error))
            warn(w, error.message);
    }
    w->taken = (byte_buffer){.data = full.data, .capacity = full.capacity};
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
