// Who is let in on the HTTP port, by where a request comes from and what it shows. Each function
// needs the request's headers, which the library keeps only until it is answered or upgraded.
#ifndef WEB_DOOR_H
#define WEB_DOOR_H

#include "listing.h"

struct lws;

// Close codes (docs/stream.md). Some clients reject 1013, the registered "try again later".
enum {
    CLOSE_STOPPING = 1001,
    CLOSE_TOO_LONG = 1009,
    CLOSE_REFUSED = 4403,
    CLOSE_NO_ARENA = 4404,
    CLOSE_TRY_LATER = 4503
};

// False, with the cause, if the plan keeps to this machine and the request is from beyond it.
bool door_is_open_to(const web_plan *plan, struct lws *request, lockon_error *refusal);

// The value of `name=` in the query, held in `buffer` of HTTP_MAX_HEADER_BYTES, or NULL.
const char *door_query_value(struct lws *wsi, const char *name, char *buffer);

// Who asks, with no arena. The ticket is kept in `buffer`, of HTTP_MAX_HEADER_BYTES.
web_request door_read(struct lws *request, char *buffer);

// Judges a request for the feed. Returns 0 with its arena and grant, or a close code and the cause.
int door_admit(const web_plan *plan, listing *arenas, struct lws *request, uint32_t *arena,
               web_grant *grant, lockon_error *refusal);

#endif
