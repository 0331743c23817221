// Starts the daemon's parts in order, and stops them in reverse.
#include "service.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "access/ban_file.h"
#include "access/leftovers.h"
#include "os/clock.h"
#include "os/file.h"
#include "results/reporting.h"

enum {
    SPARE_CONNECTIONS = 64, // for handshakes, and to tell a latecomer that the server is full
    GOODBYE_PATIENCE_US = 2000000,
    BUFFER_BYTES_A_DATAGRAM = 1024, // a small one, with the kernel's own bookkeeping
};

// ---- What the parts call

static void send_message(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                         size_t size) {
    transport_send(context, connection, channel, bytes, size, channel == CHANNEL_CONTROL);
}

static void close_connection(void *context, uint32_t connection) {
    transport_close(context, connection);
}

static void log_note(void *context, bool warning, const char *event, const char *text) {
    (void)context;
    log_write(warning ? LOG_WARNING : LOG_INFO, event, "%s", text);
}

static void log_web_warning(void *context, const char *text) {
    log_note(context, true, "web", text);
}

static void log_replay_warning(void *context, const char *text) {
    log_note(context, true, "replay", text);
}

static void print_metrics(void *context, FILE *out) {
    service *s = context;
    pthread_mutex_lock(&s->published_mutex);
    tick_thread_figures figures = s->published;
    pthread_mutex_unlock(&s->published_mutex);
    web_counts viewers = web_count(s->web);
    recorder_counts replays = s->recorder ? recorder_count(s->recorder) : (recorder_counts){0};
    spool_counts results = spool_count(s->spool);
    log_counters lines = log_count();
    metrics_print(out, &figures,
                  &(background_figures){.healthy = ticking_is_healthy(s),
                                        .started_s = s->started_wall_s,
                                        .web_viewers = viewers.viewers,
                                        .web_sent_bytes = viewers.sent_bytes,
                                        .web_refused = viewers.refused,
                                        .web_dropped_slow = viewers.dropped_slow,
                                        .web_overflows = viewers.overflows,
                                        .replay_bytes = replays.written_bytes,
                                        .failed_replays = replays.failed,
                                        .results_written = results.written,
                                        .results_delivered = results.delivered,
                                        .results_pending = results.unwritten + results.undelivered,
                                        .failed_result_writes = results.failed_writes,
                                        .failed_result_deliveries = results.failed_deliveries,
                                        .lost_results = results.lost,
                                        .recovered_results = results.recovered,
                                        .rolled_over_results = results.rolled_over,
                                        .uncollected_results = results.uncollected,
                                        .disk_failing = results.disk_refuses,
                                        .suppressed_log_lines = lines.suppressed,
                                        .dropped_log_lines = lines.dropped});
}

void service_apply_policy(service *s) {
    const config *c = s->config;
    bool ticketed = c->ticket_secrets.count > 0;
    host_policy policy = {.network = &c->server.network,
                          .secrets = ticketed ? &c->ticket_secrets : NULL,
                          .name = c->server.name,
                          .fleet = c->server.fleet,
                          .bans = &s->bans,
                          .private_feed = c->server.spectators.private_feed,
                          .open_cameras = s->local && !ticketed,
                          .join_timeout_s = c->server.limits.join_timeout_s,
                          .idle_timeout_s = c->server.limits.idle_timeout_s};
    host_set_policy(s->host, &policy);
    gate_set_policy(s->gate, &policy);
    transport_set_limits(s->transport, &c->limits);
    reporting_apply_settings(s);
    log_configure(c->server.log_least, c->server.log_form);
}

void service_drain(service *s, double timeout_s) {
    if (timeout_s >= 0) s->drain_deadline_us = clock_monotonic_us() + (int64_t)(timeout_s * 1e6);
    if (host_is_draining(s->host)) return;
    host_drain(s->host);
    log_write(LOG_INFO, "drain", "draining: no new players or matches");
    systemd_notify(&s->systemd, "STATUS=draining");
}

// ---- Starting

