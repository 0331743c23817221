#include "mesh.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "math/trig.h"

void mesh_clear(mesh *m) {
    m->count = 0;
    m->uploaded = false;
}

void mesh_free(mesh *m) {
    free(m->vertices);
    *m = (mesh){0};
}

void mesh_add(mesh *m, const vertex *vertices, size_t count) {
    if (!ARRAY_RESERVE(m->vertices, m->capacity, m->count + count)) return;
    memcpy(m->vertices + m->count, vertices, count * sizeof *vertices);
    m->count += count;
}

void mesh_quad(mesh *m, vertex a, vertex b, vertex c, vertex d) {
    mesh_add(m, (vertex[]){a, b, c, a, c, d}, 6);
}

void mesh_capsule(mesh *m, capsule body, colour c) {
    enum { SIDES = 20, CAP_ROWS = 6, ROWS = 2 * CAP_ROWS };
    vertex grid[ROWS][SIDES];
    for (int row = 0; row < ROWS; row++) {
        const bool upper = row >= CAP_ROWS;
        const float pitch_deg = 90.f * (float)(row - upper) / (CAP_ROWS - 1) - 90;
        vec3 cap = body.centre;
        cap.y += upper ? capsule_half_axis(body) : -capsule_half_axis(body);
        for (int side = 0; side < SIDES; side++) {
            vec3 normal = vec3_from_angles(360.f * (float)side / SIDES, pitch_deg);
            grid[row][side] = (vertex){vec3_add_scaled(cap, normal, body.radius), normal, c};
        }
    }
    for (int row = 1; row < ROWS; row++)
        for (int side = 0, last = SIDES - 1; side < SIDES; last = side++)
            mesh_quad(m, grid[row - 1][side], grid[row - 1][last], grid[row][last],
                      grid[row][side]);
}

static vec3 corner(vec3 centre, vec3 u, float along_u, vec3 v, float along_v) {
    return vec3_add_scaled(vec3_add_scaled(centre, u, along_u), v, along_v);
}

void mesh_block(mesh *m, vec3 centre, vec3 ahead, vec3 half, colour c) {
    const vec3 right = vec3_right_of(ahead), up = vec3_cross(right, ahead);
    const vec3 axes[3] = {vec3_scale(ahead, half.x), vec3_scale(up, half.y),
                          vec3_scale(right, half.z)};
    for (int face = 0; face < 6; face++) {
        const float side = face < 3 ? 1.f : -1.f;
        const vec3 out = vec3_scale(axes[face % 3], side), middle = vec3_add(centre, out);
        const vec3 u = vec3_scale(axes[(face + 1) % 3], side), v = axes[(face + 2) % 3];
        mesh_quad(m, (vertex){corner(middle, u, -1, v, -1), out, c},
                  (vertex){corner(middle, u, 1, v, -1), out, c},
                  (vertex){corner(middle, u, 1, v, 1), out, c},
                  (vertex){corner(middle, u, -1, v, 1), out, c});
    }
}

void mesh_blot(mesh *m, vec3 centre, vec3 radius, vec3 other_radius, colour c) {
    vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const float x = i == 1 || i == 2 ? 1.f : -1.f, y = i >= 2 ? 1.f : -1.f;
        corners[i] = (vertex){corner(centre, radius, x, other_radius, y), {x, y, 0}, c};
    }
    mesh_quad(m, corners[0], corners[1], corners[2], corners[3]);
}

void mesh_strand(mesh *m, vec3 eye, const knot *knots, size_t count) {
    vertex left = {0}, right = {0};
    for (size_t i = 0; i < count; i++) {
        const knot *k = &knots[i];
        const vec3 along =
            vec3_sub(knots[i + (i + 1 < count)].position, knots[i - (i > 0)].position);
        const vec3 side = vec3_unit_or(vec3_cross(along, vec3_sub(eye, k->position)), (vec3){0});
        vertex new_left = {vec3_add_scaled(k->position, side, -k->radius), {-1, 0, 0}, k->colour};
        vertex new_right = {vec3_add_scaled(k->position, side, k->radius), {1, 0, 0}, k->colour};
        if (i > 0) mesh_quad(m, left, right, new_right, new_left);
        left = new_left;
        right = new_right;
    }
}

void mesh_ring(mesh *m, vec3 eye, knot centre, vec3 radius, vec3 other_radius) {
    enum { STEPS = 40 };
    knot knots[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        const float angle_deg = 360.f * (float)i / STEPS;
        knots[i] = centre;
        knots[i].position =
            corner(centre.position, radius, trig_cos(angle_deg), other_radius, trig_sin(angle_deg));
    }
    mesh_strand(m, eye, knots, STEPS + 1);
}

void mesh_arc(mesh *m, vec3 eye, knot centre, float radius, float middle_deg, float span_deg) {
    enum { STEPS = 32 };
    knot knots[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        vec3 out = vec3_from_angles(middle_deg + span_deg * ((float)i / STEPS - 0.5f), 0);
        knots[i] = centre;
        knots[i].position = vec3_add_scaled(centre.position, out, radius);
    }
    mesh_strand(m, eye, knots, STEPS + 1);
}
