// Which of the simple shapes that an object can have a mesh is near enough to.
#ifndef IMPORT_OUTLINE_H
#define IMPORT_OUTLINE_H

#include "map/map.h"

typedef enum outline {
    OUTLINE_OTHER,
    OUTLINE_BOX, // along the axes, or a rectangle across one
    OUTLINE_BALL,
} outline;

// `around` is the bounds of the triangles.
outline outline_of(const map_triangle *triangles, size_t count, bounds around);

#endif
