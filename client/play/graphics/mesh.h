// A list of vertices to draw, and the shapes that fill one.
#ifndef PLAY_MESH_H
#define PLAY_MESH_H

#include "math/shapes.h"
#include "palette.h"

typedef struct vertex {
    vec3 position;
    vec3 detail; // as the shader of its paint says
    colour colour;
} vertex;

// All zero is empty.
typedef struct mesh {
    vertex *vertices;
    size_t count, capacity;
    unsigned buffer; // its copy on the GPU, which goes with the window
    bool uploaded;
} mesh;

void mesh_clear(mesh *m);
void mesh_free(mesh *m);

// Without memory, what does not fit is left undrawn.
void mesh_add(mesh *m, const vertex *vertices, size_t count);
void mesh_quad(mesh *m, vertex a, vertex b, vertex c, vertex d);

// ---- For PAINT_FIGURE

void mesh_capsule(mesh *m, capsule body, colour c);

// `half` is its half size ahead, up and to the right. `ahead` is of unit length.
void mesh_block(mesh *m, vec3 centre, vec3 ahead, vec3 half, colour c);

// ---- For PAINT_HAZE

// A disc that fades to its edge, with these two radii.
void mesh_blot(mesh *m, vec3 centre, vec3 radius, vec3 other_radius, colour c);

// A point of a line with soft edges, which always faces the eye.
typedef struct knot {
    vec3 position;
    float radius;
    colour colour;
} knot;

void mesh_strand(mesh *m, vec3 eye, const knot *knots, size_t count);

// A closed strand, with these two radii.
void mesh_ring(mesh *m, vec3 eye, knot centre, vec3 radius, vec3 other_radius);

// A level arc of a strand, `span_deg` wide about the yaw `middle_deg`.
void mesh_arc(mesh *m, vec3 eye, knot centre, float radius, float middle_deg, float span_deg);

#endif
