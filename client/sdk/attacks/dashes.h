// The own lunges, charges and teleports, as combat/dash.h runs them among the others.
#ifndef SDK_DASHES_H
#define SDK_DASHES_H

#include "combat/dash.h"
#include "combat/timing.h"
#include "others.h"

// What the own attacks take place in.
typedef struct dash_scene {
    others *others;
    const movement_rules *rules;
    assist_settings assist;
    float assist_strength;
    float tick_s;
} dash_scene;

// `direction`, as the lock of `self` assists it towards the claimed target in that tick.
vec3 scene_assist(const dash_scene *scene, const lockon_actor *self, vec3 direction, aimed claimed,
                  lockon_tick tick);

// One tick of an attack that moves `self`, whose movement state is `body`.
typedef struct dash {
    const dash_scene *scene;
    const weapon_settings *weapon;
    lockon_actor *self;
    movement_state *body;
    lockon_tick began_tick, tick;
} dash;

rush dash_set_off(const dash *d, aimed claimed);

// A dash counts as done, and not as whiffed, if it ends within reach of anybody.
outcome dash_advance(const dash *d, rush *r);
outcome dash_teleport(const dash *d, aimed claimed);

#endif
