// All use of OpenGL 2.1. What it makes lasts as long as the window.
#ifndef PLAY_GPU_H
#define PLAY_GPU_H

#include "lens.h"
#include "mesh.h"

// Each has a shader in shaders/. They are drawn in this order.
typedef enum paint { PAINT_LEVEL, PAINT_CREASE, PAINT_FIGURE, PAINT_HAZE, PAINT_CANVAS } paint;

enum { PAINT_COUNT = PAINT_CANVAS + 1, ATLAS_PX = 2048 };

typedef struct gpu {
    unsigned programs[PAINT_COUNT];
} gpu;

// All of these need a window.
bool gpu_is_software(void);
bool gpu_start(gpu *g, lockon_error *error);

void gpu_clear(int width_px, int height_px);

// A mesh of PAINT_CREASE holds lines, and the others triangles.
void gpu_draw(const gpu *g, paint p, const lens *l, mesh *m);

// Copies a byte a pixel into the glyph atlas.
void gpu_write_atlas(int x, int y, int width, int height, const uint8_t *pixels, int row_bytes);

#endif
