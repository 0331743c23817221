#include "web/http.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "http_socket.h"
#include "listener.h"

enum { ANSWER_HEADER_BYTES = 1024, WRITE_BYTES = 128 << 10 };

struct http_server {
    http_plan plan;
    listener listener;
    struct lws_protocols protocols[4];
    struct lws_protocol_vhost_options socket_options;
    struct lws_context *context;
};

static http_server *server_of(struct lws *connection) {
    return lws_context_user(lws_get_context(connection));
}

void *http_context(struct lws *connection) {
    return server_of(connection)->plan.context;
}

void http_keep(struct lws *connection, bool kept) {
    listener_place(&server_of(connection)->listener, connection, kept);
}

// ---- Answering

http_answer http_text(unsigned status, const char *text) {
    return (http_answer){.status = status, .body = text, .size = strlen(text)};
}

static bool add_header(struct lws *wsi, http_header header, uint8_t **at, uint8_t *end) {
    return lws_add_http_header_by_name(wsi, (const uint8_t *)header.name,
                                       (const uint8_t *)header.value, (int)strlen(header.value), at,
                                       end) == 0;
}

static bool send_headers(struct lws *wsi, const http_answer *answer) {
    const http_plan *plan = &server_of(wsi)->plan;
    uint8_t buffer[LWS_PRE + ANSWER_HEADER_BYTES];
    uint8_t *start = buffer + LWS_PRE, *at = start, *end = buffer + sizeof buffer;
    const char *type = answer->type ? answer->type : "text/plain; charset=utf-8";
    bool fits = lws_add_http_common_headers(wsi, answer->status, type, answer->size, &at, end) == 0;
    fits = fits && add_header(wsi, (http_header){"allow:", "GET, HEAD"}, &at, end);
    fits = fits && add_header(wsi, (http_header){"connection:", "close"}, &at, end);
    for (const http_header *h = plan->headers; h && h->name; h++)
        fits = fits && add_header(wsi, *h, &at, end);
    return fits && lws_finalize_write_http_header(wsi, start, &at, end) == 0;
}

// The library keeps what the socket does not take, and tries to send it before it closes.
static void send_body(struct lws *wsi, const http_answer *answer) {
    uint8_t *buffer = malloc(LWS_PRE + answer->size);
    if (!buffer) return;
    memcpy(buffer + LWS_PRE, answer->body, answer->size);
    lws_write(wsi, buffer + LWS_PRE, answer->size, LWS_WRITE_HTTP_FINAL);
    free(buffer);
}

// The caller then hangs up. Otherwise a client could queue requests and read none of the answers.
static void respond(struct lws *wsi, const char *path) {
    const http_plan *plan = &server_of(wsi)->plan;
    bool head = lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI) > 0;
    bool allowed = head || lws_hdr_total_length(wsi, WSI_TOKEN_GET_URI) > 0;
    http_answer answer =
        allowed ? plan->answer(plan->context, wsi, path)
                : http_text(HTTP_STATUS_METHOD_NOT_ALLOWED, "only GET and HEAD are served\n");
    if (send_headers(wsi, &answer) && !head) send_body(wsi, &answer);
}

// Only a WebSocket is granted, since spectators' messages are framed for HTTP/1.1.
int http_confirm_upgrade(struct lws *connection, const char *protocol) {
    const http_plan *plan = &server_of(connection)->plan;
    char path[HTTP_MAX_HEADER_BYTES] = "";
    if (lws_hdr_copy(connection, path, sizeof path, WSI_TOKEN_GET_URI) <= 0)
        lws_hdr_copy(connection, path, sizeof path, WSI_TOKEN_HEAD_URI);
    // Some clients offer HTTP/2 with every request. The library can only be declined by answering
    // here and now.
    if (strcasecmp(protocol, "websocket") != 0)
        respond(connection, path);
    else if (plan->socket_protocol && strcmp(path, plan->socket_path) == 0)
        return 0;
    else
        lws_return_http_status(connection, HTTP_STATUS_NOT_FOUND, NULL);
    return -1;
}

