// lockon ctl: turns a command line into one request on the control socket.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/text.h"
#include "ctl_print.h"
#include "os/flags.h"
#include "verbs.h"

#define PROGRAM "lockon ctl"

enum { ANSWER_PATIENCE_S = 60, MAX_SECONDS = 2000000000 };

static const char details[] =
    "Verbs:\n"
    "  status                 arenas, players, ping, loss and refused claims\n"
    "  book MATCH             keep an arena for a match: --arena, --mode, --map, --player,\n"
    "                         --no-show, --on-no-show\n"
    "  start|pause|resume|restart|end [MATCH]\n"
    "                         steer a match, or that of --arena; restart is of the round\n"
    "  kick PLAYER            by ticket id, name or playerId: --exact, --reason\n"
    "  ban PLAYER             or --address: --exact, --reason, --for\n"
    "  unban PLAYER           or --address\n"
    "  bans                   list them\n"
    "  reload                 read the settings and secrets again\n"
    "  drain                  let matches finish, then exit: --timeout, --wait\n";

// The field that a verb's operand fills.
static const struct ctl_verb {
    const char *name, *operand;
    bool loose; // the operand may be a name or a number too
} ctl_verbs[] = {
    {"status", NULL, false},     {"book", "matchId", false},   {"start", "matchId", false},
    {"pause", "matchId", false}, {"resume", "matchId", false}, {"restart", "matchId", false},
    {"end", "matchId", false},   {"kick", "player", true},     {"ban", "player", true},
    {"unban", "player", false},  {"bans", NULL, false},        {"reload", NULL, false},
    {"drain", NULL, false},
};

// Seconds are negative unless given.
typedef struct ctl_options {
    const char *socket_path, *arena, *mode, *map, *on_no_show, *reason, *address;
    flag_list players, operands;
    double no_show_s, for_s, timeout_s;
    bool json, wait, exact;
} ctl_options;

static void read_options(ctl_options *o, int argc, char **argv) {
    *o = (ctl_options){.no_show_s = -1, .for_s = -1, .timeout_s = -1};
    const flag flags[] = {
        {"control", "SOCKET", "the daemon's control socket", .text = &o->socket_path},
        {"json", NULL, "print the answer as it came", .on = &o->json},
        {"arena", "ARENA", "its number or name", .text = &o->arena},
        {"mode", "NAME", "a built-in mode, or one under `modes`", .text = &o->mode},
        {"map", "NAME", "one under `maps`", .text = &o->map},
        {"player", "ID[=TEAM]", "a place on the roster; repeat it", .list = &o->players},
        {"no-show", "D", "how long a booking waits [60s]", .seconds = &o->no_show_s, .min = 0.1,
         .max = 86400},
        {"on-no-show", "cancel|start", "what it does then [cancel]", .text = &o->on_no_show},
        {"exact", NULL, "PLAYER is an id, never a name or number", .on = &o->exact},
        {"reason", "TEXT", "what the player is told", .text = &o->reason},
        {"address", "IP[/BITS]", "in place of a player", .text = &o->address},
        {"for", "D", "how long a ban lasts [for good]", .seconds = &o->for_s, .min = 1,
         .max = MAX_SECONDS},
        {"timeout", "D", "end the matches that still run after this long", .seconds = &o->timeout_s,
         .max = 7 * 86400},
        {"wait", NULL, "return only once the daemon has stopped", .on = &o->wait},
        {0},
    };
    o->operands = flags_parse(&(usage){.name = PROGRAM,
                                       .operands = "VERB [MATCH|PLAYER]",
                                       .summary = "See and steer a running lockond.",
                                       .details = details,
                                       .flags = flags,
                                       .min_operands = 1,
                                       .max_operands = 2},
                              argc, argv);
}

// These return false for text that is not UTF-8.
static bool put_text(json_t *request, const char *key, const char *text) {
    return !text || json_object_set_new(request, key, json_string(text)) == 0;
}

static bool put_roster(json_t *request, const flag_list *players) {
    if (players->count == 0) return true;
    json_t *roster = json_array();
    for (size_t i = 0; i < players->count; i++) {
        const char *text = players->items[i], *equals = strrchr(text, '=');
        bool has_team = equals && equals[1]; // a base64 id can end with one
        json_array_append_new(roster, has_team
                                          ? json_pack("{ss% ss}", "player", text,
                                                      (size_t)(equals - text), "team", equals + 1)
                                          : json_string(text));
    }
    json_object_set_new(request, "roster", roster);
    return json_array_size(roster) == players->count;
}

static void put_seconds(json_t *request, const char *key, double seconds) {
    if (seconds >= 0) json_object_set_new(request, key, json_real(seconds));
}

