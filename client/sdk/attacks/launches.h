// The shots that the prediction launches. Each prediction finds them anew, and shots.h takes them.
#ifndef SDK_LAUNCHES_H
#define SDK_LAUNCHES_H

#include "attempts.h"
#include "combat/launch.h"
#include "dashes.h"

enum { MAX_OWN_SHOTS = 1024 };

typedef struct foreseen_launch {
    int64_t input; // with its place in the volley, this names a shot in every prediction
    int32_t ordinal;
    lockon_id actor_id;
    uint32_t weapon;
    lockon_tick began_tick, tick; // of its attack, and its own
    aimed at;
    launch from;
} foreseen_launch;

typedef struct launches {
    foreseen_launch *items;
    size_t count, capacity;
} launches;

// Adds the shots of every attempt that are due in that tick, as far as there is room; with NULL,
// there is none. Returns whether any are still to come.
bool launches_advance(launches *all, attempts *volleys, const dash_scene *scene,
                      const lockon_actor *self, lockon_tick tick);

#endif
