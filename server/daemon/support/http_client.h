// Outgoing HTTP, for worker threads. libcurl and the thirty libraries behind it cost megabytes of
// resident memory, so they are loaded only by a daemon that needs them.
#ifndef DAEMON_HTTP_CLIENT_H
#define DAEMON_HTTP_CLIENT_H

#include "lockon/types.h"

// Call on the main thread before any request. Further calls do nothing.
bool http_client_load(lockon_error *error);

enum { HTTP_NO_CANCEL = -1 };

typedef struct http_request {
    const char *method, *url;
    const char *json;           // the body, or NULL
    const char *const *headers; // optional; ends with NULL
    const char *ca_file;        // optional; the only authorities that HTTPS then trusts
    bool direct;                // ignores the proxy that the environment names
    long timeout_ms;            // 0 for none
    int cancel_descriptor;      // the request is abandoned once this is readable
    // Optional. Takes the body of the answer as it arrives; returns false to give up.
    bool (*receive)(void *context, const char *bytes, size_t size);
    void (*connecting)(void *context); // optional; called once the host's address is known
    void *context;
} http_request;

// Blocks. Returns the status of the answer, or 0 if none came whole. Unless the status is 2xx,
// `error` says what happened. Redirects are not followed.
long http_send(const http_request *request, lockon_error *error);

bool http_cancelled(const http_request *request);

static inline bool http_succeeded(long status) {
    return status / 100 == 2;
}

#endif
