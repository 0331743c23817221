// Starts the daemon's parts in order, and stops them in reverse.
#include "service.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/file.h"

enum {
    SPARE_CONNECTIONS = 64, // for handshakes, and to tell a latecomer that the server is full
    HOUSEKEEPING_EVERY_US = 100000,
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

// ---- After each tick

static tick_thread_figures gather_figures(const service *s) {
    tick_thread_figures f = {.tick_rate = s->policy.config->tick_rate,
                             .ticks = s->ticker.ticks,
                             .census = s->census,
                             .play = *host_play_counters(s->host),
                             .sessions = *host_session_counters(s->host),
                             .transport = *transport_read_counters(s->transport),
                             .draining = host_is_draining(s->host),
                             .spool_full = s->reporting.refusing,
                             .reloads = s->reloads.succeeded,
                             .failed_reloads = s->reloads.failed,
                             .last_reload_failed = s->reloads.last_failed,
                             .bans = s->policy.bans.count,
                             .refused_allocations = s->fleet.refused_allocations,
                             .failed_agones_calls = s->fleet.failed_calls};
    if (s->control) {
        memcpy(f.control_outcomes, control_socket_outcomes(s->control), sizeof f.control_outcomes);
    }
    return f;
}

static void keep_house(service *s, int64_t now_us) {
    reporting_follow_spool(&s->reporting, s->host);
    // Agones is told, and sends SIGTERM in its own time.
    if (drain_follow(&s->drain, now_us) && !s->fleet.agones) uv_stop(&s->loop);
    fleet_keep_up(&s->fleet, &s->census, now_us);
    systemd_show_life(&s->systemd, now_us);
}

static void after_tick(void *context, int64_t now_us) {
    service *s = context;
    book_confirm(&s->bookings); // first, since it may take a match back
    s->census = host_take_census(s->host);
    tick_thread_figures figures = gather_figures(s);
    monitor_publish(s->monitor, &figures);
    control_socket_release_answers(s->control);
    if (now_us < s->next_housekeeping_us) return;
    s->next_housekeeping_us = now_us + HOUSEKEEPING_EVERY_US;
    keep_house(s, now_us);
}

// ---- Starting

static uint32_t connection_capacity(const config *c) {
    uint32_t wanted = c->server.spectators.max_game;
    for (uint32_t i = 0; i < c->arena_count; i++) wanted += c->arenas[i].size;
    return (wanted < MAX_CONNECTIONS ? wanted : MAX_CONNECTIONS) + SPARE_CONNECTIONS;
}

static uint32_t datagram_room(transport *t) {
    return transport_receive_buffer_bytes(t) / BUFFER_BYTES_A_DATAGRAM + 1;
}

static bool open_game_port(service *s, lockon_error *error) {
    const config *c = s->policy.config;
    s->transport = transport_listen(c->game_address, connection_capacity(c), &c->limits, error);
    if (!s->transport) return false;
    if (datagram_room(s->transport) < connection_capacity(c)) {
        log_write(LOG_WARNING, "receiveBuffer",
                  "the receive buffer is only %zu bytes, so it will be read between ticks too; "
                  "raise net.core.rmem_max to 4194304",
                  transport_receive_buffer_bytes(s->transport));
    }
    return true;
}

static bool open_control(service *s, lockon_error *error) {
    const char *path = s->policy.config->server.control;
    if (*path) s->control = control_socket_open(&s->loop, path, verbs_handle, &s->verbs, error);
    return !*path || s->control;
}

// Two daemons would write over each other's bans, and post each other's results. A directory that
// is named after the control socket is guarded by that, and is not made until it is needed.
static bool lock_state(service *s, lockon_error *error) {
    const char *path = s->policy.config->state_directory;
    if (s->policy.config->state_follows_control) return true;
    if (!directory_create(path, error)) return false;
    s->state_lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (s->state_lock < 0 || access(path, W_OK) != 0) {
        return error_fail(error, "cannot use the state directory %s: %s", path, strerror(errno));
    }
    return flock(s->state_lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           error_fail(error, "the state directory %s is in use by another daemon", path);
}

static bool open_state(service *s, lockon_error *error) {
    const config *c = s->policy.config;
    if (!c->state_directory[0]) return true;
    return lock_state(s, error) && policy_open_bans(&s->policy, error);
}

static bool open_spool(service *s, lockon_error *error) {
    const config *c = s->policy.config;
    const result_settings *results = &c->server.results;
    s->reporting.spool =
        spool_start(&(spool_plan){.state_directory = c->state_directory,
                                  .url = results->url,
                                  .keep = results->keep,
                                  .credentials = {&c->result_secrets, results->ca_file}},
                    error);
    return s->reporting.spool != NULL;
}

static bool open_recorder(service *s, lockon_error *error) {
    const record_settings *record = &s->policy.config->server.record;
    if (!record->directory[0]) return true;
    s->recorder = recorder_start(&(recorder_plan){.directory = record->directory,
                                                  .keep_bytes = (uint64_t)record->keep_mib << 20,
                                                  .warn = log_replay_warning},
                                 error);
    return s->recorder != NULL;
}

static bool open_arenas(service *s, lockon_error *error) {
    const config *c = s->policy.config;
    const spectator_settings *spectators = &c->server.spectators;
    host_plan plan = {.network = {s->transport, send_message, close_connection},
                      .observer = {&s->reporting, log_note, reporting_take_result,
                                   reporting_take_standing, reporting_withdraw},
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
    s->gate = gate_create(c->arena_count);
    if (!s->gate) return error_fail(error, "out of memory");
    host_set_wall_time(s->host, clock_wall_us());
    s->policy.host = s->host;
    s->policy.gate = s->gate;
    s->policy.transport = s->transport;
    s->policy.reporting = &s->reporting;
    policy_apply(&s->policy);
    return true;
}

static bool open_web(service *s, lockon_error *error) {
    const config *c = s->policy.config;
    const server_settings *server = &c->server;
    // An operator who has chosen the delay, even as 0 s, has chosen what strangers may see.
    bool live_by_default = c->delay_s == 0 && server->spectators.delay_s == SERVER_AUTO;
    web_plan plan = {.address = server->http.bind,
                     .port = server->http.port,
                     .arena_count = c->arena_count,
                     .max_spectators = server->spectators.max_web,
                     .how_to_share = live_by_default ? "set --spectator-delay" : NULL,
                     .warn = log_web_warning};
    s->web = gate_open_port(s->gate, plan, error);
    for (uint32_t n = 1; s->web && n <= c->arena_count; n++) {
        web_attach(s->web, n, host_feed(s->host, n));
        web_list(s->web, n, host_arena_status(s->host, n).name);
    }
    return s->web != NULL;
}

static bool start_ticks(service *s, lockon_error *error) {
    s->census = host_take_census(s->host);
    s->ticker = (ticker){.host = s->host,
                         .transport = s->transport,
                         .datagram_room = datagram_room(s->transport),
                         .gate = s->gate,
                         .web = s->web,
                         .after_tick = after_tick,
                         .context = s,
                         .census = &s->census};
    return ticker_start(&s->ticker, &s->loop, s->policy.config->tick_rate, error);
}

static bool open_monitor(service *s, lockon_error *error) {
    const listener_settings *at = &s->policy.config->server.metrics;
    tick_thread_figures figures = gather_figures(s);
    s->monitor = monitor_start(&(monitor_plan){.address = at->bind,
                                               .port = at->port,
                                               .started_s = clock_wall_us() / 1000000,
                                               .web = s->web,
                                               .recorder = s->recorder,
                                               .spool = s->reporting.spool,
                                               .context = &s->ticker,
                                               .healthy = ticker_is_healthy},
                               &figures, error);
    return s->monitor != NULL;
}

// No request is read until the loop runs, so this may follow the opening of the socket.
static void connect_verbs(service *s, const config_source *source) {
    const config *c = s->policy.config;
    s->bookings = (bookings){
        .host = s->host, .policy = &s->policy, .reporting = &s->reporting, .chores = &s->chores};
    s->banning =
        (banning){.policy = &s->policy, .host = s->host, .gate = s->gate, .chores.loop = &s->loop};
    s->reloads = (reloads){.source = source,
                           .policy = &s->policy,
                           .host = s->host,
                           .chores = &s->chores,
                           .arena_count = c->arena_count,
                           .restart_values = json_incref(c->restart_values)};
    s->drain = (drain){.host = s->host, .systemd = &s->systemd};
    s->verbs = (verbs){.host = s->host,
                       .gate = s->gate,
                       .policy = &s->policy,
                       .arena_count = c->arena_count,
                       .bookings = &s->bookings,
                       .banning = &s->banning,
                       .reloads = &s->reloads,
                       .drain = &s->drain,
                       .web = s->web,
                       .reporting = &s->reporting,
                       .late_ticks = &s->ticker.ticks.late,
                       .started_us = clock_monotonic_us(),
                       .delay_s = c->delay_s};
}

static bool join_fleet(service *s, lockon_error *error) {
    s->fleet = (fleet){.policy = &s->policy,
                       .bookings = &s->bookings,
                       .drain = &s->drain,
                       .spool = s->reporting.spool,
                       .chores = &s->chores};
    return fleet_start(&s->fleet, ticker_is_healthy, &s->ticker, error);
}

// The control socket comes first: a second daemon must not touch the state of the first.
static bool open_parts(service *s, lockon_error *error) {
    return open_control(s, error) && open_game_port(s, error) && open_state(s, error) &&
           open_spool(s, error) && open_recorder(s, error) && open_arenas(s, error) &&
           open_web(s, error) && start_ticks(s, error) && open_monitor(s, error) &&
           join_fleet(s, error);
}

bool service_start(service *s, const config_source *source, config *c, lockon_error *error) {
    *s = (service){
        .chores.loop = &s->loop, .state_lock = -1, .policy = {.config = c, .local = c->local}};
    int fault = uv_loop_init(&s->loop);
    if (fault) {
        config_destroy(c);
        return error_fail(error, "cannot start the event loop: %s", uv_strerror(fault));
    }
    if (!open_parts(s, error)) {
        service_stop(s, NULL);
        return false;
    }
    connect_verbs(s, source);
    return true;
}

void service_announce(service *s) {
    const config *c = s->policy.config;
    bool ticketed = c->ticket_secrets.count > 0;
    log_write(LOG_INFO, "start",
              "lockond " LOCKON_VERSION ": %u arena%s, %u seats, %u Hz, %s, spectator delay %g s",
              c->arena_count, c->arena_count == 1 ? "" : "s", host_take_census(s->host).seats,
              c->tick_rate, ticketed ? "tickets needed" : "no tickets", c->delay_s);
    if (ticketed && c->server.auth == AUTH_OPEN) {
        log_write(LOG_WARNING, "auth", "`auth: open` has no effect with a secret");
    }
    char game[TRANSPORT_ADDRESS_BYTES];
    log_announce("ready", "ready game=%s http=%s:%u metrics=%s:%u",
                 transport_address_text(transport_local_address(s->transport), game),
                 c->server.http.bind, web_port(s->web), c->server.metrics.bind,
                 monitor_port(s->monitor));
    s->systemd = systemd_open();
    systemd_notify(&s->systemd, "READY=1\nSTATUS=serving");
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
    control_socket_begin_stop(s->control);
    bool in_fleet = s->fleet.agones != NULL;
    systemd_notify(&s->systemd, "STOPPING=1");
    ticker_stop(&s->ticker);
    book_confirm_all(&s->bookings);
    if (s->host) say_goodbye(s);
    control_socket_release_answers(s->control);
    while (s->chores.current || s->banning.chores.current) uv_run(&s->loop, UV_RUN_ONCE);
    monitor_stop(s->monitor);
    fleet_stop(&s->fleet);
    if (s->web) web_stop(s->web);
    gate_destroy(s->gate);
    host_destroy(s->host);
    if (s->transport) transport_destroy(s->transport);
    if (s->recorder) recorder_stop(s->recorder);
    lockon_error failure;
    bool kept = reporting_stop(&s->reporting, in_fleet, &failure);
    if (s->state_lock >= 0) close(s->state_lock);
    control_socket_close(s->control, kept ? NULL : failure.message);
    uv_walk(&s->loop, close_handle, NULL);
    uv_run(&s->loop, UV_RUN_DEFAULT);
    uv_loop_close(&s->loop);
    systemd_close(&s->systemd);
    json_decref(s->reloads.restart_values);
    policy_free(&s->policy);
    return kept || error_fail(error, "%s", failure.message);
}
