// Acquisition written plainly, to judge the real one by: doubles, the C library's trigonometry and
// a ray for every pair. It shares only the map with it.
//
// It knows what a host knows, so it leaves out recent damage, aggro, weak points and cameras.
#ifndef TESTS_PLAIN_H
#define TESTS_PLAIN_H

#include "map/map.h"
#include "sim/settings.h"

typedef struct plain_scene {
    const settings *settings;
    const map *map;
    const lockon_actor *actors; // those with no health are dead
    size_t count;
} plain_scene;

bool plain_targets(const targeting_profile *profile, const lockon_actor *a,
                   const lockon_actor *other);

double plain_distance_m(const lockon_actor *a, const lockon_actor *other);

// The MAP_ kinds that hide the other under this profile.
uint32_t plain_blockers(const plain_scene *scene, const targeting_profile *profile,
                        const lockon_actor *a, const lockon_actor *other);

// Whether the actor may pick this target (0 for none) afresh. Only rounding and tieEpsilon leave
// room for more than one answer.
bool plain_allows_pick(const plain_scene *scene, const lockon_actor *a, lockon_id target_id);

// Whether it passes the filter, as the target of a switch must.
bool plain_allows_switch(const plain_scene *scene, const lockon_actor *a,
                         const lockon_actor *other);

#endif
