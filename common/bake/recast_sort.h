// Is put before each of Recast's sources where they are bundled. Recast sorts holes and diagonals
// that may tie, and Windows' qsort orders ties differently from glibc's, which keeps them as they
// were. The lists are of one tile's outlines, and so short.
#ifndef BAKE_RECAST_SORT_H
#define BAKE_RECAST_SORT_H

#include <math.h>
#include <stdlib.h>

#include <algorithm>

inline void recast_sort(void *items, size_t count, size_t size,
                        int (*compare)(const void *, const void *)) {
    char *first = static_cast<char *>(items);
    for (size_t i = 1; i < count; i++) {
        char *next = first + i * size, *place = next;
        while (place > first && compare(place - size, next) > 0) place -= size;
        std::rotate(place, next, next + size);
    }
}

#define qsort recast_sort

#endif
