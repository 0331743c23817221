// Whether two actors could see each other soon.
//
// Neither is taken to keep its course, since a player can turn at once. Each stands for the points
// that it could reach within the look-ahead without passing through anything, and a pair is tested
// between those: straight, over and under, and by sweeping from side to side, which finds a doorway
// or a slit between two pillars wherever it lies.
#ifndef REPLICATION_VANTAGE_H
#define REPLICATION_VANTAGE_H

#include "map/camera.h"
#include "rules/network.h"
#include "silhouette.h"
#include "sim/settings.h"

enum { COMPASS_POINTS = 8, VANTAGE_POINTS = COMPASS_POINTS + 2 }; // and above, and the camera

// Where an actor could be seen from or at. Its points are found when a test first needs them.
typedef struct vantage {
    const lockon_actor *actor;
    vec3 eye, head, feet;
    vec3 viewpoint; // from which it locks
    float reach_m, rise_m;
    vec3 camera; // from the eye, as reported; zero for none
    camera_limits camera_limits;
    uint32_t found; // a bit for each point
    vec3 points[VANTAGE_POINTS];
} vantage;

void vantage_set(vantage *v, const map *m, const settings *rules, const culling_settings *culling,
                 const lockon_actor *actor, vec3 camera);

// The same either way round.
bool vantage_could_meet(const sight_test *test, vantage *a, vantage *b);

// What a third-person camera adds, which is not mutual.
bool vantage_camera_sees(const sight_test *test, vantage *from, vantage *to);

// From the head or the camera as they are now, with no look-ahead.
bool vantage_sees_point(const sight_test *test, vantage *from, vec3 point);

// The same for any of a cloud, which would hide its own centre.
bool vantage_sees_cloud(const sight_test *test, vantage *from, sphere cloud);

// Whether it sees any of a barrier, or is about to touch one that it has to predict.
bool vantage_meets_box(const sight_test *test, vantage *from, bounds box);

#endif
