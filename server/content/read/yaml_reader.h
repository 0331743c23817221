// From the bytes of a YAML or JSON file to a tree, within limits.
#ifndef CONTENT_YAML_READER_H
#define CONTENT_YAML_READER_H

#include "node.h"

// Resolves aliases and `<<` keys. An empty file gives a blank node. Returns NULL on an error.
const node *yaml_read(pool *p, const source *from, const char *bytes, size_t size,
                      lockon_error *error);

// The same for one value that comes from no file, and so has no line.
const node *yaml_read_value(pool *p, const source *from, const char *text, lockon_error *error);

#endif