static uint32_t connection_capacity(const config *c) {
    uint32_t wanted = c->server.spectators.max_game;
    for (uint32_t i = 0; i < c->arena_count; i++) wanted += c->arenas[i].size;
    return (wanted < MAX_CONNECTIONS ? wanted : MAX_CONNECTIONS) + SPARE_CONNECTIONS;
}

static bool open_game_port(service *s, lockon_error *error) {
    const config *c = s->config;
    s->transport = transport_listen(c->game_address, connection_capacity(c), &c->limits, error);
    if (!s->transport) return false;
    s->datagram_room = transport_receive_buffer_bytes(s->transport) / BUFFER_BYTES_A_DATAGRAM + 1;
    if (s->datagram_room < connection_capacity(c)) {
        log_write(LOG_WARNING, "receiveBuffer",
                  "the receive buffer is only %zu bytes, so it will be read between ticks too; "
                  "raise net.core.rmem_max to 4194304",
                  transport_receive_buffer_bytes(s->transport));
    }
    return true;
}

static bool open_control(service *s, lockon_error *error) {
    const char *path = s->config->server.control;
    if (*path) s->control = control_socket_open(&s->loop, path, verbs_handle, s, error);
    return !*path || s->control;
}

// Two daemons would write over each other's bans, and post each other's results. A directory that
// is named after the control socket is guarded by that, and is not made until it is needed.
static bool lock_state(service *s, lockon_error *error) {
    const char *path = s->config->state_directory;
    if (s->config->state_follows_control) return true;
    if (!directory_create(path, error)) return false;
    s->state_lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (s->state_lock < 0 || access(path, W_OK) != 0) {
        return error_fail(error, "cannot use the state directory %s: %s", path, strerror(errno));
    }
    return flock(s->state_lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_fail(error, "the state directory %s is in use by another daemon", path);
}

static bool open_state(service *s, lockon_error *error) {
    const config *c = s->config;
    if (!c->state_directory[0]) return true;
    if (!lock_state(s, error)) return false;
    s->ban_path = strdup(c->ban_path);
    if (!s->ban_path) return error_fail(error, "out of memory");
    leftovers_remove_beside(s->ban_path);
    return ban_file_read(&s->bans, s->ban_path, error);
}

static bool open_recorder(service *s, lockon_error *error) {
    const record_settings *record = &s->config->server.record;
    if (!record->directory[0]) return true;
    s->recorder = recorder_start(&(recorder_plan){.directory = record->directory,
                                                  .keep_bytes = (uint64_t)record->keep_mib << 20,
                                                  .warn = log_replay_warning},
                                 error);
    return s->recorder != NULL;
}

static bool open_arenas(service *s, lockon_error *error) {
    const config *c = s->config;
    const spectator_settings *spectators = &c->server.spectators;
    host_plan plan = {.network = {s->transport, send_message, close_connection},
                      .observer = {s, log_note, reporting_take_result, reporting_take_standing,
                                   reporting_withdraw},
                      .policy.network = &c->server.network,
                      .connection_capacity = connection_capacity(c),
                      .spectator_capacity = spectators->max_game,
                      .arenas = c->arenas,
                      .arena_count = c->arena_count,
                      .feed = {.state_rate = spectators->state_rate,
                               .delay_ticks = (lockon_tick)ceil(c->delay_s * c->tick_rate),
                               .buffer_bytes = (size_t)spectators->buffer_mib << 20},
                      .recorder = s->recorder};
    seal_random(&plan.seed, sizeof plan.seed);
    s->host = host_create(&plan, error);
    if (!s->host) return false;
    s->gate = gate_create(s->arena_count);
    if (!s->gate) return error_fail(error, "out of memory");
    host_set_wall_time(s->host, clock_wall_us());
    service_apply_policy(s);
    return true;
}

static bool open_web(service *s, lockon_error *error) {
    const server_settings *server = &s->config->server;
    // An operator who has chosen the delay, even as 0 s, has chosen what strangers may see.
    bool live_by_default = s->delay_s == 0 && server->spectators.delay_s == SERVER_AUTO;
    web_plan plan = {.address = server->http.bind,
                     .port = server->http.port,
                     .arena_count = s->arena_count,
                     .max_viewers = server->spectators.max_web,
                     .how_to_share = live_by_default ? "set --spectator-delay" : NULL,
                     .warn = log_web_warning};
    s->web = gate_open_port(s->gate, plan, error);
    for (uint32_t n = 1; s->web && n <= s->arena_count; n++) {
        web_attach(s->web, n, host_feed(s->host, n));
    }
    return s->web != NULL;
}

static bool open_monitor(service *s, lockon_error *error) {
    const listener_settings *at = &s->config->server.metrics;
    s->monitor = monitor_start(
        &(monitor_plan){at->bind, at->port, s, print_metrics, ticking_is_healthy}, error);
    return s->monitor != NULL;
}

// The control socket comes first: a second daemon must not touch the state of the first.
static bool open_parts(service *s, lockon_error *error) {
    return open_control(s, error) && open_game_port(s, error) && open_state(s, error) &&
           reporting_start(s, error) && open_recorder(s, error) && open_arenas(s, error) &&
           open_web(s, error) && ticking_start(s, error) && open_monitor(s, error) &&
           fleet_start(s, error);
}

bool service_start(service *s, const config_source *source, config *c, lockon_error *error) {
    *s = (service){.source = source,
                   .config = c,
                   .arena_count = c->arena_count,
                   .delay_s = c->delay_s,
                   .local = c->local,
                   .started_us = clock_monotonic_us(),
                   .started_wall_s = clock_wall_us() / 1000000,
                   .timer = -1,
                   .state_lock = -1,
                   .chores.loop = &s->loop,
                   .ban_chores.loop = &s->loop,
                   .published_mutex = PTHREAD_MUTEX_INITIALIZER};
    int fault = uv_loop_init(&s->loop);
    if (fault) {
        config_destroy(c);
        return error_fail(error, "cannot start the event loop: %s", uv_strerror(fault));
    }
    s->fixed_settings = reload_fixed_settings(c);
    if (open_parts(s, error)) return true;
    service_stop(s, NULL);
    return false;
}

// ---- Stopping

static void say_goodbye(service *s) {
    host_stop(s->host, CLOSE_SHUTDOWN, "the server is shutting down");
    int64_t until_us = clock_monotonic_us() + GOODBYE_PATIENCE_US;
    for (int64_t now_us; (now_us = clock_monotonic_us()) < until_us;) {
        transport_event event;
        while (transport_poll(s->transport, now_us, &event)) {
            if (event.type == TRANSPORT_CONNECTED) transport_close(s->transport, event.peer);
        }
        transport_flush(s->transport, now_us);
        if (transport_closing_count(s->transport) == 0) return;
        transport_wait(s->transport, 10);
    }
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) uv_close(handle, NULL);
}

