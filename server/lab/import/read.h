// Opening a model's file with the reader for its format.
#ifndef IMPORT_READ_H
#define IMPORT_READ_H

#include "model.h"

// A glTF, GLB or OBJ file. `path` must outlive the model, which needs model_free even after a
// failure. Errors name the path.
bool model_read(model *m, const char *path, lockon_error *error);

#endif
