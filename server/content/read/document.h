// The inside of a document.
#ifndef CONTENT_DOCUMENT_H
#define CONTENT_DOCUMENT_H

#include "content/content.h"
#include "node.h"

enum { SETTINGS_FORMAT_VERSION = 1 };

struct document {
    pool pool;
    const node *root;       // all layers merged; always a map
    const node *empty;      // what `extends: none` goes back to
    const key_table *extra; // from content_extra
};

// Up to `limit_bytes` and one more byte of a file, for the caller to free. The error has no path.
char *document_read_file(const char *path, size_t limit_bytes, size_t *size, lockon_error *error);

#endif
