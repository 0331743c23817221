// What an actor looks from and along in one tick, and the tests of range, cone and sight.
#ifndef SIM_SIGHT_H
#define SIM_SIGHT_H

#include "world/actor.h"

// A cone, ready to test points against without trigonometry.
typedef struct cone_edges {
    cone angles;
    float horizontal_sin, horizontal_cos, vertical_sin, vertical_cos; // of the half angles
} cone_edges;

typedef struct view {
    const world *world;
    const actor *owner;
    const targeting_profile *profile;
    bool precise;
    vec3 eye;    // distances run from here
    vec3 origin; // angles and sight from here: the eye, or a camera
    vec3 forward, right, up;
    cone_edges cone;
    uint32_t blocking; // the MAP_ kinds that block this sight
} view;

view view_of(const world *w, const actor *a, const targeting_profile *profile);

cone_edges cone_edges_of(cone angles);

// The profile's cone, as precision aim leaves it.
cone acquisition_cone(const actor *a, const targeting_profile *profile);

// The cosine of the angle between the aim and the way to `point`.
float view_alignment(const view *v, vec3 point);

// To the right of the aim, in the aim's own frame.
float view_horizontal_deg(const view *v, vec3 point);

// Each of these gives the filter that fails, or EXCLUDED_NOT, which is 0.
exclusion view_state_excludes(const view *v, const actor *other);
exclusion view_range_excludes(const view *v, const actor *other, vec3 point);
exclusion view_cone_excludes(const view *v, const cone_edges *edges, capsule body);
exclusion view_place_excludes(const view *v, const actor *other); // its range, then the cone

// What was measured for an exclusion by range, or by these edges.
measurement view_measure(const view *v, exclusion excluded, const cone_edges *edges, capsule body);

bool profile_targets(const targeting_profile *profile, const actor *a, const actor *other);

bool view_sees(const view *v, vec3 point);

// By its centre or, failing that, its eye.
bool view_sees_actor(const view *v, const actor *other);

// The MAP_ kinds that hide the centre of an actor that cannot be seen; otherwise 0.
uint32_t view_blockers(const view *v, const actor *other);

// What an attack by `a` goes for on a body centred at `centre`: SOCKET_EYE if only its eye shows,
// and otherwise 0.
uint32_t socket_in_sight(const world *w, const actor *a, const actor *other, vec3 centre);

// Under precision aim, the visible weak point within range and cone that is nearest to the aim.
// Otherwise 0.
uint32_t socket_preferred(const view *v, const actor *other);

#endif
