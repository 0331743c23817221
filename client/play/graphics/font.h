// Glyphs from the system's sans-serif fonts, drawn into the GPU's atlas as they are first needed.
#ifndef PLAY_FONT_H
#define PLAY_FONT_H

#include "lockon/types.h"

typedef struct font font;

// In pixels.
typedef struct glyph {
    int atlas_x, atlas_y, width, height;
    int left, top; // from the pen on the baseline, with y down
    float advance;
} glyph;

font *font_open(lockon_error *error);
void font_close(font *f); // takes NULL

// When the atlas is full it starts afresh, which can spoil the text of that one frame.
glyph font_glyph(font *f, uint32_t code, int size_px);

#endif
