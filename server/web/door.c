#include "door.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "http_socket.h"
#include "provenance.h"

bool door_is_open_to(const web_plan *plan, struct lws *request, lockon_error *refusal) {
    const char *foreign = plan->how_to_share ? provenance_foreign(request) : NULL;
    if (!foreign) return true;
    error_set(refusal, "this feed is for its own machine, not for %s; to share it, %s", foreign,
              plan->how_to_share);
    if (plan->warn) plan->warn(plan->context, refusal->message);
    return false;
}

// The value of `name=` in the query, held in `buffer`, or NULL.
static const char *query_value(struct lws *wsi, const char *name, char *buffer) {
    size_t length = strlen(name);
    for (int i = 0;; i++) {
        if (lws_hdr_copy_fragment(wsi, buffer, HTTP_MAX_HEADER_BYTES, WSI_TOKEN_HTTP_URI_ARGS, i) <
            0)
            return NULL;
        if (strncmp(buffer, name, length) == 0 && buffer[length] == '=') return buffer + length + 1;
    }
}

int door_admit(const web_plan *plan, struct lws *request, uint32_t *arena, web_grant *grant,
               lockon_error *refusal) {
    if (!door_is_open_to(plan, request, refusal)) return CLOSE_REFUSED;
    char buffer[HTTP_MAX_HEADER_BYTES];
    const char *text = query_value(request, "arena", buffer);
    unsigned long number = !text                              ? 1
                           : text[strspn(text, "0123456789")] ? 0
                                                              : strtoul(text, NULL, 10);
    if (number < 1 || number > plan->arena_count) {
        error_set(refusal, "no such arena: this server has 1 to %u", plan->arena_count);
        return CLOSE_NO_ARENA;
    }
    *arena = (uint32_t)number;
    const char *ticket = query_value(request, "ticket", buffer);
    web_request asked = {.arena = *arena,
                         .ticket = ticket && *ticket ? ticket : NULL,
                         .peer_ip = provenance_peer_ip(request),
                         .forwarded_ip = provenance_forwarded_ip(request)};
    return !plan->admit || plan->admit(plan->context, &asked, grant, refusal) ? 0 : CLOSE_REFUSED;
}
