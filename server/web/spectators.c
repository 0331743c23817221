#include "spectators.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "door.h"
#include "os/clock.h"

enum {
    WRITE_BYTES = 128 << 10, // about the most that one write gives a socket
    MAX_MESSAGE_BYTES = 256,
    MAX_BACKLOG_BYTES = 32 << 20, // twice the JSON of 256 shells on 256 players
    MAX_BEHIND_US = 5000000,
    EARNED_US_A_BYTE = 1, // so one that is working through a burst at 1 MB/s has the time for it
    CLOSE_WAIT_S = 2,
    CLOSE_REASON_BYTES = 123,
};

struct spectator {
    struct lws *wsi;
    route *route; // NULL once it is closing
    spectator *next, **link;
    web_grant grant;
    bool started;
    byte_buffer introduction;  // until it has been sent
    byte_buffer last_messages; // which go before the close
    uint64_t offset;
    size_t message_bytes;    // so far, of the one that it is sending
    int64_t behind_since_us; // less the time it has earned; 0 while it has been sent everything
    int close_code;
    char close_reason[CLOSE_REASON_BYTES + 1];
};

static web *web_of(struct lws *wsi) {
    return http_context(wsi);
}

static void start_reading_if_due(spectator *s) {
    if (s->started || s->route->state_position < s->grant.from) return;
    channel_introduce(&s->route->channel, &s->introduction);
    s->offset = s->route->channel.state_offset;
    s->behind_since_us = clock_monotonic_us();
    s->started = true;
    lws_callback_on_writable(s->wsi);
}

static void join(spectator *s, route *r) {
    web *w = r->web;
    if (!r->spectators) {
        if (++w->last_epoch == 0) w->last_epoch = 1;
        r->wanted_epoch = w->last_epoch;
        w->wants_changed = true;
    }
    s->route = r;
    s->next = r->spectators;
    s->link = &r->spectators;
    if (s->next) s->next->link = &s->next;
    r->spectators = s;
    w->spectator_count++;
    http_keep(s->wsi, true);
    if (r->channel.has_state) start_reading_if_due(s);
}

static void release_grant(spectator *s) {
    const web_plan *plan = &web_of(s->wsi)->plan;
    if (s->grant.holder && plan->release) plan->release(plan->context, s->grant.holder);
    s->grant.holder = NULL;
}

static void leave(spectator *s) {
    release_grant(s);
    route *r = s->route;
    if (!r) return;
    s->route = NULL;
    buffer_free(&s->introduction);
    *s->link = s->next;
    if (s->next) s->next->link = s->link;
    r->web->spectator_count--;
    if (r->spectators) return;
    channel_clear(&r->channel);
    r->out_of_memory = false;
    r->wanted_epoch = 0;
    r->web->wants_changed = true;
}

// Tells the spectator why, if its socket takes it in time.
static void dismiss(spectator *s, int code, const char *reason) {
    leave(s);
    http_keep(s->wsi, false);
    s->close_code = code;
    text_copy(s->close_reason, sizeof s->close_reason, reason);
    lws_callback_on_writable(s->wsi);
    lws_set_timeout(s->wsi, PENDING_TIMEOUT_CLOSE_SEND, CLOSE_WAIT_S);
}

// Dismisses a spectator of the lowest rank, if that is below `rank`: the latest to have joined its
// view.
static void make_room(web *w, unsigned rank) {
    spectator *lowest = NULL;
    for (size_t i = 0; rank > 0 && i < w->route_count; i++) {
        for (spectator *s = w->routes[i].spectators; s; s = s->next) {
            if (s->grant.rank >= rank) continue;
            lowest = s;
            rank = s->grant.rank;
        }
    }
    if (!lowest) return;
    w->refused++;
    dismiss(lowest, CLOSE_TRY_LATER, "the server is full, and a spectator's ticket goes first");
}

static void welcome(struct lws *wsi, spectator *s) {
    web *w = web_of(wsi);
    s->wsi = wsi;
    w->socket_count++;
    uint32_t arena = 0;
    lockon_error refusal = {"refused"};
    int code = door_admit(&w->plan, w->listing, wsi, &arena, &s->grant, &refusal);
    if (code == 0 && w->spectator_count >= w->plan.max_spectators) make_room(w, s->grant.rank);
    if (code == 0 && w->spectator_count >= w->plan.max_spectators) {
        error_set(&refusal, "the limit of %u spectators is reached", w->plan.max_spectators);
        code = CLOSE_TRY_LATER;
    }
    if (code == 0) {
        join(s, &w->routes[(arena - 1) * FEED_VIEWS + s->grant.view]);
        return;
    }
    w->refused++;
    dismiss(s, code, refusal.message);
}

// The library keeps what the socket does not take, and calls again only once that has gone.
static bool send_raw(spectator *s, stream_bytes messages) {
    web_of(s->wsi)->sent_bytes += messages.size;
    return messages.size == 0 ||
           lws_write(s->wsi, (uint8_t *)messages.data, messages.size, LWS_WRITE_RAW) >= 0;
}

// False once it is time to close.
static bool send_goodbye(spectator *s) {
    if (s->last_messages.size == 0) {
        lws_close_reason(s->wsi, s->close_code, (uint8_t *)s->close_reason,
                         strlen(s->close_reason));
        return false;
    }
    bool sent = send_raw(s, (stream_bytes){s->last_messages.data, s->last_messages.size});
    buffer_free(&s->last_messages);
    lws_callback_on_writable(s->wsi);
    return sent;
}

