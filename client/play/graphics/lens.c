#include "lens.h"

#include <string.h>

#include "math/trig.h"

#define NEAR_M 0.1f // its corners are within the camera's clearance
#define VIEW_DEG 64.f
#define ZOOMED_VIEW_DEG 44.f

lens lens_make(const lockon_camera_view *view, float zoom, int width_px, int height_px) {
    lens l = {.eye = view->position, .forward = view->forward};
    l.right = vec3_right_of(l.forward);
    l.up = vec3_cross(l.right, l.forward);
    l.pixels_per_point = float_max(float_min((float)width_px / 1120, (float)height_px / 700), 0.1f);
    l.width = (float)width_px / l.pixels_per_point;
    l.height = (float)height_px / l.pixels_per_point;
    l.focal_length = l.height / 2 / trig_tan((VIEW_DEG + zoom * (ZOOMED_VIEW_DEG - VIEW_DEG)) / 2);
    return l;
}

vec3 lens_relative(const lens *l, vec3 position) {
    const vec3 offset = vec3_sub(position, l->eye);
    return (vec3){vec3_dot(offset, l->right), vec3_dot(offset, l->up),
                  vec3_dot(offset, l->forward)};
}

bool lens_project(const lens *l, vec3 position, spot *at) {
    const vec3 p = lens_relative(l, position);
    if (p.z < NEAR_M) return false;
    *at = (spot){l->width / 2 + l->focal_length * p.x / p.z,
                 l->height / 2 - l->focal_length * p.y / p.z};
    return at->x >= 0 && at->x <= l->width && at->y >= 0 && at->y <= l->height;
}

// With no far plane.
void lens_arena_matrix(const lens *l, float matrix[4][4]) {
    const vec3 rows[4] = {vec3_scale(l->right, 2 * l->focal_length / l->width),
                          vec3_scale(l->up, 2 * l->focal_length / l->height), l->forward,
                          l->forward};
    for (int row = 0; row < 4; row++) {
        matrix[0][row] = rows[row].x;
        matrix[1][row] = rows[row].y;
        matrix[2][row] = rows[row].z;
        matrix[3][row] = -vec3_dot(rows[row], l->eye);
    }
    matrix[3][2] -= 2 * NEAR_M;
}

void lens_screen_matrix(const lens *l, float matrix[4][4]) {
    const float screen[4][4] = {{2 / l->width}, {0, -2 / l->height}, {0}, {-1, 1, 0, 1}};
    memcpy(matrix, screen, sizeof screen);
}
