// Where an own projectile is at any time: between the rows that the server has sent of it, and
// beyond the last where its guidance will take it. A course stops at a wall, and passes through
// bodies.
#ifndef SDK_COURSE_H
#define SDK_COURSE_H

#include "launches.h"
#include "parts/walls.h"

enum { COURSE_ROWS = 4 };

typedef struct course_row {
    lockon_tick tick;
    lockon_projectile projectile;
} course_row;

typedef struct course {
    foreseen_launch launch; // its tick is the server's, once that is known
    uint32_t row_count;
    course_row rows[COURSE_ROWS]; // oldest first
} course;

typedef struct course_scene {
    others *others;
    const walls *walls;
    bool paused;
} course_scene;

// Keeps a row that is newer than the last. Nothing will be asked of an age below `age` again.
void course_take_row(course *c, const course_row *row, double age);

// `age` is in ticks, from 0 at the muzzle. The result has no id.
lockon_projectile course_at(const course *c, const course_scene *scene, double age);

// For how many ticks, up to `most_ticks`, it should fly before it meets something or ends.
int32_t course_foresee_ticks(const course *c, const course_scene *scene, int32_t most_ticks);

#endif
