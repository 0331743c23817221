#include "control/control_socket.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

enum {
    MAX_LINE_BYTES = 128 << 10,
    MAX_CONTROL_CALLERS = 64, // past this, an idle connection is closed for each new one
    NEWCOMERS = 8,            // how many may be about to make their first request
};

// What a connection has shown of itself. The lowest is the first to give way to a new one.
typedef enum standing { STANDING_SILENT, STANDING_CALLER, STANDING_AWAITS_EXIT } standing;

// A connection has one call at a time, and is not read while it has one. So a caller that never
// reads its answers holds one line and one answer, and no more.
struct control_call {
    uv_pipe_t pipe;
    uv_write_t write;
    control_socket *socket;
    control_call *next;
    json_t *request;
    json_t *held_fields;
    char *answer;
    bool awaited;  // the handler has yet to answer
    bool held;     // it has, but the answer waits for a tick
    bool finished; // nothing more will be read
    bool watches_exit;
    standing standing;
    uint64_t last_turn; // when it connected or was last answered
    size_t size;
    char line[MAX_LINE_BYTES];
};

struct control_socket {
    uv_pipe_t listener;
    struct sockaddr_un address;
    control_handler *handler;
    void *context;
    control_call *calls;
    size_t handles; // open ones, the listener included
    bool stopping, closing;
    uint64_t turns;
    uint64_t outcomes[ADMIN_FAULT_COUNT];
};

static void take_next_line(control_call *call);

static void release_handle(control_socket *s) {
    if (--s->handles == 0) free(s);
}

static void on_call_closed(uv_handle_t *handle) {
    control_call *call = handle->data, **link = &call->socket->calls;
    while (*link != call) link = &(*link)->next;
    *link = call->next;
    release_handle(call->socket);
    free(call);
}

static bool is_open(const control_call *call) {
    return !uv_is_closing((const uv_handle_t *)&call->pipe);
}

static void hang_up(control_call *call) {
    if (is_open(call)) uv_close((uv_handle_t *)&call->pipe, on_call_closed);
}

static void on_written(uv_write_t *write, int status) {
    control_call *call = write->data;
    free(call->answer);
    call->answer = NULL;
    if (status < 0 || call->socket->closing || !is_open(call)) {
        hang_up(call);
    } else {
        take_next_line(call);
    }
}

static void send_answer(control_call *call, json_t *answer) {
    json_t *id = json_object_get(call->request, "id");
    if (id) json_object_set(answer, "id", id);
    call->answer = json_dumps(answer, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(answer);
    json_decref(call->request);
    call->request = NULL;
    call->awaited = false;
    call->last_turn = ++call->socket->turns;
    call->write.data = call;
    if (!call->answer) {
        hang_up(call);
        return;
    }
    uv_buf_t parts[] = {{.base = call->answer, .len = strlen(call->answer)},
                        {.base = "\n", .len = 1}};
    int status = uv_write(&call->write, (uv_stream_t *)&call->pipe, parts, 2, on_written);
    if (status < 0 || call->socket->closing) hang_up(call);
    if (status < 0) free(call->answer);
}

json_t *control_outcome(admin_fault fault, const char *message) {
    if (!fault) return json_pack("{sb}", "ok", true);
    char printable[sizeof(lockon_error)];
    return json_pack("{sb s{ss ss}}", "ok", false, "error",      //
                     "code", name_of(&admin_fault_names, fault), //
                     "message", text_printable(printable, sizeof printable, message));
}

void control_answer(control_call *call, json_t *fields) {
    json_t *answer = control_outcome(ADMIN_OK, NULL);
    json_object_update(answer, fields);
    json_decref(fields);
    call->socket->outcomes[ADMIN_OK]++;
    send_answer(call, answer);
}

void control_answer_after_tick(control_call *call, json_t *fields) {
    assert(call->awaited && !call->held);
    if (call->socket->stopping) {
        control_answer(call, fields);
    } else {
        call->held = true;
        call->held_fields = fields;
    }
}

void control_socket_release_answers(control_socket *s) {
    for (control_call *call = s ? s->calls : NULL; call; call = call->next) {
        if (!call->held) continue;
        call->held = false;
        control_answer(call, call->held_fields);
    }
}

void control_socket_begin_stop(control_socket *s) {
    if (s) s->stopping = true;
}

bool control_is_stopping(const control_call *call) {
    return call->socket->stopping;
}

void control_refuse(control_call *call, admin_fault fault, const char *message) {
    assert(fault != ADMIN_OK && fault < ADMIN_FAULT_COUNT && !call->held);
    call->socket->outcomes[fault]++;
    send_answer(call, control_outcome(fault, message));
}

void control_await_exit(control_call *call) {
    call->standing = STANDING_AWAITS_EXIT;
}

void control_watch_exit(control_call *call) {
    call->watches_exit = true;
    control_await_exit(call);
}

const uint64_t *control_socket_outcomes(const control_socket *s) {
    return s->outcomes;
}

static void handle_line(control_call *call, size_t size) {
    json_error_t fault;
    call->request = json_loadb(call->line, size, JSON_REJECT_DUPLICATES, &fault);
    call->size -= size;
    memmove(call->line, call->line + size, call->size);
    if (json_is_object(call->request)) {
        call->awaited = true;
        call->standing = STANDING_CALLER;
        call->socket->handler(call->socket->context, call, call->request);
        return;
    }
    lockon_error error;
    error_set(&error, "a request is one JSON object on one line: %s",
              call->request ? "this is an array" : fault.text);
    control_refuse(call, ADMIN_MALFORMED, error.message);
}

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    control_call *call = handle->data;
    *buffer = (uv_buf_t){.base = call->line + call->size, .len = MAX_LINE_BYTES - call->size};
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    control_call *call = stream->data;
    if (size < 0) call->finished = true;
    if (size > 0) call->size += (size_t)size;
    uv_read_stop(stream);
    take_next_line(call);
}

