#include "font.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H

#include "base/error.h"
#include "gpu.h"

enum { MAX_FACES = 32, CACHE_SLOTS = 4096 };

typedef struct cached_glyph {
    uint32_t code;
    int size_px; // 0 in an empty slot
    glyph glyph;
} cached_glyph;

struct font {
    FT_Library library;
    FcFontSet *choices; // the best first; later ones have characters that it lacks
    FT_Face faces[MAX_FACES];
    cached_glyph cache[CACHE_SLOTS];
    int cached, shelf_x, shelf_y, shelf_height;
};

static FcFontSet *sans_serif_fonts(void) {
    FcPattern *wanted = FcNameParse((const FcChar8 *)"sans-serif:scalable=true");
    if (!wanted) return NULL;
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcFontSet *fonts = FcFontSort(NULL, wanted, FcTrue, NULL, &result);
    FcPatternDestroy(wanted);
    return fonts;
}

static FT_Face open_face(font *f, int choice) {
    FcChar8 *path;
    int index = 0;
    const FcPattern *pattern = f->choices->fonts[choice];
    if (f->faces[choice] || FcPatternGetString(pattern, FC_FILE, 0, &path) != FcResultMatch)
        return f->faces[choice];
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    FT_New_Face(f->library, (const char *)path, index, &f->faces[choice]);
    return f->faces[choice];
}

font *font_open(lockon_error *error) {
    font *f = calloc(1, sizeof *f);
    if (f && FT_Init_FreeType(&f->library) == 0) f->choices = sans_serif_fonts();
    if (f && f->choices && f->choices->nfont > 0 && open_face(f, 0)) return f;
    font_close(f);
    error_set(error, "there is no font; install one, such as fonts-dejavu-core");
    return NULL;
}

void font_close(font *f) {
    if (!f) return;
    if (f->choices) FcFontSetDestroy(f->choices);
    FT_Done_FreeType(f->library);
    FcFini();
    free(f);
}

static FT_Face face_for(font *f, uint32_t code) {
    for (int i = 0; i < f->choices->nfont && i < MAX_FACES; i++) {
        FcCharSet *has;
        if (FcPatternGetCharSet(f->choices->fonts[i], FC_CHARSET, 0, &has) == FcResultMatch &&
            FcCharSetHasChar(has, code) && open_face(f, i))
            return f->faces[i];
    }
    return f->faces[0];
}

static void forget_glyphs(font *f) {
    memset(f->cache, 0, sizeof f->cache);
    f->cached = f->shelf_x = f->shelf_y = f->shelf_height = 0;
}

// Glyphs stand in rows, like books on shelves.
static void find_room(font *f, glyph *g) {
    if (f->shelf_x + g->width > ATLAS_PX) {
        f->shelf_y += f->shelf_height;
        f->shelf_x = f->shelf_height = 0;
    }
    if (f->shelf_y + g->height > ATLAS_PX) forget_glyphs(f);
    g->atlas_x = f->shelf_x;
    g->atlas_y = f->shelf_y;
    f->shelf_x += g->width;
    if (g->height > f->shelf_height) f->shelf_height = g->height;
}

static glyph render(font *f, uint32_t code, int size_px) {
    FT_Face face = face_for(f, code);
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)size_px) != 0 ||
        FT_Load_Char(face, code, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT) != 0)
        return (glyph){.advance = (float)size_px / 2};
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    glyph g = {.width = (int)bitmap->width,
               .height = (int)bitmap->rows,
               .left = face->glyph->bitmap_left,
               .top = -face->glyph->bitmap_top,
               .advance = (float)face->glyph->advance.x / 64};
    find_room(f, &g);
    if (g.width > 0)
        gpu_write_atlas(g.atlas_x, g.atlas_y, g.width, g.height, bitmap->buffer, bitmap->pitch);
    return g;
}

static cached_glyph *slot_for(font *f, uint32_t code, int size_px) {
    for (uint32_t i = code * 31 + (uint32_t)size_px * 1009;; i++) {
        cached_glyph *slot = &f->cache[i % CACHE_SLOTS];
        if (slot->size_px == 0 || (slot->code == code && slot->size_px == size_px)) return slot;
    }
}

glyph font_glyph(font *f, uint32_t code, int size_px) {
    const cached_glyph *known = slot_for(f, code, size_px);
    if (known->size_px) return known->glyph;
    if (f->cached >= CACHE_SLOTS / 2) forget_glyphs(f);
    const glyph g = render(f, code, size_px);
    *slot_for(f, code, size_px) = (cached_glyph){code, size_px, g};
    f->cached++;
    return g;
}
