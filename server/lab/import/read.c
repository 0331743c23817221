#include "read.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "content/encoding.h"
#include "gltf/scene.h"
#include "obj.h"
#include "os/file.h"

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static bool decode_text(model *m, size_t *size, lockon_error *error) {
    char *text = encoding_to_utf8(m->bytes, size, error);
    free(m->bytes);
    m->bytes = text;
    return text;
}

static bool parse(model *m, const char *path, size_t size, lockon_error *error) {
    const bool binary = has_extension(path, "glb") || strncmp(m->bytes, "glTF", 4) == 0;
    if (!binary && !decode_text(m, &size, error)) return false;
    if (strspn(m->bytes, " \t\r\n") == size) return error_fail(error, "the model is empty");
    if (!model_check_fetched(m->bytes, error)) return false;
    return has_extension(path, "obj") ? obj_read(m, size, error)
                                      : gltf_read(m, size, path, binary, error);
}

bool model_read(model *m, const char *path, lockon_error *error) {
    *m = (model){0};
    if (!has_extension(path, "obj") && !has_extension(path, "gltf") && !has_extension(path, "glb"))
        return error_fail(error, "%s: a model's name must end in .gltf, .glb or .obj", path);
    size_t size;
    m->bytes = file_read(path, MAX_MODEL_BYTES, &size, error);
    if (!m->bytes) return false;
    return parse(m, path, size, error) || error_fail(error, "%s: %s", path, error->message);
}