static void take_next_line(control_call *call) {
    const char *end = memchr(call->line, '\n', call->size);
    if (end) {
        handle_line(call, (size_t)(end - call->line) + 1);
    } else if (call->size == MAX_LINE_BYTES) {
        call->finished = true;
        call->size = 0;
        control_refuse(call, ADMIN_MALFORMED, "a request is limited to 128 KiB");
    } else if (call->finished && call->size > 0) {
        handle_line(call, call->size);
    } else if (call->finished || uv_read_start((uv_stream_t *)&call->pipe, lend_buffer, on_read)) {
        hang_up(call);
    }
}

// The connection to close for the sake of `newcomer`, or NULL if there is room. A few silent ones
// rank with the callers, since every caller begins as one.
static control_call *choose_surplus(const control_socket *s, control_call *newcomer) {
    size_t open = 0, silent = 0;
    for (const control_call *c = s->calls; c; c = c->next) {
        open += is_open(c);
        silent += is_open(c) && c->standing == STANDING_SILENT;
    }
    if (open <= MAX_CONTROL_CALLERS) return NULL;
    standing least = silent > NEWCOMERS ? STANDING_SILENT : STANDING_CALLER;
    control_call *chosen = newcomer;
    uint64_t lowest = UINT64_MAX;
    for (control_call *c = s->calls; c; c = c->next) {
        uint64_t rank = (c->standing > least ? c->standing : least) * s->turns + c->last_turn;
        if (c == newcomer || !is_open(c) || c->awaited || rank >= lowest) continue;
        chosen = c;
        lowest = rank;
    }
    return chosen;
}

// Does not wait for the refusal to be read, since this caller may never read.
static void turn_away(control_call *call) {
    if (!call->answer) {
        control_refuse(call, ADMIN_BUSY,
                       call->last_turn == call->socket->turns
                           ? "the control socket is limited to 64 connections"
                           : "this idle connection was closed to make room for another");
    }
    hang_up(call);
}

static void on_connection(uv_stream_t *listener, int status) {
    control_socket *s = listener->data;
    control_call *call = status == 0 ? malloc(sizeof *call) : NULL;
    if (!call) return;
    memset(call, 0, offsetof(control_call, line)); // most of the line is never touched
    call->socket = s;
    call->next = s->calls;
    s->calls = call;
    s->handles++;
    uv_pipe_init(listener->loop, &call->pipe, 0);
    call->pipe.data = call;
    if (uv_accept(listener, (uv_stream_t *)&call->pipe) < 0) {
        hang_up(call);
        return;
    }
    call->last_turn = ++s->turns;
    control_call *surplus = choose_surplus(s, call);
    if (surplus) turn_away(surplus);
    if (surplus != call) take_next_line(call);
}

