// The Unix socket that takes one JSON object a line and answers each with one, in order.
#ifndef DAEMON_CONTROL_SOCKET_H
#define DAEMON_CONTROL_SOCKET_H

#include <jansson.h>
#include <uv.h>

#include "arena/admin.h"

typedef struct control_socket control_socket;

// One request that awaits its answer. It stays valid until then, even if the caller hangs up.
typedef struct control_call control_call;

// Must answer the call exactly once, now or later. `request` is an object, lent until then.
typedef void control_handler(void *context, control_call *call, json_t *request);

// Replaces a socket that nobody listens on, and refuses to replace anything else. `path` fits a
// socket's address.
control_socket *control_socket_open(uv_loop_t *loop, const char *path, control_handler *handler,
                                    void *context, lockon_error *error);

// Call after each tick. This and the next two do nothing with NULL.
void control_socket_release_answers(control_socket *s);

// No more ticks will come, so no later answer waits for one.
void control_socket_begin_stop(control_socket *s);

// Removes the socket. The memory goes once the loop has run and every call is answered. `failure`
// says what the stop could not do, or is NULL.
void control_socket_close(control_socket *s, const char *failure);

// {"ok": true} for ADMIN_OK, and otherwise {"ok": false, "error": {"code", "message"}}.
json_t *control_outcome(admin_fault fault, const char *message);

// Adds the fields of `fields`, which it takes, and which may be NULL.
void control_answer(control_call *call, json_t *fields);
void control_refuse(control_call *call, admin_fault fault, const char *message);

// As control_answer, but once a tick has run, so that the caller's next look sees the effect.
void control_answer_after_tick(control_call *call, json_t *fields);

bool control_is_stopping(const control_call *call);

// Its caller may stay connected, and silent, to learn when the daemon has stopped. Until its next
// request, it is the last to be closed as idle.
void control_await_exit(control_call *call);

// Its connection will be sent one more line, when the socket closes, to say how the stop went.
void control_watch_exit(control_call *call);

// How many answers there have been with each admin_fault.
const uint64_t *control_socket_outcomes(const control_socket *s);

#endif
