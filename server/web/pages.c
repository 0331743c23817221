#include "pages.h"

#include <libwebsockets.h>
#include <string.h>

#include "base/embedded.h"

extern const embedded_file overlay_files[];

// Inline styles are how OBS applies a source's custom CSS.
const http_header page_headers[] = {
    {"content-security-policy:", "default-src 'self'; connect-src 'self' ws: wss:; "
                                 "style-src 'self' 'unsafe-inline'; img-src 'self' data:"},
    {"x-content-type-options:", "nosniff"},
    {"referrer-policy:", "no-referrer"},
    {"cache-control:", "no-cache"},
    {0},
};

static const char *content_type(const char *name) {
    const char *extension = strrchr(name, '.');
    if (strcmp(extension, ".html") == 0) return "text/html; charset=utf-8";
    if (strcmp(extension, ".css") == 0) return "text/css; charset=utf-8";
    if (strcmp(extension, ".js") == 0) return "text/javascript; charset=utf-8";
    if (strcmp(extension, ".svg") == 0) return "image/svg+xml";
    return NULL;
}

http_answer pages_find(const char *path) {
    while (*path == '/') path++;
    const embedded_file *file = embedded_find(overlay_files, *path ? path : "index.html");
    if (file)
        return (http_answer){HTTP_STATUS_OK, content_type(file->name), file->bytes, file->size};
    if (strcmp(path, "feed") == 0)
        return http_text(HTTP_STATUS_BAD_REQUEST, "/feed is a WebSocket.\n");
    return http_text(HTTP_STATUS_NOT_FOUND, "Not found. The overlay is at /\n");
}
