// Getting a model's bytes to Assimp, and catching what it would misread or report obscurely.
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/error.h"
#include "content/encoding.h"
#include "model.h"
#include "model_obj.h"
#include "os/file.h"

enum { MAX_MODEL_BYTES = 256 << 20, GLB_HEADER_BYTES = 12 };

static const char spaces[] = " \t\r\n";

typedef struct contents {
    char *bytes;
    size_t size, at;
} contents;

// The model, already checked, and why a file that it refers to could not be read.
typedef struct source {
    const char *path;
    contents model;
    bool is_obj;
    lockon_error fault;
} source;

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static bool decode_text(contents *c, lockon_error *error) {
    char *text = encoding_to_utf8(c->bytes, &c->size, error);
    free(c->bytes);
    c->bytes = text;
    return text;
}

static bool simplify_obj(contents *c, lockon_error *error) {
    if (memchr(c->bytes, '\0', c->size))
        return error_fail(error, "the model is damaged, or not an OBJ file: it is not text");
    char *plain = obj_simplify(c->bytes, &c->size, error);
    free(c->bytes);
    c->bytes = plain;
    return plain;
}

// Assimp would take such vertices for plain floats.
static bool check_extensions(const contents *c, lockon_error *error) {
    static const char *const unknown[] = {"\"KHR_mesh_quantization\"", "_meshopt_compression\""};
    for (size_t i = 0; i < sizeof unknown / sizeof *unknown; i++)
        if (memmem(c->bytes, c->size, unknown[i], strlen(unknown[i])))
            return error_fail(
                error, "its vertices are quantised or packed by meshopt; export it without that");
    return true;
}

static bool check_glb(const contents *c, lockon_error *error) {
    if (strncmp(c->bytes, "glTF", c->size < 4 ? c->size : 4) != 0)
        return error_fail(error, "not a GLB file: it does not start with \"glTF\"");
    if (c->size < GLB_HEADER_BYTES)
        return error_fail(error, "the model is truncated within its header");
    size_t promised = 0;
    for (int i = 0; i < 4; i++) promised |= (size_t)(uint8_t)c->bytes[8 + i] << 8 * i;
    if (promised <= c->size) return true;
    return error_fail(error,
                      "the model is truncated: it has %zu bytes, and its header promises %zu",
                      c->size, promised);
}

static bool check_gltf(const contents *c, lockon_error *error) {
    if (c->bytes[strspn(c->bytes, spaces)] != '{')
        return error_fail(error, "not a glTF file: it is no JSON object");
    int depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < c->size; i++) {
        if (c->bytes[i] == '"')
            quoted = !quoted;
        else if (quoted)
            i += c->bytes[i] == '\\';
        else
            depth += (c->bytes[i] == '{') - (c->bytes[i] == '}');
    }
    return depth <= 0 || error_fail(error, "the model is truncated: its JSON does not end");
}

static bool check_model(source *s, lockon_error *error) {
    bool binary = has_extension(s->path, "glb");
    if (!binary && !decode_text(&s->model, error)) return false;
    if (strspn(s->model.bytes, spaces) == s->model.size)
        return error_fail(error, "the model is empty");
    if (strncmp(s->model.bytes, "version https://git-lfs", 23) == 0)
        return error_fail(error, "this is a Git LFS pointer, not the model; run `git lfs pull`");
    if (s->is_obj) return simplify_obj(&s->model, error);
    return (binary ? check_glb : check_gltf)(&s->model, error) &&
           check_extensions(&s->model, error);
}

// ---- Assimp's view of the file system: whole files in memory, each within the limit.

static contents *contents_of(struct aiFile *file) {
    return (contents *)file->UserData;
}

static size_t read_contents(struct aiFile *file, char *out, size_t size, size_t count) {
    contents *c = contents_of(file);
    if (size == 0) return 0;
    if (count > (c->size - c->at) / size) count = (c->size - c->at) / size;
    memcpy(out, c->bytes + c->at, size * count);
    c->at += size * count;
    return count;
}

static size_t tell_contents(struct aiFile *file) {
    return contents_of(file)->at;
}

static size_t size_of_contents(struct aiFile *file) {
    return contents_of(file)->size;
}

static enum aiReturn seek_contents(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    contents *c = contents_of(file);
    size_t at = offset + (origin == aiOrigin_CUR ? c->at : origin == aiOrigin_END ? c->size : 0);
    if (at > c->size) return aiReturn_FAILURE;
    c->at = at;
    return aiReturn_SUCCESS;
}

typedef struct open_file {
    struct aiFile file;
    contents contents;
} open_file;

// glTF writes a space in a file's name as %20, and Assimp passes that on.
static const char *without_escapes(const char *path, char out[PATH_MAX]) {
    if (access(path, F_OK) == 0) return path;
    size_t size = 0;
    for (const char *at = path; *at && size < PATH_MAX - 1; at++) {
        bool escape =
            at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        out[size++] = (char)(escape ? strtol((char[]){at[1], at[2], 0}, NULL, 16) : at[0]);
        if (escape) at += 2;
    }
    out[size] = '\0';
    return out;
}

static struct aiFile *open_contents(struct aiFileIO *io, const char *path, const char *mode) {
    (void)mode;
    source *s = (source *)io->UserData;
    contents c = s->model;
    if (strcmp(path, s->path) != 0) {
        char plain[PATH_MAX];
        c.bytes = file_read(without_escapes(path, plain), MAX_MODEL_BYTES, &c.size,
                            s->fault.message[0] ? NULL : &s->fault);
        if (!c.bytes) return NULL;
    }
    open_file *opened = malloc(sizeof *opened);
    if (!opened) abort();
    *opened = (open_file){{.ReadProc = read_contents,
                           .TellProc = tell_contents,
                           .FileSizeProc = size_of_contents,
                           .SeekProc = seek_contents,
                           .UserData = (char *)&opened->contents},
                          c};
    return &opened->file;
}

static void close_contents(struct aiFileIO *io, struct aiFile *file) {
    if (contents_of(file)->bytes != ((source *)io->UserData)->model.bytes)
        free(contents_of(file)->bytes);
    free(file);
}

static const struct aiScene *import(source *s, lockon_error *error) {
    if (!check_model(s, error)) return NULL;
    struct aiFileIO io = {open_contents, close_contents, (char *)s};
    const struct aiScene *scene =
        aiImportFileEx(s->path, aiProcess_Triangulate | aiProcess_ValidateDataStructure, &io);
    if (scene) return scene;
    if (s->fault.message[0])
        error_set(error, "it needs another file: %s", s->fault.message);
    else if (strstr(aiGetErrorString(), "bad_alloc"))
        error_set(error, "the model is too large: reading it ran out of memory");
    else
        error_set(error, "the model is damaged or truncated: %s", aiGetErrorString());
    return NULL;
}

const struct aiScene *model_read(const char *path, lockon_error *error) {
    source s = {.path = path, .is_obj = has_extension(path, "obj")};
    if (!s.is_obj && !has_extension(path, "gltf") && !has_extension(path, "glb")) {
        error_set(error, "%s: a model's name must end in .gltf, .glb or .obj", path);
        return NULL;
    }
    s.model.bytes = file_read(path, MAX_MODEL_BYTES, &s.model.size, error);
    if (!s.model.bytes) return NULL;
    const struct aiScene *scene = import(&s, error);
    if (!scene) error_set(error, "%s: %s", path, error->message);
    free(s.model.bytes);
    return scene;
}
