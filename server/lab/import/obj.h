// Wavefront OBJ: its names, positions and elements. A vertex that is skipped shifts every index
// after it, so a line that cannot be read is an error.
#ifndef IMPORT_OBJ_H
#define IMPORT_OBJ_H

#include "model.h"

// Reads the `size` bytes of text at `m->bytes`, which it cuts up in place.
bool obj_read(model *m, size_t size, lockon_error *error);

#endif
