#include "standby.h"

#include <ftw.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "fuzz.h"
#include "os/clock.h"
#include "os/file.h"
#include "visitor.h"

enum { PATH_BYTES = 64, VISITORS = 3, TICK_RATE = 20, TICK_US = 1000000 / TICK_RATE };

static char directory[PATH_BYTES / 2], socket_path[PATH_BYTES], secret_path[PATH_BYTES];
static service served;
static host *playing; // in place of the service's own, which cannot be made again
static bool has_ticked;
static uint64_t carried_out; // requests, as of the last tick
static int64_t now_us;
static visitor visitors[VISITORS];

static const config_source source = {
    .overrides = {{"fuzz", "control", socket_path, true},
                  {"fuzz", "secretFile", secret_path, true},
                  {"fuzz", "stateDirectory", directory, true},
                  {"fuzz", "game.port", "0", false},
                  {"fuzz", "http.port", "0", false},
                  {"fuzz", "metrics.port", "0", false},
                  {"fuzz", "agones.enabled", "false", false},
                  {"fuzz", "tickRate", "20", false},
                  {"fuzz", "rules.maxObjects", "8", false},
                  {"fuzz", "maxProjectiles", "8", false},
                  {"fuzz", "arenas", "[{name: a, size: 4}, {name: b, size: 2, bookedOnly: true}]",
                   false},
                  {"fuzz", "maps.yard", "{match: {teams: [x, y]}}", false}},
    .override_count = 12};

// No crash is tried here, so nothing need reach a disk.
int __wrap_fsync(int descriptor) { // NOLINT(bugprone-reserved-identifier): the linker's name
    (void)descriptor;
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *at) {
    (void)status, (void)type, (void)at;
    remove(path);
    return 0;
}

static void remove_tree(const char *path) {
    nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void send_message(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                         size_t size) {
    (void)context;
    visitor_hear(&visitors[connection], channel, bytes, size);
}

static void close_connection(void *context, uint32_t connection) {
    (void)context, (void)connection;
}

static void make_host(void) {
    const config *c = served.policy.config;
    playing = host_create(&(host_plan){.network = {NULL, send_message, close_connection},
                                       .observer = {&served.reporting, NULL, reporting_take_result,
                                                    reporting_take_standing, reporting_withdraw},
                                       .policy.network = &c->server.network,
                                       .connection_capacity = VISITORS,
                                       .spectator_capacity = 1,
                                       .arenas = c->arenas,
                                       .arena_count = c->arena_count},
                          NULL);
    REQUIRE(playing);
    served.banning.host = served.policy.host = served.bookings.host = playing;
    served.reloads.host = served.verbs.host = playing;
    served.drain = (drain){.host = playing, .systemd = &served.systemd};
    policy_apply(&served.policy);
    host_set_wall_time(playing, clock_wall_us());
    has_ticked = false;
    now_us = 0;
}

static void clean_up(void) {
    host_destroy(playing);
    service_stop(&served, NULL);
    remove_tree(directory);
}

static void make_files(void) {
    snprintf(directory, sizeof directory, "%s/lockon-fuzz-XXXXXX",
             access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
    REQUIRE(mkdtemp(directory));
    snprintf(socket_path, PATH_BYTES, "%s/control", directory);
    snprintf(secret_path, PATH_BYTES, "%s/secret", directory);
    char line[SECRET_LINE_BYTES];
    secret made = secret_generate();
    secret_print(&made, line);
    REQUIRE(file_replace(secret_path, line, strlen(line), 0600, NULL));
}

const config *standby_start(void) {
    if (playing) return served.policy.config;
    make_files();
    lockon_error error;
    config *c = config_load(&source, NULL, &error);
    if (!c || !service_start(&served, &source, c, &error))
        fuzz_fail(__FILE__, __LINE__, error.message);
    uv_poll_stop(&served.ticker.timer_poll);
    make_host();
    atexit(clean_up);
    return c;
}

static void tick(void) {
    host_tick(playing, now_us += TICK_US);
    has_ticked = true;
}

void standby_bring_visitors(void) {
    static const char *const ids[VISITORS] = {"ana", "bo", "cy"};
    for (uint32_t i = 0; i < VISITORS; i++) {
        // They share a name, so that a loose search is ambiguous.
        ticket_claims claims = {TICKET_DEFAULT_AUDIENCE, clock_wall_us() / 1000000 + 3600,
                                .name = "twin", .spectator = i == 2, .arena = 1};
        text_copy(claims.player, sizeof claims.player, ids[i]);
        visitor_start(&visitors[i], &served.policy.config->ticket_secrets, &claims, TICK_RATE);
        host_connected(playing, i, 0x0a010203 + i, MAX_SNAPSHOT_BYTES, now_us);
        for (int said = 0; said < 3; said++) { // a hello, a proof and a join
            visitor_message m;
            visitor_speak(&visitors[i], &m);
            if (m.size) host_received(playing, i, m.channel, m.bytes, m.size, now_us);
        }
        REQUIRE(host_is_admitted(playing, i));
    }
    tick();
}

static bool has_chore(void) {
    return served.chores.current || served.banning.chores.current;
}

// Waiting, rather than spinning, also makes the order of events the same in each run.
void standby_turn(void) {
    uv_run(&served.loop, UV_RUN_NOWAIT);
    while (has_chore()) uv_run(&served.loop, UV_RUN_ONCE);
    for (book_confirm(&served.bookings); served.bookings.unconfirmed;
         book_confirm(&served.bookings))
        usleep(50);
    control_socket_release_answers(served.control);
    uint64_t count = control_socket_outcomes(served.control)[ADMIN_OK];
    if (count > carried_out && host_take_census(playing).matches) tick();
    carried_out = count;
}

static void restart_spool(void) {
    const config *c = served.policy.config;
    REQUIRE(spool_stop(served.reporting.spool, false) == 0);
    const result_store store = store_at(directory);
    remove_tree(store.spool);
    remove_tree(store.open);
    served.reporting.spool =
        spool_start(&(spool_plan){directory, "", .keep = c->server.results.keep}, NULL);
    REQUIRE(served.reporting.spool);
}

void standby_reset(void) {
    bans_free(&served.policy.bans);
    unlink(served.policy.ban_path);
    if (has_ticked || host_is_draining(playing)) {
        host_destroy(playing);
        for (int i = 0; i < VISITORS; i++) visitor_free(&visitors[i]);
        if (has_ticked) restart_spool();
        make_host();
    }
}
