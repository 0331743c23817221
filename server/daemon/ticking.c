// The tick clock, and what happens on each of its beats.
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "os/clock.h"
#include "results/reporting.h"
#include "service.h"

enum {
    STALLED_AFTER_US = 1000000,
    HOUSEKEEPING_EVERY_US = 100000,
    LEAST_READ_INTERVAL_US = 1000,
    NAPS_A_SECOND = 20,
    NAP_AFTER_US = 2000000,
    DESERTED_READ_EVERY_US = 500000,
};

bool ticking_is_healthy(void *context) {
    service *s = context;
    return clock_monotonic_us() - s->last_tick_us < STALLED_AFTER_US;
}

static close_reason reason_for(transport_cause cause) {
    if (cause == TRANSPORT_PEER_LEFT) return CLOSE_LEFT;
    if (cause == TRANSPORT_FULL) return CLOSE_FULL;
    return cause == TRANSPORT_BACKLOG ? CLOSE_BACKLOG : CLOSE_TIMED_OUT;
}

static void receive(service *s, int64_t now_us) {
    transport *t = s->transport;
    for (transport_event e; transport_poll(t, now_us, &e);) {
        switch (e.type) {
        case TRANSPORT_CONNECTED:
            host_connected(s->host, e.peer, transport_peer_address(t, e.peer).ip,
                           transport_message_limit(t, e.peer), now_us);
            break;
        case TRANSPORT_MESSAGE:
            host_received(s->host, e.peer, (uint8_t)e.channel, e.bytes, e.size, now_us);
            if (e.channel == CHANNEL_CONTROL && host_is_admitted(s->host, e.peer)) {
                transport_vouch(t, e.peer);
            }
            break;
        case TRANSPORT_CLOSED:
            host_disconnected(s->host, e.peer, reason_for(e.cause), transport_cause_text(e.cause));
            break;
        }
    }
}

// A scrape that holds the lock just gets this tick's figures with the next.
static void publish_figures(service *s) {
    tick_thread_figures *f = &s->figures;
    f->census = host_take_census(s->host);
    f->play = *host_play_counters(s->host);
    f->sessions = *host_session_counters(s->host);
    f->transport = *transport_read_counters(s->transport);
    f->draining = host_is_draining(s->host);
    f->bans = s->bans.count;
    if (s->control) {
        memcpy(f->control_outcomes, control_socket_outcomes(s->control),
               sizeof f->control_outcomes);
    }
    if (pthread_mutex_trylock(&s->published_mutex) != 0) return;
    s->published = *f;
    pthread_mutex_unlock(&s->published_mutex);
}

static void follow_drain(service *s, int64_t now_us) {
    if (!host_is_draining(s->host) || s->drained) return;
    if (s->drain_deadline_us && now_us >= s->drain_deadline_us) host_abort_matches(s->host);
    if (!host_is_quiet(s->host)) return;
    s->drained = true;
    log_write(LOG_INFO, "drain", "drained");
    if (!s->agones) uv_stop(&s->loop); // Agones is told, and sends SIGTERM in its own time
}

static void keep_house(service *s, int64_t now_us) {
    if (now_us < s->next_housekeeping_us) return;
    s->next_housekeeping_us = now_us + HOUSEKEEPING_EVERY_US;
    reporting_follow_spool(s);
    follow_drain(s, now_us);
    fleet_keep_up(s, now_us);
    systemd_show_life(&s->systemd, now_us);
}

// ENet visits every slot for each read and each flush, even with nobody there. Its timeouts still
// need a turn now and then.
static bool network_can_wait(service *s, int64_t now_us) {
    struct pollfd game = {.fd = (int)transport_socket(s->transport), .events = POLLIN};
    if (now_us >= s->awake_until_us && now_us < s->next_deserted_read_us &&
        s->figures.census.connections == 0 && poll(&game, 1, 0) == 0) {
        return true;
    }
    s->next_deserted_read_us = now_us + DESERTED_READ_EVERY_US;
    return false;
}