static bool clear_path(const struct sockaddr_un *address, lockon_error *error) {
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) != 0) return true;
    if (!S_ISSOCK(status.st_mode))
        return error_fail(error, "something other than a socket is there");
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (probe < 0) return error_fail(error, "%s", strerror(errno));
    int cause = connect(probe, (const struct sockaddr *)address, sizeof *address) ? errno : 0;
    close(probe);
    if (cause == 0 || cause == EAGAIN) return error_fail(error, "in use by another daemon");
    if (cause != ECONNREFUSED) return error_fail(error, "%s", strerror(cause));
    return unlink(path) == 0 || error_fail(error, "%s", strerror(errno));
}

// Nobody can connect before listen, so nobody gets in before the mode is set.
static int listen_privately(const struct sockaddr_un *address, lockon_error *error) {
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (descriptor >= 0 &&
        bind(descriptor, (const struct sockaddr *)address, sizeof *address) == 0 &&
        chmod(address->sun_path, 0600) == 0 && listen(descriptor, SOMAXCONN) == 0) {
        return descriptor;
    }
    error_set(error, "%s", strerror(errno));
    if (descriptor >= 0) close(descriptor);
    return -1;
}

// Two daemons that start together must not take each other's new socket for a stale one, so they
// take turns by a lock on the directory. Anyone may lock a directory, hence the short patience.
static int claim_path(const struct sockaddr_un *address, lockon_error *error) {
    struct sockaddr_un copy = *address;
    int directory = open(dirname(copy.sun_path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int tries = 0; directory >= 0 && tries < 100; tries++) {
        if (flock(directory, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
        usleep(10000);
    }
    int descriptor = clear_path(address, error) ? listen_privately(address, error) : -1;
    if (directory >= 0) close(directory);
    return descriptor;
}

control_socket *control_socket_open(uv_loop_t *loop, const char *path, control_handler *handler,
                                    void *context, lockon_error *error) {
    control_socket *s = calloc(1, sizeof *s);
    int descriptor = -1;
    if (!s) {
        error_set(error, "out of memory");
    } else {
        text_copy(s->address.sun_path, sizeof s->address.sun_path, path);
        s->address.sun_family = AF_UNIX;
        descriptor = claim_path(&s->address, error);
    }
    if (descriptor < 0) {
        error_set(error, "cannot open the control socket %s: %s", path, error->message);
        free(s);
        return NULL;
    }
    s->handler = handler;
    s->context = context;
    s->handles = 1;
    uv_pipe_init(loop, &s->listener, 0);
    s->listener.data = s;
    uv_pipe_open(&s->listener, descriptor);
    uv_listen((uv_stream_t *)&s->listener, SOMAXCONN, on_connection);
    return s;
}

static void on_listener_closed(uv_handle_t *handle) {
    release_handle(handle->data);
}

// Nothing is sent to a caller that has stopped reading.
static void tell_exit(control_call *call, const char *failure) {
    json_t *outcome = control_outcome(failure ? ADMIN_FAILED : ADMIN_OK, failure);
    json_object_set_new(outcome, "exited", json_true());
    char *text = json_dumps(outcome, JSON_COMPACT);
    json_decref(outcome);
    if (!text) return;
    uv_buf_t parts[] = {{.base = text, .len = strlen(text)}, {.base = "\n", .len = 1}};
    uv_try_write((uv_stream_t *)&call->pipe, parts, 2);
    free(text);
}

void control_socket_close(control_socket *s, const char *failure) {
    if (!s) return;
    s->closing = true;
    unlink(s->address.sun_path);
    uv_close((uv_handle_t *)&s->listener, on_listener_closed);
    for (control_call *call = s->calls; call; call = call->next) {
        if (call->watches_exit && is_open(call)) tell_exit(call, failure);
        if (!call->awaited) hang_up(call);
    }
}
