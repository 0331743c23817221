// From the arena to the screen. The screen is measured in points from its top left, and is at
// least 1,120 by 700 of them whatever its size in pixels.
#ifndef PLAY_LENS_H
#define PLAY_LENS_H

#include "lockon/camera.h"
#include "math/vec3.h"

typedef struct spot {
    float x, y;
} spot;

typedef struct lens {
    vec3 eye, forward, right, up;
    float width, height, focal_length; // in points
    float pixels_per_point;
} lens;

lens lens_make(const lockon_camera_view *view, float zoom, int width_px, int height_px);

// As x to the right, y up and z ahead of the eye.
vec3 lens_relative(const lens *l, vec3 position);

// False for what is off the screen or behind the eye.
bool lens_project(const lens *l, vec3 position, spot *at);

// To OpenGL's clip space, column by column: from the arena, and from the screen.
void lens_arena_matrix(const lens *l, float matrix[4][4]);
void lens_screen_matrix(const lens *l, float matrix[4][4]);

#endif
