// What the protocol behind an HTTP port's WebSockets needs of that port.
#ifndef WEB_HTTP_SOCKET_H
#define WEB_HTTP_SOCKET_H

#include <libwebsockets.h>

#include "web/http.h"

enum { HTTP_MAX_HEADER_BYTES = 8192 }; // of a request, with its address

// The context of the plan that the connection's port was opened with.
void *http_context(struct lws *connection);

// A connection that is kept gives way to no newcomer. Keep fewer than the port's capacity.
void http_keep(struct lws *connection, bool kept);

// The answer to LWS_CALLBACK_HTTP_CONFIRM_UPGRADE, which a new connection puts to this protocol.
int http_confirm_upgrade(struct lws *connection, const char *protocol);

// As http_serve, but waits for no longer than this.
bool http_serve_briefly(http_server *s, int64_t patience_us);

#endif
