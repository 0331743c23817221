#include "door.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "http_socket.h"

enum { NAME_BYTES = 256, LOOPBACK_NETWORK = 127 };

bool web_is_loopback(const char *host) {
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, host, &v4) == 1) return ntohl(v4.s_addr) >> 24 == LOOPBACK_NETWORK;
    if (inet_pton(AF_INET6, host, &v6) == 1) return IN6_IS_ADDR_LOOPBACK(&v6);
    // No name server is asked about these (RFC 6761), so nobody else can have a page there.
    const char *last_dot = strrchr(host, '.');
    return strcasecmp(last_dot ? last_dot + 1 : host, "localhost") == 0;
}

// Whether all of the text is HOST or HOST:PORT, on loopback. It is cut up in the process.
static bool names_this_machine(char *authority) {
    bool bracketed = *authority == '[';
    char *host = authority + bracketed;
    char *end = host + strcspn(host, bracketed ? "]" : ":,/@ ");
    if (bracketed && *end != ']') return false;
    const char *port = end + bracketed;
    if (*port && (*port != ':' || port[1 + strspn(port + 1, "0123456789")])) return false;
    *end = '\0';
    return web_is_loopback(host);
}

// A page whose own name was made to resolve to loopback is of the same origin as ours in the
// browser's eyes. That name in `Host` gives it away.
static bool has_own_host(struct lws *request) {
    char host[NAME_BYTES];
    int size = lws_hdr_copy(request, host, sizeof host, WSI_TOKEN_HOST);
    return size == 0 || (size > 0 && names_this_machine(host));
}

// Browsers name the page behind every WebSocket, and programs need not. "null" is not ours: any
// site gets it from a sandboxed frame.
static bool has_own_origin(struct lws *request) {
    char origin[NAME_BYTES];
    int size = lws_hdr_copy(request, origin, sizeof origin, WSI_TOKEN_ORIGIN);
    if (size <= 0) return size == 0;
    if (strcmp(origin, "file://") == 0) return true;
    char *separator = strstr(origin, "://");
    return separator && names_this_machine(separator + strlen("://"));
}

static bool is_forwarded(struct lws *request) {
    static const char standard[] = "forwarded:";
    return lws_hdr_total_length(request, WSI_TOKEN_X_FORWARDED_FOR) > 0 ||
           lws_hdr_total_length(request, WSI_TOKEN_HTTP_X_REAL_IP) > 0 ||
           lws_hdr_total_length(request, WSI_TOKEN_HTTP_VIA) > 0 ||
           lws_hdr_custom_length(request, standard, sizeof standard - 1) > 0;
}

// NULL for one of this machine's own pages or programs. Otherwise a few words on what it is.
// It trusts that the port listens on loopback.
static const char *describe_foreign(struct lws *request) {
    if (is_forwarded(request)) return "a proxy";
    if (!has_own_host(request)) return "another Host";
    return has_own_origin(request) ? NULL : "another Origin";
}

static uint32_t peer_ip(struct lws *request) {
    struct sockaddr_in peer = {0};
    getpeername(lws_get_socket_fd(request), (struct sockaddr *)&peer, &(socklen_t){sizeof peer});
    return peer.sin_family == AF_INET ? ntohl(peer.sin_addr.s_addr) : 0;
}

// The nearest proxy writes last. What comes before is the client's own word.
static uint32_t forwarded_ip(struct lws *request) {
    char list[HTTP_MAX_HEADER_BYTES];
    if (lws_hdr_copy(request, list, sizeof list, WSI_TOKEN_X_FORWARDED_FOR) <= 0) return 0;
    const char *last = list + strlen(list);
    while (last > list && !strchr(", :", last[-1])) last--;
    struct in_addr v4;
    return inet_pton(AF_INET, last, &v4) == 1 ? ntohl(v4.s_addr) : 0;
}

bool door_is_open_to(const web_plan *plan, struct lws *request, lockon_error *refusal) {
    const char *foreign = plan->how_to_share ? describe_foreign(request) : NULL;
    if (!foreign) return true;
    error_set(refusal, "this feed is for its own machine, not for %s; to share it, %s", foreign,
              plan->how_to_share);
    if (plan->warn) plan->warn(plan->context, refusal->message);
    return false;
}

const char *door_query_value(struct lws *wsi, const char *name, char *buffer) {
    size_t length = strlen(name);
    for (int i = 0;; i++) {
        if (lws_hdr_copy_fragment(wsi, buffer, HTTP_MAX_HEADER_BYTES, WSI_TOKEN_HTTP_URI_ARGS, i) <
            0)
            return NULL;
        if (strncmp(buffer, name, length) == 0 && buffer[length] == '=') return buffer + length + 1;
    }
}

web_request door_read(struct lws *request, char *buffer) {
    const char *ticket = door_query_value(request, "ticket", buffer);
    return (web_request){.ticket = ticket && *ticket ? ticket : NULL,
                         .peer_ip = peer_ip(request),
                         .forwarded_ip = forwarded_ip(request)};
}

// `text` is a number or a name, or NULL for the ticket's own arena. Returns 0 or a close code. Only
// those who may watch an arena can learn that its name exists.
static int choose_arena(const web_plan *plan, listing *arenas, const char *text, web_request *asked,
                        lockon_error *refusal) {
    if (text && !text[strspn(text, "0123456789")]) {
        unsigned long number = strtoul(text, NULL, 10);
        asked->arena = number <= plan->arena_count ? (uint32_t)number : 0;
    } else {
        uint32_t found;
        if (!listing_find(arenas, plan, asked, text, &found, refusal)) return CLOSE_REFUSED;
        asked->arena = found || text ? found : 1;
    }
    if (asked->arena) return 0;
    error_set(refusal, "no such arena: this server has 1 to %u", plan->arena_count);
    return CLOSE_NO_ARENA;
}

int door_admit(const web_plan *plan, listing *arenas, struct lws *request, uint32_t *arena,
               web_grant *grant, lockon_error *refusal) {
    if (!door_is_open_to(plan, request, refusal)) return CLOSE_REFUSED;
    char ticket[HTTP_MAX_HEADER_BYTES], text[HTTP_MAX_HEADER_BYTES];
    web_request asked = door_read(request, ticket);
    int code =
        choose_arena(plan, arenas, door_query_value(request, "arena", text), &asked, refusal);
    if (code) return code;
    *arena = asked.arena;
    return !plan->admit || plan->admit(plan->context, &asked, grant, refusal) ? 0 : CLOSE_REFUSED;
}
