// Whether any of a body can be seen from a point.
//
// No set of sample rays can say that it cannot, since a slit may lie between them. So this takes
// the shadow of each thing in the way out of the body's outline, and aims the next ray at what is
// left.
#ifndef REPLICATION_SILHOUETTE_H
#define REPLICATION_SILHOUETTE_H

#include "map/map.h"
#include "math/sphere.h"

typedef struct sight_test {
    const map *map;
    uint32_t opaque; // the MAP_ kinds that hide
    uint64_t *ray_count;
    uint32_t *blocker;    // the part of the map that was last in this pair's way; any value is safe
    const sphere *clouds; // thrown smoke, each of which counts as one more part
    uint32_t cloud_count;
    const sphere *goal; // unless this is NULL, a ray has arrived once it touches it
} sight_test;

bool sight_is_clear(const sight_test *test, vec3 from, vec3 to);

// Whether the last blocker is in the way of this ray too.
bool sight_blocker_holds(const sight_test *test, vec3 from, vec3 to);

// A body that takes more rays than this to rule out counts as seen.
enum { MAX_SILHOUETTE_RAYS = 512 };

// Exact but for a rim of 2% of the body's radius, and gaps narrower than a millimetre.
bool silhouette_shows(const sight_test *test, vec3 from, capsule body);

// The same for a box that may itself hide, and so is looked at from just outside its faces.
bool silhouette_of_box_shows(const sight_test *test, vec3 from, bounds box);

#endif
