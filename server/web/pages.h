// The overlay's files, which the build embeds.
#ifndef WEB_PAGES_H
#define WEB_PAGES_H

#include "web/http.h"

extern const http_header page_headers[];

http_answer pages_find(const char *path);

#endif
