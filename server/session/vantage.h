// Whether two actors could see each other soon.
//
// Neither is taken to keep its course, since a player can turn at once. Each stands for the points
// that it could reach within the look-ahead without passing through anything, and a pair is tested
// between those: straight, over and under, and by sweeping from side to side, which finds a doorway
// or a slit between two pillars wherever it lies.
#ifndef SESSION_VANTAGE_H
#define SESSION_VANTAGE_H

#include "common/map.h"

enum { COMPASS_POINTS = 8, VANTAGE_POINTS = COMPASS_POINTS + 2 }; // and above, and the camera

// Where an actor could be seen from or at. Its points are found when a test first needs them.
typedef struct vantage {
    vec3 head, feet;
    float reach_m, rise_m;
    vec3 camera;    // from the head; zero for none
    uint32_t found; // a bit for each point
    vec3 points[VANTAGE_POINTS];
} vantage;

typedef struct sight_test {
    const map *map;
    uint64_t *ray_count;
    uint32_t *blocker; // the part of the map that was last in this pair's way; any value is safe
} sight_test;

// `speed` and `jump_m` are what its class can do from a standstill.
void vantage_set(vantage *v, const lockon_actor *actor, float speed, float jump_m,
                 float look_ahead_s);

// The camera's offset from the eye. It is kept out of walls.
void vantage_set_camera(vantage *v, const lockon_actor *actor, vec3 offset, float max_distance_m);

// The same either way round.
bool vantage_could_meet(const sight_test *test, vantage *a, vantage *b);

// What a third-person camera adds, which is not mutual.
bool vantage_camera_sees(const sight_test *test, vantage *from, vantage *to);

// From the head or the camera as they are now, with no look-ahead.
bool vantage_sees_point(const sight_test *test, vantage *from, vec3 point);

#endif