// The daemon refuses a field that the verb does not take.
static bool fill_request(json_t *request, const ctl_options *o, lockon_error *error) {
    const struct ctl_verb *v = ctl_verbs, *end = v + sizeof ctl_verbs / sizeof *ctl_verbs;
    const char *name = o->operands.items[0];
    const char *operand = o->operands.count > 1 ? o->operands.items[1] : NULL;
    while (v < end && strcmp(v->name, name) != 0) v++;
    if (v == end) return error_fail(error, "unknown verb '%s'; see " PROGRAM " --help", name);
    if (operand && !v->operand) return error_fail(error, "%s takes no '%s'", name, operand);
    if (o->wait && strcmp(name, "drain") != 0) return error_fail(error, "only drain takes --wait");
    if (!o->socket_path) return error_fail(error, "needs --control SOCKET");
    if (v->loose && !o->exact) json_object_set_new(request, "loose", json_true());
    put_seconds(request, "noShowSeconds", o->no_show_s);
    put_seconds(request, "seconds", o->for_s);
    put_seconds(request, "timeoutSeconds", o->timeout_s);
    return (put_text(request, "verb", name) && put_text(request, v->operand, operand) &&
            put_text(request, "arena", o->arena) && put_text(request, "mode", o->mode) &&
            put_text(request, "map", o->map) && put_text(request, "onNoShow", o->on_no_show) &&
            put_text(request, "reason", o->reason) && put_text(request, "address", o->address) &&
            put_roster(request, &o->players)) ||
           error_fail(error, "an argument is not UTF-8");
}

static void set_patience(int descriptor, time_t seconds) {
    struct timeval patience = {.tv_sec = seconds};
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
}

static FILE *connect_to(const char *path, lockon_error *error) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    errno = ENAMETOOLONG;
    bool fits = text_copy(address.sun_path, sizeof address.sun_path, path);
    int descriptor = fits ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1;
    if (descriptor >= 0) set_patience(descriptor, ANSWER_PATIENCE_S);
    bool connected =
        descriptor >= 0 && connect(descriptor, (struct sockaddr *)&address, sizeof address) == 0;
    FILE *stream = connected ? fdopen(descriptor, "r") : NULL;
    if (stream) return stream;
    error_set(error, "cannot reach a daemon at %s: %s", path, strerror(errno));
    if (descriptor >= 0) close(descriptor);
    return NULL;
}

static int send_piece(const char *bytes, size_t size, void *stream) {
    return send(fileno(stream), bytes, size, MSG_NOSIGNAL) == (ssize_t)size ? 0 : -1;
}

// A daemon that refuses the connection says why before it hangs up, so a failed send reads on.
static json_t *ask(FILE *stream, json_t *request, lockon_error *error) {
    char *line = json_dumps(request, JSON_COMPACT);
    if (line && send_piece(line, strlen(line), stream) == 0) send_piece("\n", 1, stream);
    free(line);
    errno = 0;
    json_t *answer = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL);
    if (answer) return answer;
    error_set(error, errno == EAGAIN ? "the daemon did not answer within a minute"
                                     : "the daemon hung up without an answer");
    return NULL;
}

static int report(const ctl_options *o, json_t *answer) {
    bool ok = json_is_true(json_object_get(answer, "ok"));
    if (o->json) {
        json_dumpf(answer, stdout, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else if (ok) {
        ctl_print_answer(o->operands.items[0], answer);
    }
    if (program_finish_output(PROGRAM) != EXIT_OK) return EXIT_FAILED;
    if (ok) return EXIT_OK;
    const char *code = "failed", *message = "the answer has no cause";
    json_unpack(answer, "{s{ss ss}}", "error", "code", &code, "message", &message);
    return program_fail(PROGRAM, strcmp(code, "invalid") == 0 ? EXIT_USAGE : EXIT_FAILED, "%s (%s)",
                        message, code);
}

// False if the daemon is too old to say how its stop went. Any other fault shows in the next
// answer.
static bool watch_exit(FILE *stream) {
    json_t *request = json_pack("{ss}", "verb", "watchExit"), *answer = ask(stream, request, NULL);
    bool watching = json_is_true(json_object_get(answer, "ok"));
    json_decref(request);
    json_decref(answer);
    return watching;
}

// The daemon hangs up as the last thing it does, unless it is turning this connection away.
static int wait_for_exit(FILE *stream, bool watching) {
    set_patience(fileno(stream), 0);
    json_t *last = json_loadf(stream, 0, NULL);
    const char *cause = "the daemon died before it had stopped in good order";
    json_unpack(last, "{s{ss}}", "error", "message", &cause);
    if (last && !json_object_get(last, "exited"))
        cause = "the daemon has not stopped: too many wait for it";
    bool ok = last ? json_is_true(json_object_get(last, "ok")) : !watching;
    int code = ok ? EXIT_OK : program_fail(PROGRAM, EXIT_FAILED, "%s", cause);
    json_decref(last);
    return code;
}

static int converse(const ctl_options *o, json_t *request) {
    lockon_error error;
    FILE *stream = connect_to(o->socket_path, &error);
    bool watching = stream && o->wait && watch_exit(stream);
    json_t *answer = stream ? ask(stream, request, &error) : NULL;
    int code = answer ? report(o, answer) : program_fail(PROGRAM, EXIT_FAILED, "%s", error.message);
    json_decref(answer);
    if (!stream) return code;
    if (code == EXIT_OK && o->wait) code = wait_for_exit(stream, watching);
    fclose(stream);
    return code;
}

int verb_ctl(int argc, char **argv) {
    ctl_options o;
    read_options(&o, argc, argv);
    lockon_error error;
    json_t *request = json_object();
    int code = fill_request(request, &o, &error)
                   ? converse(&o, request)
                   : program_fail(PROGRAM, EXIT_USAGE, "%s", error.message);
    json_decref(request);
    return code;
}
