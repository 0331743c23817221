// Files that may be UTF-16, which is how Windows PowerShell saves what a command prints.
#ifndef CONTENT_ENCODING_H
#define CONTENT_ENCODING_H

#include "lockon/types.h"

// Converts UTF-16 that has a byte order mark, and copies anything else without its mark. Returns
// the text and a NUL, for the caller to free, and updates `size`; or returns NULL.
char *encoding_to_utf8(const char *bytes, size_t *size, lockon_error *error);

#endif