static int on_request(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                      size_t size) {
    (void)user, (void)size;
    switch (reason) {
    case LWS_CALLBACK_HTTP: respond(wsi, in); return -1;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return http_confirm_upgrade(wsi, in);
    case LWS_CALLBACK_ESTABLISHED: return -1; // a WebSocket that asked for this protocol by name
    case LWS_CALLBACK_WSI_DESTROY: listener_forget(wsi); return 0;
    default: return 0;
    }
}

static int on_listener(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                       size_t size) {
    (void)user, (void)in, (void)size;
    if (reason == LWS_CALLBACK_RAW_RX_FILE) listener_accept(&server_of(wsi)->listener, wsi);
    return reason == LWS_CALLBACK_ESTABLISHED ? -1 : 0; // a WebSocket that asked for it by name
}

// ---- The port

// Requests, and the end of every connection, go to the first protocol. WebSockets that name none go
// to the "default".
static void list_protocols(http_server *s) {
    static const struct lws_protocol_vhost_options is_default = {.name = "default", .value = ""};
    s->protocols[0] = (struct lws_protocols){
        .name = "pages", .callback = on_request, .tx_packet_size = WRITE_BYTES};
    s->protocols[1] = (struct lws_protocols){.name = "listener", .callback = on_listener};
    if (!s->plan.socket_protocol) return;
    s->protocols[2] = *s->plan.socket_protocol;
    s->socket_options = (struct lws_protocol_vhost_options){
        .options = &is_default, .name = s->protocols[2].name, .value = ""};
}

// Takes the listening socket, whatever comes of it.
static bool create_context(http_server *s, int socket) {
    list_protocols(s);
    struct lws_context_creation_info info = {
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = s->protocols,
        .pvo = s->plan.socket_protocol ? &s->socket_options : NULL,
        .options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS,
        .gid = -1,
        .uid = -1,
        .user = s,
        .fd_limit_per_thread = s->plan.capacity + LISTENER_OVERSHOOT,
        .max_http_header_data = HTTP_MAX_HEADER_BYTES,
    };
    lws_set_log_level(0, NULL);
    s->context = lws_create_context(&info);
    struct lws_vhost *host = s->context ? lws_create_vhost(s->context, &info) : NULL;
    if (!host) {
        close(socket);
        return false;
    }
    return lws_adopt_descriptor_vhost(host, LWS_ADOPT_RAW_FILE_DESC,
                                      (lws_sock_file_fd_type){.filefd = socket},
                                      s->protocols[1].name, NULL) != NULL;
}

http_server *http_open(const http_plan *plan, lockon_error *error) {
    http_server *s = calloc(1, sizeof *s);
    if (!s) {
        error_set(error, "out of memory");
        return NULL;
    }
    s->plan = *plan;
    s->listener.capacity = plan->capacity;
    int socket = listener_open(plan->address, &s->plan.port, error);
    if (socket >= 0 && create_context(s, socket)) return s;
    if (socket >= 0) error_set(error, "out of memory or descriptors");
    http_close(s);
    return NULL;
}

void http_close(http_server *s) {
    if (s && s->context) lws_context_destroy(s->context);
    free(s);
}

uint16_t http_port(const http_server *s) {
    return s->plan.port;
}

bool http_serve(http_server *s) {
    return lws_service(s->context, 0) >= 0;
}

static void wake_up(lws_sorted_usec_list_t *timer) {
    (void)timer;
}

bool http_serve_briefly(http_server *s, int64_t patience_us) {
    lws_sorted_usec_list_t timer = {0};
    lws_sul_schedule(s->context, 0, &timer, wake_up, patience_us);
    bool served = http_serve(s);
    lws_sul_schedule(s->context, 0, &timer, wake_up, LWS_SET_TIMER_USEC_CANCEL);
    return served;
}

void http_wake(http_server *s) {
    lws_cancel_service(s->context);
}
