// What moves in the arena: actors, and projectiles with what they leave behind.
#ifndef PLAY_ENTITIES_H
#define PLAY_ENTITIES_H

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

// For each actor, a body that shows what it is doing, a shadow, and a name over a health bar.
void figures_draw(const frame *f);

// Projectiles, their trails, strikes and bursts, and the preview of a grenade in hand.
void missiles_draw(const frame *f, trails *t);

#endif