static bool send_next(spectator *s) {
    if (s->close_code) return send_goodbye(s);
    if (!s->started) return true;
    if (s->introduction.failed) return false;

    const channel *c = &s->route->channel;
    bool sent;
    if (s->introduction.size > 0) {
        sent = send_raw(s, (stream_bytes){s->introduction.data, s->introduction.size});
        buffer_free(&s->introduction);
    } else {
        stream_bytes messages = channel_read(c, s->offset, WRITE_BYTES);
        sent = send_raw(s, messages);
        s->offset += messages.size;
        if (s->behind_since_us) s->behind_since_us += (int64_t)messages.size * EARNED_US_A_BYTE;
    }
    if (s->offset < channel_end(c))
        lws_callback_on_writable(s->wsi);
    else if (s->route->web->stopping)
        dismiss(s, CLOSE_STOPPING, "the server is stopping");
    else
        s->behind_since_us = 0;
    return sent;
}

// A message may come in pieces, whose sum is what the limit is on.
static void receive(spectator *s, void *bytes, size_t size) {
    if (!s->route) return;
    const web_plan *plan = &web_of(s->wsi)->plan;
    s->message_bytes += size;
    if (s->message_bytes + lws_remaining_packet_payload(s->wsi) > MAX_MESSAGE_BYTES) {
        lockon_error cause;
        error_set(&cause, "a message is limited to %d bytes", MAX_MESSAGE_BYTES);
        dismiss(s, CLOSE_TOO_LONG, cause.message);
        return;
    }
    if (lws_is_final_fragment(s->wsi)) s->message_bytes = 0;
    if (plan->receive) plan->receive(plan->context, bytes, size);
}

static int on_spectator(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                        size_t size) {
    spectator *s = user;
    switch (reason) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return http_confirm_upgrade(wsi, in);
    case LWS_CALLBACK_ESTABLISHED: welcome(wsi, s); return 0;
    case LWS_CALLBACK_SERVER_WRITEABLE: return send_next(s) ? 0 : -1;
    case LWS_CALLBACK_CLOSED:
        if (!s || !s->wsi) return 0;
        leave(s);
        buffer_free(&s->last_messages);
        web_of(wsi)->socket_count--;
        return 0;
    case LWS_CALLBACK_RECEIVE: receive(s, in, size); return 0;
    default: return 0;
    }
}

const struct lws_protocols spectator_protocol = {
    .name = "lockon",
    .callback = on_spectator,
    .per_session_data_size = sizeof(spectator),
    .rx_buffer_size = 2 * MAX_MESSAGE_BYTES,
    .tx_packet_size = 2 * WRITE_BYTES,
};

static void log_frame(void *context, const stream_frame *frame) {
    route *r = context;
    if (!channel_add(&r->channel, frame)) r->out_of_memory = true;
    if (frame->kind != STREAM_STATE || r->out_of_memory) return;
    r->state_position = r->position;
    for (spectator *s = r->spectators; s; s = s->next) start_reading_if_due(s);
}

static void warn(const web *w, const char *text) {
    if (w->plan.warn) w->plan.warn(w->plan.context, text);
}

// What was logged before the review is still its due: that may be how its match ended.
static void review(const web_plan *plan, spectator *s) {
    lockon_error refusal;
    if (!s->grant.holder || plan->review(plan->context, s->grant.holder, &refusal)) return;
    if (s->started && s->introduction.size == 0) {
        stream_bytes owed = channel_read(&s->route->channel, s->offset, WRITE_BYTES);
        buffer_append(&s->last_messages, owed.data, owed.size);
    }
    dismiss(s, CLOSE_REFUSED, refusal.message);
}

static void review_all(web *w) {
    for (size_t i = 0; w->plan.review && i < w->route_count; i++) {
        for (spectator *s = w->routes[i].spectators, *next; s; s = next) {
            next = s->next;
            review(&w->plan, s);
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
        if (p.size == 0) {
            review_all(w);
        } else if (p.epoch == r->wanted_epoch) {
            r->position = p.position;
            if (!stream_unpack(frames, log_frame, r, &error)) warn(w, error.message);
        }
    }
    w->taken = (byte_buffer){.data = full.data, .capacity = full.capacity};
}

static void serve_route(route *r, int64_t now_us) {
    if (r->broken_epoch == r->wanted_epoch || r->out_of_memory) {
        warn(r->web, "the web thread fell behind the feed; its spectators must reconnect");
        while (r->spectators) dismiss(r->spectators, CLOSE_TRY_LATER, "the server fell behind");
        return;
    }
    uint64_t end = channel_end(&r->channel), oldest = end;
    for (spectator *s = r->spectators, *next; s; s = next) {
        next = s->next;
        if (!s->started || s->offset == end) continue;
        if (s->behind_since_us == 0) s->behind_since_us = now_us;
        if (end - s->offset > MAX_BACKLOG_BYTES || now_us - s->behind_since_us > MAX_BEHIND_US) {
            r->web->dropped_slow++;
            dismiss(s, CLOSE_TRY_LATER, "too slow to keep up with the feed");
            continue;
        }
        if (s->offset < oldest) oldest = s->offset;
        lws_callback_on_writable(s->wsi);
    }
    if (r->spectators) channel_trim(&r->channel, oldest);
}

void spectators_deliver(web *w) {
    open_parcels(w);
    int64_t now_us = clock_monotonic_us();
    for (size_t i = 0; i < w->route_count; i++)
        if (w->routes[i].spectators) serve_route(&w->routes[i], now_us);
}

void spectators_dismiss(web *w) {
    for (size_t i = 0; i < w->route_count; i++) {
        for (spectator *s = w->routes[i].spectators, *next; s; s = next) {
            next = s->next;
            if (s->started)
                lws_callback_on_writable(s->wsi);
            else
                dismiss(s, CLOSE_STOPPING, "the server is stopping");
        }
    }
}
