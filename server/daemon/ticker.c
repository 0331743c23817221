#include "ticker.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "arrivals.h"
#include "os/clock.h"
#include "support/log.h"

enum {
    STALLED_AFTER_US = 1000000,
    LEAST_READ_INTERVAL_US = 1000,
    BUSY_READ_INTERVAL_US = 2000,
    USUAL_DATAGRAMS_A_TICK = 3, // from one connection, with room to spare
    NAPS_A_SECOND = 20,
    NAP_AFTER_US = 2000000,
    DESERTED_READ_EVERY_US = 500000,
};

pacer pacer_start(int32_t tick_rate, int64_t now_us) {
    assert(tick_rate > 0);
    return (pacer){.origin_us = now_us, .tick_rate = tick_rate};
}

int64_t pacer_due_after_us(const pacer *p, int32_t ticks) {
    return p->origin_us + (p->slot + ticks) * 1000000 / p->tick_rate;
}

int64_t pacer_due_us(const pacer *p) {
    return pacer_due_after_us(p, 0);
}

int64_t pacer_begin(pacer *p, int64_t now_us) {
    int64_t behind_us = now_us - pacer_due_us(p);
    if (behind_us <= PACER_CATCH_UP_US) return 0;
    int64_t skipped = behind_us * p->tick_rate / 1000000;
    p->slot += skipped;
    return skipped;
}

bool pacer_end(pacer *p, int64_t now_us) {
    p->slot++;
    return now_us > pacer_due_us(p);
}

bool ticker_is_healthy(void *context) {
    ticker *t = context;
    return clock_monotonic_us() - t->last_tick_us < STALLED_AFTER_US;
}

// ENet visits every slot for each read and each flush, even with nobody there. Its timeouts still
// need a turn now and then.
static bool network_can_wait(ticker *t, int64_t now_us) {
    struct pollfd game = {.fd = (int)transport_socket(t->transport), .events = POLLIN};
    if (now_us >= t->awake_until_us && now_us < t->next_deserted_read_us &&
        t->census->connections == 0 && poll(&game, 1, 0) == 0) {
        return true;
    }
    t->next_deserted_read_us = now_us + DESERTED_READ_EVERY_US;
    return false;
}

// On a busy core the last arena runs many milliseconds after the first. So the port is read again
// along the way: each arena gets the inputs that arrived until just before its own step, and its
// snapshots do not wait for the others. A flood ends that, or it would be read several times over.
static void run_arenas(ticker *t, int64_t began_us) {
    const uint64_t *datagrams = &transport_read_counters(t->transport)->datagrams_in;
    const uint64_t flood = *datagrams + (uint64_t)USUAL_DATAGRAMS_A_TICK * t->census->connections;
    arrivals_take(t->transport, t->host, began_us);
    int64_t now_us = clock_monotonic_us(), read_us = now_us;
    while (host_tick_next_arena(t->host, now_us)) {
        now_us = clock_monotonic_us();
        if (now_us - read_us < BUSY_READ_INTERVAL_US || *datagrams >= flood) continue;
        arrivals_take(t->transport, t->host, now_us); // which ends by sending what waits
        now_us = read_us = clock_monotonic_us();
    }
    transport_flush(t->transport, now_us);
}

static void run_tick(ticker *t, int64_t began_us) {
    tick_figures *ticks = &t->ticks;
    int64_t skipped = pacer_begin(&t->pacer, began_us);
    if (skipped > 0) {
        log_write(LOG_WARNING, "stall", "stalled for %.1f s, so %" PRId64 " ticks were skipped",
                  (double)skipped / t->pacer.tick_rate, skipped);
    }
    host_set_wall_time(t->host, clock_wall_us());
    if (network_can_wait(t, began_us))
        host_tick(t->host, began_us);
    else
        run_arenas(t, began_us);
    gate_follow_matches(t->gate, t->host);
    web_pump(t->web);

    int64_t ended_us = clock_monotonic_us();
    bool overran = pacer_end(&t->pacer, ended_us);
    ticks->late += overran || skipped > 0;
    ticks->skipped += (uint64_t)skipped;
    tick_figures_add(ticks, ended_us - began_us);
    t->last_tick_us = ended_us;
    t->after_tick(t->context, ended_us);
}

