// What an operator gives the daemon. Each input is sent to the control socket of a real service,
// which must answer every line. If it starts with "+", two players and a spectator are there
// already. Unless it is plainly a request, it is also a ban file, which must survive a round trip.
#include <string.h>
#include <unistd.h>

#include "access/ban_file.h"
#include "fuzz.h"
#include "standby.h"

enum { MAX_INPUT_BYTES = 4096, MAX_IDLE_TURNS = 1000 };

static void read_as_ban_file(const uint8_t *bytes, size_t size, const char *path) {
    ban_list list, again;
    lockon_error error;
    if (!ban_file_parse(&list, (const char *)bytes, size, &error)) return;
    REQUIRE(ban_file_write(&list, NULL, path, &error) && ban_file_read(&again, path, &error));
    json_t *written = bans_json(&list, 0), *read_back = bans_json(&again, 0);
    REQUIRE(json_equal(written, read_back));
    json_decref(written);
    json_decref(read_back);
    bans_free(&list);
    bans_free(&again);
}

static void check_answer(const char *line, size_t size) {
    json_t *answer = json_loadb(line, size, 0, NULL);
    const char *code, *message;
    if (!json_is_true(json_object_get(answer, "ok"))) {
        REQUIRE(!json_unpack(answer, "{s{ss ss}}", "error", "code", &code, "message", &message));
        REQUIRE(name_find(&admin_fault_names, code) > 0 && *message);
    }
    json_decref(answer);
}

// Returns how many came before the service hung up.
static size_t collect_answers(int caller) {
    static char line[1 << 20];
    for (size_t count = 0, size = 0, idle = 0;; idle++) {
        REQUIRE(idle < MAX_IDLE_TURNS);
        standby_turn();
        ssize_t read_bytes = recv(caller, line + size, sizeof line - size, MSG_DONTWAIT);
        if (read_bytes == 0) return count;
        if (read_bytes > 0) size += (size_t)read_bytes;
        for (const char *end; (end = memchr(line, '\n', size)); count++, idle = 0) {
            size_t taken = (size_t)(end - line) + 1;
            check_answer(line, taken);
            size -= taken;
            memmove(line, line + taken, size);
        }
    }
}

static void send_as_requests(const uint8_t *bytes, size_t size, const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, strlen(path));
    int caller = socket(AF_UNIX, SOCK_STREAM, 0);
    REQUIRE(connect(caller, (struct sockaddr *)&address, sizeof address) == 0);
    REQUIRE(send(caller, bytes, size, MSG_NOSIGNAL) == (ssize_t)size);
    shutdown(caller, SHUT_WR);
    size_t lines = size > 0 && bytes[size - 1] != '\n';
    for (size_t i = 0; i < size; i++) lines += bytes[i] == '\n';
    REQUIRE(collect_answers(caller) == lines);
    close(caller);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size > MAX_INPUT_BYTES) return 0;
    // Requests are text, and libFuzzer sees strcmp either way.
    fuzz_note_comparisons(false);
    const config *c = standby_start();
    size_t peopled = size > 0 && bytes[0] == '+';
    bool is_request = peopled || (size > 7 && memcmp(bytes, "{\"verb\"", 7) == 0);
    if (!is_request) read_as_ban_file(bytes, size, c->ban_path);
    if (peopled) standby_bring_visitors();
    send_as_requests(bytes + peopled, size - peopled, c->server.control);
    standby_reset();
    return 0;
}
