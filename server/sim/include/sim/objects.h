// The settings of objects, and what hosts can read of a world's objects and effects.
#ifndef SIM_OBJECTS_H
#define SIM_OBJECTS_H

#include "math/sphere.h"
#include "rules/effect.h"
#include "rules/object.h"

enum { MAX_OBJECT_POSTS = 64, ALL_ROUNDS = INT32_MAX };

typedef struct object_settings {
    char name[LOCKON_NAME_BYTES];
    lockon_object_kind kind;
    float radius_m;
    int32_t lifetime_ticks;                // or NEVER_TICKS, which is until the next round
    float chance, speed_m_s, gravity_m_s2; // of a decoy
    lockon_vec3 size_m;                    // or zero
    float health;                          // that a pickup gives, or a barrier has
    int32_t rounds, respawn_ticks;         // of a pickup
    uint32_t effect;                       // likewise
    uint32_t post_count;
    lockon_vec3 posts[MAX_OBJECT_POSTS];
} object_settings;

// What a kind of object is like. Code asks these, and never which kind it has.
typedef struct object_traits {
    bool hides;  // as the map's smoke does
    bool lures;  // projectiles that home on its owner
    bool moves;  // against its owner's aim, and under gravity
    bool gives;  // to the one who takes it
    bool counts; // who is in it
    bool blocks; // as a wall does
} object_traits;

const object_traits *object_kind_traits(lockon_object_kind kind);

struct world;

// Oldest first.
size_t world_object_count(const struct world *w);
const lockon_object *world_object(const struct world *w, size_t index);
const lockon_object *world_find_object(const struct world *w, lockon_id id); // or NULL

// Whether it was made where a shot ended that had a target or a victim. Its place may then be an
// enemy's, which even its owner must see to know.
bool world_object_betrays_target(const struct world *w, size_t index);

// The objects that hide, in the same order.
const sphere *world_clouds(const struct world *w, size_t *count);

// An actor's effects, oldest first. NULL past the last, and for an id that is not in the world.
const lockon_active_effect *world_active_effect(const struct world *w, lockon_id actor_id,
                                                size_t index);

#endif
