#include "gpu.h"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#include <string.h>

#include "base/embedded.h"
#include "base/error.h"

extern const embedded_file shader_files[];

enum { POSITION, DETAIL, COLOUR };

static const struct {
    const char *shader;
    bool opaque;
} paints[PAINT_COUNT] = {
    [PAINT_LEVEL] = {"level.frag", true},    [PAINT_CREASE] = {"level.frag", true},
    [PAINT_FIGURE] = {"figure.frag", true},  [PAINT_HAZE] = {"haze.frag", false},
    [PAINT_CANVAS] = {"canvas.frag", false},
};

static void attach(GLuint program, GLenum stage, const char *name) {
    const char *sources[] = {embedded_find(shader_files, "prelude.glsl")->bytes,
                             embedded_find(shader_files, name)->bytes};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, sources, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static bool link_program(GLuint program, const char *fragment_shader, lockon_error *error) {
    attach(program, GL_VERTEX_SHADER, "vertex.vert");
    attach(program, GL_FRAGMENT_SHADER, fragment_shader);
    glBindAttribLocation(program, POSITION, "vertex_position");
    glBindAttribLocation(program, DETAIL, "vertex_detail");
    glBindAttribLocation(program, COLOUR, "vertex_colour");
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[sizeof error->message] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || error_fail(error, "OpenGL %s cannot compile %s: %s",
                                (const char *)glGetString(GL_VERSION), fragment_shader, log);
}

bool gpu_is_software(void) {
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    return !renderer || strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe");
}

bool gpu_start(gpu *g, lockon_error *error) {
    for (int p = 0; p < PAINT_COUNT; p++) {
        g->programs[p] = glCreateProgram();
        if (!link_program(g->programs[p], paints[p].shader, error)) return false;
    }
    GLuint atlas;
    glGenTextures(1, &atlas);
    glBindTexture(GL_TEXTURE_2D, atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_ALPHA8, ATLAS_PX, ATLAS_PX, 0, GL_ALPHA, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (GLuint attribute = POSITION; attribute <= COLOUR; attribute++)
        glEnableVertexAttribArray(attribute);
    // The window stays opaque, even where a compositor reads its alpha.
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glPolygonOffset(1, 2);
    return true;
}

void gpu_clear(int width_px, int height_px) {
    glViewport(0, 0, width_px, height_px);
    glClearColor(SKY.r, SKY.g, SKY.b, 1);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void set_enabled(GLenum feature, bool on) {
    (on ? glEnable : glDisable)(feature);
}

static void use_paint(const gpu *g, paint p, const lens *l) {
    const GLuint program = g->programs[p];
    float matrix[4][4];
    (p == PAINT_CANVAS ? lens_screen_matrix : lens_arena_matrix)(l, matrix);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "transform"), 1, GL_FALSE, matrix[0]);
    glUniform3f(glGetUniformLocation(program, "eye"), l->eye.x, l->eye.y, l->eye.z);
    glDepthMask(paints[p].opaque);
    set_enabled(GL_DEPTH_TEST, p != PAINT_CANVAS);
    set_enabled(GL_BLEND, p >= PAINT_FIGURE);
    set_enabled(GL_CULL_FACE, p == PAINT_FIGURE);
    set_enabled(GL_POLYGON_OFFSET_FILL, p == PAINT_LEVEL); // behind its creases and shadows
}

static void point_at(GLuint attribute, GLint floats, size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset in a buffer as a pointer
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, sizeof(vertex), (void *)offset);
}

void gpu_draw(const gpu *g, paint p, const lens *l, mesh *m) {
    if (m->count == 0) return;
    use_paint(g, p, l);
    if (!m->buffer) glGenBuffers(1, &m->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, m->buffer);
    if (!m->uploaded)
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(m->count * sizeof(vertex)), m->vertices,
                     GL_DYNAMIC_DRAW);
    m->uploaded = true;
    point_at(POSITION, 3, offsetof(vertex, position));
    point_at(DETAIL, 3, offsetof(vertex, detail));
    point_at(COLOUR, 4, offsetof(vertex, colour));
    glDrawArrays(p == PAINT_CREASE ? GL_LINES : GL_TRIANGLES, 0, (GLsizei)m->count);
}

void gpu_write_atlas(int x, int y, int width, int height, const uint8_t *pixels, int row_bytes) {
    glPixelStorei(GL_UNPACK_ROW_LENGTH, row_bytes);
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_ALPHA, GL_UNSIGNED_BYTE, pixels);
}