// Waking up is most of what a deserted server costs, so it runs a few ticks at a time. A newcomer's
// first datagram waits for one nap at most.
static void plan_nap(ticker *t, int64_t now_us) {
    uint64_t datagrams_in = transport_read_counters(t->transport)->datagrams_in;
    if (t->census->connections > 0 || datagrams_in != t->datagrams_in ||
        web_count(t->web).spectators > 0) {
        t->awake_until_us = now_us + NAP_AFTER_US;
    }
    t->datagrams_in = datagrams_in;
    if (now_us >= t->awake_until_us) t->napped_ticks = t->pacer.tick_rate / NAPS_A_SECOND - 1;
}

static void run_napped_ticks(ticker *t) {
    for (; t->napped_ticks > 0; t->napped_ticks--) {
        int64_t began_us = clock_monotonic_us();
        host_tick(t->host, began_us);
        pacer_end(&t->pacer, began_us);
        tick_figures_add(&t->ticks, clock_monotonic_us() - began_us);
    }
}

// Reading once a tick is cheapest, but a small receive buffer could overflow in that time.
static int64_t next_wake_us(const ticker *t, int64_t now_us) {
    int64_t due_us = pacer_due_after_us(&t->pacer, t->napped_ticks);
    int64_t reads = 1 + 2 * (int64_t)t->census->connections / t->datagram_room;
    if (reads == 1) return due_us;
    int64_t interval_us = 1000000 / t->pacer.tick_rate / reads;
    if (interval_us < LEAST_READ_INTERVAL_US) interval_us = LEAST_READ_INTERVAL_US;
    return now_us + interval_us + interval_us / 2 < due_us ? now_us + interval_us : due_us;
}

// libuv's own timers count whole milliseconds. Setting this one also clears its last expiry.
static void arm(const ticker *t, int64_t at_us) {
    int64_t wait_us = at_us - clock_monotonic_us();
    if (wait_us < 1) wait_us = 1; // 0 would stop it
    struct itimerspec wait = {.it_value = {wait_us / 1000000, wait_us % 1000000 * 1000}};
    timerfd_settime(t->timer, 0, &wait, NULL);
}

// One full tick at most, so that catching up does not starve signals and the control socket.
static void on_timer(uv_poll_t *poll, int status, int events) {
    (void)status;
    (void)events;
    ticker *t = poll->data;
    run_napped_ticks(t);
    int64_t now_us = clock_monotonic_us();
    if (now_us >= pacer_due_us(&t->pacer)) {
        run_tick(t, now_us);
        plan_nap(t, now_us);
    } else {
        arrivals_take(t->transport, t->host, now_us);
    }
    arm(t, next_wake_us(t, now_us));
}

bool ticker_start(ticker *t, uv_loop_t *loop, uint32_t tick_rate, lockon_error *error) {
    t->timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    if (t->timer < 0) return error_fail(error, "cannot make the tick timer: %s", strerror(errno));
    t->last_tick_us = clock_monotonic_us();
    t->pacer = pacer_start((int32_t)tick_rate, t->last_tick_us);
    t->running = true;
    uv_poll_init(loop, &t->timer_poll, t->timer);
    t->timer_poll.data = t;
    uv_poll_start(&t->timer_poll, UV_READABLE, on_timer);
    arm(t, pacer_due_us(&t->pacer));
    return true;
}

void ticker_stop(ticker *t) {
    if (!t->running) return;
    uv_close((uv_handle_t *)&t->timer_poll, NULL);
    close(t->timer);
}
