// The convex shapes in which engines wrap some collision meshes.
#ifndef IMPORT_CONVEX_H
#define IMPORT_CONVEX_H

#include "model.h"

typedef enum convex_rule {
    CONVEX_NOT,
    CONVEX_WHOLE, // one hull round all of the mesh, as in Godot
    CONVEX_PARTS, // one round each part that hangs together, as in Unreal
} convex_rule;

// Replaces the triangles with those of their hulls. What is convex already, or flat, stays as it
// is.
bool convex_wrap(model_shape *shape, convex_rule rule, lockon_error *error);

#endif
