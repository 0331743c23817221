// A glTF 2.0 or GLB file as a model.
#ifndef IMPORT_GLTF_SCENE_H
#define IMPORT_GLTF_SCENE_H

#include "import/model.h"

// Reads the `size` bytes at `m->bytes`. Files that it refers to are looked for beside `path`.
bool gltf_read(model *m, size_t size, const char *path, bool is_glb, lockon_error *error);

#endif
