// Assimp misreads much that OBJ allows, and skips a vertex that it cannot read, which shifts every
// index after it. So it is given a checked and plain copy of the file.
#ifndef LAB_MODEL_OBJ_H
#define LAB_MODEL_OBJ_H

#include "lockon/types.h"

// Returns only the names, positions and elements of `text`, which it spoils, for the caller to
// free. NULL with the line and the cause if one of those cannot be read.
char *obj_simplify(char *text, size_t *size, lockon_error *error);

#endif
