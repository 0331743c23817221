// Trigonometry in degrees, from + - * / and sqrt alone, so that results are the same everywhere.
// Sines and cosines are within 2e-7 and exact at multiples of 90; angles are within 3e-5 degrees.
#ifndef COMMON_TRIG_H
#define COMMON_TRIG_H

#include "math/vec3.h"

#define RADIANS_PER_DEGREE 0.017453292519943295f
#define DEGREES_PER_RADIAN 57.29577951308232f

// An angle that is not finite, or too large to have a fraction, counts as 0.
float trig_sin(float angle_deg);
float trig_cos(float angle_deg);
float trig_tan(float angle_deg);

float trig_atan2(float y, float x); // -180 to 180; 0 for (0, 0)
float trig_asin(float sine);        // both clamp their argument to -1 .. 1
float trig_acos(float cosine);

// The same direction, from -180 to 180.
float trig_wrap(float angle_deg);

// 2 to the power of -halvings, for what decays with a half-life. `halvings` is at least 0.
float trig_decay(float halvings);

// Yaw is 0 along +X and 90 along +Z, so it grows to the right. Pitch is 90 straight up.
vec3 vec3_from_angles(float yaw_deg, float pitch_deg);
float vec3_yaw(vec3 v);
float vec3_pitch(vec3 v);

// Between two vectors of any length, 0 to 180.
float vec3_angle(vec3 a, vec3 b);

// Turns the unit vector `from` towards the unit vector `to` by at most `max_deg`. An exact
// reversal turns to the right.
vec3 vec3_turn_towards(vec3 from, vec3 to, float max_deg);

// The level unit vector to the right of `forward`; +Z when that is vertical.
vec3 vec3_right_of(vec3 forward);

#endif
