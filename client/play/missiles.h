// What flies and what it leaves behind: projectiles, their trails, strikes and bursts.
#ifndef PLAY_MISSILES_H
#define PLAY_MISSILES_H

#include "frame.h"

enum { MAX_TRAILS = 512, TRAIL_POINTS = 16 };

typedef struct trail {
    lockon_id projectile_id;
    knot points[TRAIL_POINTS]; // the newest first
    size_t count;
    float since_point_s;
} trail;

// All zero has none. A projectile's id picks its place.
typedef struct trails {
    trail all[MAX_TRAILS];
} trails;

// Also the preview of a grenade in hand.
void missiles_draw(const frame *f, trails *t);

#endif
