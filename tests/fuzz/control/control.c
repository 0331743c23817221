// What an operator gives the daemon. Each input is read as a ban file, which must then survive a
// round trip, and is sent to the control socket of a real service, which must answer every line.
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "access/ban_file.h"
#include "os/file.h"
#include "service.h"

enum { MAX_INPUT_BYTES = 4096, PATH_BYTES = 64 };

static char directory[] = "/tmp/lockon-fuzz-XXXXXX";
static char socket_path[PATH_BYTES], secret_path[PATH_BYTES], ban_path[PATH_BYTES];
static service served;

static const config_source source = {
    .overrides = {{"fuzz", "control", socket_path, true},
                  {"fuzz", "secretFile", secret_path, true},
                  {"fuzz", "stateDirectory", directory, true},
                  {"fuzz", "game.port", "0", false},
                  {"fuzz", "http.port", "0", false},
                  {"fuzz", "metrics.port", "0", false},
                  {"fuzz", "agones.enabled", "false", false},
                  {"fuzz", "arenas", "[{name: a}, {name: b, size: 2, bookedOnly: true}]", false},
                  {"fuzz", "maps.yard", "{match: {teams: [x, y]}}", false}},
    .override_count = 9};

static void require(bool holds) {
    if (!holds) abort();
}

static void start(void) {
    lockon_error error;
    config *c = config_load(&source, NULL, &error);
    require(c && service_start(&served, &source, c, &error));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *at) {
    (void)status, (void)type, (void)at;
    remove(path);
    return 0;
}

static void remove_tree(const char *path) {
    nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void clean_up(void) {
    service_stop(&served, NULL);
    remove_tree(directory);
}

static void set_up(void) {
    require(mkdtemp(directory));
    snprintf(socket_path, PATH_BYTES, "%s/control", directory);
    snprintf(secret_path, PATH_BYTES, "%s/secret", directory);
    snprintf(ban_path, PATH_BYTES, "%s/bans.json", directory);
    char line[SECRET_LINE_BYTES];
    secret made = secret_generate();
    secret_print(&made, line);
    require(file_replace(secret_path, line, strlen(line), 0600, NULL));
    start();
    atexit(clean_up);
}

// So that an input does the same whatever came before it.
static void reset(void) {
    bans_free(&served.policy.bans);
    unlink(ban_path);
    if (!host_is_draining(served.host) && host_take_census(served.host).matches == 0) return;
    service_stop(&served, NULL);
    remove_tree(store_at(directory).spool); // or results would pile up until the spool is full
    start();
}

static void read_as_ban_file(const uint8_t *bytes, size_t size) {
    ban_list list, again;
    lockon_error error;
    if (!ban_file_parse(&list, (const char *)bytes, size, &error)) return;
    require(ban_file_write(&list, NULL, ban_path, &error) &&
            ban_file_read(&again, ban_path, &error));
    json_t *written = bans_json(&list, 0), *read_back = bans_json(&again, 0);
    require(json_equal(written, read_back));
    json_decref(written);
    json_decref(read_back);
    bans_free(&list);
    bans_free(&again);
}

static void check_answer(const char *line, size_t size) {
    json_t *answer = json_loadb(line, size, 0, NULL);
    const char *code, *message;
    if (!json_is_true(json_object_get(answer, "ok"))) {
        require(json_unpack(answer, "{s{ss ss}}", "error", "code", &code, "message", &message) ==
                0);
        require(name_find(&admin_fault_names, code) > 0 && *message);
    }
    json_decref(answer);
}

// Returns how many came before the service hung up.
static size_t collect_answers(int caller) {
    static char line[1 << 20];
    for (size_t count = 0, size = 0;;) {
        uv_run(&served.loop, UV_RUN_NOWAIT);
        book_confirm(&served.bookings);
        control_socket_release_answers(served.control); // rather than wait for the tick
        ssize_t read_bytes = recv(caller, line + size, sizeof line - size, MSG_DONTWAIT);
        if (read_bytes == 0) return count;
        if (read_bytes > 0) size += (size_t)read_bytes;
        for (const char *end; (end = memchr(line, '\n', size)); count++) {
            size_t taken = (size_t)(end - line) + 1;
            check_answer(line, taken);
            size -= taken;
            memmove(line, line + taken, size);
        }
    }
}

static void send_as_requests(const uint8_t *bytes, size_t size) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, socket_path, sizeof socket_path);
    int caller = socket(AF_UNIX, SOCK_STREAM, 0);
    require(connect(caller, (struct sockaddr *)&address, sizeof address) == 0);
    require(send(caller, bytes, size, MSG_NOSIGNAL) == (ssize_t)size);
    shutdown(caller, SHUT_WR);
    size_t lines = size > 0 && bytes[size - 1] != '\n';
    for (size_t i = 0; i < size; i++) lines += bytes[i] == '\n';
    require(collect_answers(caller) == lines);
    close(caller);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size > MAX_INPUT_BYTES) return 0;
    if (!served.host) set_up();
    read_as_ban_file(bytes, size);
    send_as_requests(bytes, size);
    reset();
    return 0;
}
