// Which meshes an arena needs baked, and whether its classes have anywhere to stand.
#ifndef SIM_WALKERS_H
#define SIM_WALKERS_H

#include "navigation/navigation.h"
#include "sim/settings.h"

nav_walker class_walker(const settings *s, uint32_t class_index);

// The walkers to bake for a world_plan, and how many. Those of classes that the server steers have
// links. The rest are there only if the map has no spawn points, or one without room for a class;
// so an arena of players on a well-made map needs none.
uint32_t walkers_needed(const settings *s, const map *m, nav_walker out[MAX_CLASSES]);

// The same for a world whose players are put in place by its host, and so need no spawn points.
uint32_t walkers_steered(const settings *s, const map *m, nav_walker out[MAX_CLASSES]);

// Over all of the settings that these functions read.
uint64_t walkers_hash(const settings *s);

// A bit for each class that the arena can spawn and that has nowhere to stand, given the navigation
// for walkers_needed. A map with nothing solid in it is open space, which suits any.
uint32_t classes_without_room(const settings *s, const map *m, const navigation *n);

// A bit for the class that players get by default, and for each that the server itself spawns.
uint32_t classes_required(const settings *s);

#endif
