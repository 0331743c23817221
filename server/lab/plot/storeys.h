// Cuts a mesh into ranges of height within which hardly any floor hides another from above.
#ifndef LAB_PLOT_STOREYS_H
#define LAB_PLOT_STOREYS_H

#include "navigation/mesh.h"

enum { MAX_STOREYS = 8, NO_STOREY = MAX_STOREYS };

typedef struct storeys {
    uint32_t count; // at least 1
    float low_y[MAX_STOREYS], high_y[MAX_STOREYS];
    bounds box;      // round all of them
    uint32_t *order; // the polygons, from the lowest up
    uint8_t *of;     // each polygon's, or NO_STOREY for one that is out of reach
} storeys;

// Free them even if this fails, which is for want of memory.
bool storeys_find(storeys *s, const nav_mesh *mesh);
void storeys_free(storeys *s);

#endif