static void run_tick(service *s, int64_t began_us) {
    tick_figures *ticks = &s->figures.ticks;
    int64_t skipped = pacer_begin(&s->pacer, began_us);
    if (skipped > 0) {
        log_write(LOG_WARNING, "stall", "stalled for %.1f s, so %" PRId64 " ticks were skipped",
                  (double)skipped / s->pacer.tick_rate, skipped);
    }
    host_set_wall_time(s->host, clock_wall_us());
    bool networked = !network_can_wait(s, began_us);
    if (networked) receive(s, began_us);
    host_tick(s->host, began_us);
    if (networked) transport_flush(s->transport, began_us);
    gate_follow_matches(s->gate, s->host);
    web_pump(s->web);

    int64_t ended_us = clock_monotonic_us();
    bool overran = pacer_end(&s->pacer, ended_us);
    ticks->late += overran || skipped > 0;
    ticks->skipped += (uint64_t)skipped;
    tick_figures_add(ticks, ended_us - began_us);
    s->last_tick_us = ended_us;
    book_confirm(s);
    publish_figures(s);
    verbs_release_answers(s);
    keep_house(s, ended_us);
}

// Waking up is most of what a deserted server costs, so it runs a few ticks at a time. A newcomer's
// first datagram waits for one nap at most.
static void plan_nap(service *s, uint64_t datagrams_before, int64_t now_us) {
    const tick_thread_figures *f = &s->figures;
    if (f->census.connections > 0 || f->transport.datagrams_in != datagrams_before ||
        web_count(s->web).viewers > 0) {
        s->awake_until_us = now_us + NAP_AFTER_US;
    }
    if (now_us >= s->awake_until_us) s->napped_ticks = s->pacer.tick_rate / NAPS_A_SECOND - 1;
}

static void run_napped_ticks(service *s) {
    for (; s->napped_ticks > 0; s->napped_ticks--) {
        int64_t began_us = clock_monotonic_us();
        host_tick(s->host, began_us);
        pacer_end(&s->pacer, began_us);
        tick_figures_add(&s->figures.ticks, clock_monotonic_us() - began_us);
    }
}

// Reading once a tick is cheapest, but a small receive buffer could overflow in that time.
static int64_t next_wake_us(const service *s, int64_t now_us) {
    int64_t due_us = pacer_due_after_us(&s->pacer, s->napped_ticks);
    int64_t reads = 1 + 2 * (int64_t)s->figures.census.connections / s->datagram_room;
    if (reads == 1) return due_us;
    int64_t interval_us = 1000000 / s->pacer.tick_rate / reads;
    if (interval_us < LEAST_READ_INTERVAL_US) interval_us = LEAST_READ_INTERVAL_US;
    return now_us + interval_us + interval_us / 2 < due_us ? now_us + interval_us : due_us;
}

// libuv's own timers count whole milliseconds. Setting this one also clears its last expiry.
static void arm(const service *s, int64_t at_us) {
    int64_t wait_us = at_us - clock_monotonic_us();
    if (wait_us < 1) wait_us = 1; // 0 would stop it
    struct itimerspec wait = {.it_value = {wait_us / 1000000, wait_us % 1000000 * 1000}};
    timerfd_settime(s->timer, 0, &wait, NULL);
}

// One full tick at most, so that catching up does not starve signals and the control socket.
static void on_timer(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    service *s = poll->data;
    run_napped_ticks(s);
    int64_t now_us = clock_monotonic_us();
    if (now_us >= pacer_due_us(&s->pacer)) {
        uint64_t datagrams_before = s->figures.transport.datagrams_in;
        run_tick(s, now_us);
        plan_nap(s, datagrams_before, now_us);
    } else {
        receive(s, now_us);
    }
    arm(s, next_wake_us(s, now_us));
}

bool ticking_start(service *s, lockon_error *error) {
    s->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (s->timer < 0) return error_fail(error, "cannot make the tick timer: %s", strerror(errno));
    s->last_tick_us = clock_monotonic_us();
    s->pacer = pacer_start((int32_t)s->config->tick_rate, s->last_tick_us);
    s->figures.tick_rate = s->config->tick_rate;
    publish_figures(s);
    uv_poll_init(&s->loop, &s->timer_poll, s->timer);
    s->timer_poll.data = s;
    uv_poll_start(&s->timer_poll, UV_READABLE, on_timer);
    arm(s, pacer_due_us(&s->pacer));
    return true;
}

void ticking_stop(service *s) {
    if (s->timer < 0) return;
    uv_close((uv_handle_t *)&s->timer_poll, NULL);
    close(s->timer);
}
