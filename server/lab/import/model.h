// Reading a level from a 3D model, through Assimp.
#ifndef LAB_MODEL_H
#define LAB_MODEL_H

#include "map/map.h"

struct aiScene;

typedef enum model_axis { MODEL_X_UP, MODEL_Y_UP, MODEL_Z_UP } model_axis;

typedef struct model_options {
    float scale; // metres in one unit of the model
    model_axis up;
} model_options;

// What the map leaves out.
typedef struct model_skipped {
    size_t degenerate_triangles, points_and_lines, ignored_objects;
} model_skipped;

// A glTF, GLB or OBJ file, as triangles, for aiReleaseImport. Errors name the path.
const struct aiScene *model_read(const char *path, lockon_error *error);

// Takes surface kinds and spawn points from the names of objects, as docs/maps.md describes.
map *model_to_map(const struct aiScene *scene, model_options options, model_skipped *skipped,
                  lockon_error *error);

#endif
