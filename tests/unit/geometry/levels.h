// Levels and settings that the geometry tests share.
#ifndef TESTS_LEVELS_H
#define TESTS_LEVELS_H

#include <criterion/criterion.h>

#include "math/random.h"
#include "math/trig.h"
#include "movement/movement.h"

#define assert_near(actual, expected, tolerance) \
    do { \
        double value_ = (actual); \
        cr_assert(fabs(value_ - (expected)) <= (tolerance), "%s is %g, not %g", #actual, value_, \
                  (double)(expected)); \
    } while (0)

// Parts gather here until level_finish makes a map of them, which lives until level_free.
void level_box(vec3 min, vec3 max, lockon_surface kind);
void level_triangle(vec3 a, vec3 b, vec3 c, lockon_surface kind);
void level_quad(vec3 a, vec3 b, vec3 c, vec3 d, lockon_surface kind);
void level_mesh_box(vec3 min, vec3 max, lockon_surface kind); // twelve triangles
void level_floor(void);                                       // at y = 0

// Boxes and triangles at random, within `reach` of `centre`.
void level_clutter(rng *r, vec3 centre, float reach, int count, bool solid_only);

const map *level_finish(void);
void level_free(void);

vec3 random_point(rng *r, vec3 centre, float reach);

extern const body_settings usual_body;
extern const movement_settings usual_movement;

#endif
