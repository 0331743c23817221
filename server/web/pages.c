// Plain HTTP: the overlay's files, which the build embeds.
#include <stdio.h>
#include <string.h>

#include "common/embedded.h"
#include "server.h"

extern const embedded_file overlay_files[];

enum { HEADER_BYTES = 1024, BODY_PIECE_BYTES = 16 << 10 };

typedef struct response {
    const char *body;
    size_t left;
} response;

// Inline styles are how OBS applies a source's custom CSS.
static const char *const fixed_headers[][2] = {
    {"content-security-policy:", "default-src 'self'; connect-src 'self' ws: wss:; "
                                 "style-src 'self' 'unsafe-inline'; img-src 'self' data:"},
    {"x-content-type-options:", "nosniff"},
    {"referrer-policy:", "no-referrer"},
    {"cache-control:", "no-cache"},
    {"allow:", "GET, HEAD"},
};

static const char *content_type(const char *name) {
    const char *extension = strrchr(name, '.');
    if (strcmp(extension, ".html") == 0) return "text/html; charset=utf-8";
    if (strcmp(extension, ".css") == 0) return "text/css; charset=utf-8";
    if (strcmp(extension, ".js") == 0) return "text/javascript; charset=utf-8";
    return "text/plain; charset=utf-8";
}

static bool send_headers(struct lws *wsi, unsigned status, const embedded_file *file) {
    uint8_t buffer[LWS_PRE + HEADER_BYTES];
    uint8_t *start = buffer + LWS_PRE, *at = start, *end = buffer + sizeof buffer;
    if (lws_add_http_common_headers(wsi, status, content_type(file->name), file->size, &at, end))
        return false;
    for (size_t i = 0; i < sizeof fixed_headers / sizeof *fixed_headers; i++) {
        const char *name = fixed_headers[i][0], *value = fixed_headers[i][1];
        if (lws_add_http_header_by_name(wsi, (const uint8_t *)name, (const uint8_t *)value,
                                        (int)strlen(value), &at, end))
            return false;
    }
    return lws_finalize_write_http_header(wsi, start, &at, end) == 0;
}

// Sends the headers, and leaves in `r` the body that is to follow.
static bool begin_response(struct lws *wsi, const char *path, response *r) {
    *r = (response){0};
    bool head = lws_hdr_total_length(wsi, WSI_TOKEN_HEAD_URI) > 0;
    if (!head && lws_hdr_total_length(wsi, WSI_TOKEN_GET_URI) == 0) {
        send_headers(wsi, HTTP_STATUS_METHOD_NOT_ALLOWED, &(embedded_file){".txt", "", 0});
        return false; // rather than read a body
    }

    while (*path == '/') path++;
    const embedded_file *file = embedded_find(overlay_files, *path ? path : "index.html");
    unsigned status = HTTP_STATUS_OK;
    embedded_file excuse = {".txt", "Not found. The overlay is at /\n", 0};
    if (!file) {
        bool is_feed = strcmp(path, "feed") == 0;
        if (is_feed) excuse.bytes = "/feed is a WebSocket.\n";
        excuse.size = strlen(excuse.bytes);
        status = is_feed ? HTTP_STATUS_BAD_REQUEST : HTTP_STATUS_NOT_FOUND;
        file = &excuse;
    }
    if (!head) *r = (response){file->bytes, file->size};
    return send_headers(wsi, status, file);
}

static bool send_piece(struct lws *wsi, response *r) {
    uint8_t buffer[LWS_PRE + BODY_PIECE_BYTES];
    size_t size = r->left < BODY_PIECE_BYTES ? r->left : BODY_PIECE_BYTES;
    memcpy(buffer + LWS_PRE, r->body, size);
    *r = (response){r->body + size, r->left - size};
    return lws_write(wsi, buffer + LWS_PRE, size,
                     r->left ? LWS_WRITE_HTTP : LWS_WRITE_HTTP_FINAL) >= 0;
}

static int carry_on(struct lws *wsi, const response *r) {
    if (r->left == 0) return lws_http_transaction_completed(wsi) ? -1 : 0;
    lws_callback_on_writable(wsi);
    return 0;
}

int pages_confirm_upgrade(struct lws *wsi, const char *protocol) {
    enum { HANG_UP = -1, UPGRADE = 0, ANSWERED = 1 };
    char path[MAX_HEADER_BYTES] = "";
    if (lws_hdr_copy(wsi, path, sizeof path, WSI_TOKEN_GET_URI) <= 0)
        lws_hdr_copy(wsi, path, sizeof path, WSI_TOKEN_HEAD_URI);
    if (strcasecmp(protocol, "websocket") == 0) {
        if (strcmp(path, "/feed") == 0) return UPGRADE;
        return lws_return_http_status(wsi, HTTP_STATUS_NOT_FOUND, NULL) ? HANG_UP : ANSWERED;
    }
    // Some clients offer HTTP/2 with every request. The library can only be declined by answering
    // here and now; it keeps what the socket does not take.
    response r;
    bool sent = begin_response(wsi, path, &r);
    while (sent && r.left > 0) sent = send_piece(wsi, &r);
    return sent ? ANSWERED : HANG_UP;
}

static int on_page(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *in,
                   size_t size) {
    (void)size;
    response *r = user;
    switch (reason) {
    case LWS_CALLBACK_HTTP: return begin_response(wsi, in, r) ? carry_on(wsi, r) : -1;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        if (!r || r->left == 0) return 0;
        return send_piece(wsi, r) ? carry_on(wsi, r) : -1;
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE: return pages_confirm_upgrade(wsi, in);
    case LWS_CALLBACK_ESTABLISHED: return -1; // a WebSocket that asked for this protocol by name
    default: return 0;
    }
}

const struct lws_protocols pages_protocol = {
    .name = "pages",
    .callback = on_page,
    .per_session_data_size = sizeof(response),
    .tx_packet_size = BODY_PIECE_BYTES,
};
