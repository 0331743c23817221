// The Unix socket that takes one JSON object a line and answers each with one, in order.
#ifndef DAEMON_CONTROL_SOCKET_H
#define DAEMON_CONTROL_SOCKET_H

#include <jansson.h>
#include <uv.h>

#include "lockon/types.h"

enum { MAX_CONTROL_CALLERS = 64 };

typedef struct control_socket control_socket;

// One request that awaits its answer. It stays valid until then, even if the caller hangs up.
typedef struct control_call control_call;

// Must answer the call exactly once, now or later. `request` is an object, lent until then.
typedef void control_handler(void *context, control_call *call, json_t *request);

// Replaces a socket that nobody listens on, and refuses to replace anything else.
control_socket *control_socket_open(uv_loop_t *loop, const char *path, control_handler *handler,
                                    void *context, lockon_error *error);

// Removes the socket. The memory goes once the loop has run and every call is answered.
void control_socket_close(control_socket *s);

// Answers {"ok": true} with the fields of `fields`, which it takes, and which may be NULL.
void control_answer(control_call *call, json_t *fields);

// Answers {"ok": false, "error": {"code", "message"}}.
void control_refuse(control_call *call, const char *code, const char *message);

#endif
