// An HTTP port on libwebsockets, which answers one GET or HEAD for each connection. When it is
// full, a newcomer displaces the connection that has waited longest, so idle ones can keep nobody
// out.
//
// It has no thread: its owner calls http_serve from one, and the callbacks run inside that call.
#ifndef WEB_HTTP_H
#define WEB_HTTP_H

#include "lockon/types.h"

typedef struct http_server http_server;
struct lws;
struct lws_protocols;

typedef struct http_answer {
    unsigned status;
    const char *type; // NULL for plain text
    const char *body; // borrowed until the next request
    size_t size;
} http_answer;

typedef struct http_header {
    const char *name; // in lower case, with its colon
    const char *value;
} http_header;

typedef struct http_plan {
    const char *address; // numeric
    uint16_t port;       // 0 picks a free one
    uint32_t capacity;   // in connections
    void *context;
    http_answer (*answer)(void *context, struct lws *request, const char *path);
    const http_header *headers; // of every answer, up to one with no name; may be NULL
    // If there is a protocol, WebSockets at this path go to it.
    const char *socket_path;
    const struct lws_protocols *socket_protocol;
} http_plan;

// NULL if it cannot listen. The error has the cause alone, without the address.
http_server *http_open(const http_plan *plan, lockon_error *error);
void http_close(http_server *s); // NULL is harmless

uint16_t http_port(const http_server *s);

// Waits for something to happen, and deals with it. False if the server can do no more.
bool http_serve(http_server *s);

// Makes http_serve return. From any thread.
void http_wake(http_server *s);

http_answer http_text(unsigned status, const char *text);

#endif