// The control socket goes last, so that its closing tells a caller that all is on disk.
bool service_stop(service *s, lockon_error *error) {
    s->stopping = true;
    bool in_fleet = s->agones != NULL;
    systemd_notify(&s->systemd, "STOPPING=1");
    ticking_stop(s);
    book_confirm_all(s);
    if (s->host) say_goodbye(s);
    verbs_release_answers(s);
    while (s->chores.current || s->ban_chores.current) uv_run(&s->loop, UV_RUN_ONCE);
    monitor_stop(s->monitor);
    agones_stop(s->agones);
    if (s->web) web_stop(s->web);
    gate_destroy(s->gate);
    host_destroy(s->host);
    if (s->transport) transport_destroy(s->transport);
    if (s->recorder) recorder_stop(s->recorder);
    lockon_error failure;
    bool kept = reporting_stop(s, in_fleet, &failure);
    if (s->state_lock >= 0) close(s->state_lock);
    control_socket_close(s->control, kept ? NULL : failure.message);
    uv_walk(&s->loop, close_handle, NULL);
    uv_run(&s->loop, UV_RUN_DEFAULT);
    uv_loop_close(&s->loop);
    systemd_close(&s->systemd);
    json_decref(s->fixed_settings);
    bans_free(&s->bans);
    free(s->ban_path);
    config_destroy(s->config);
    return kept || error_fail(error, "%s", failure.message);
}
