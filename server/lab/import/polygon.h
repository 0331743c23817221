// Cutting a face into triangles.
#ifndef IMPORT_POLYGON_H
#define IMPORT_POLYGON_H

#include "model.h"

// Adds triangles that cover the face and run the same way round. It may be concave, bent, touch or
// cross itself, or reach a hole along a seam; what its outline encloses twice is a hole too. A face
// with no area gives one degenerate triangle.
bool polygon_triangulate(const dvec3 *corners, size_t count, model_shape *shape,
                         lockon_error *error);

#endif
