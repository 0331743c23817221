#include "document.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, MAX_SIZE = 1 << 30 };

json_t *gltf_field(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

json_t *gltf_extension(const json_t *object, const char *name) {
    return gltf_field(gltf_field(object, "extensions"), name);
}

const char *gltf_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

size_t gltf_count(const gltf_document *d, const char *list) {
    return json_array_size(json_object_get(d->root, list));
}

static bool as_size(const json_t *value, size_t *out) {
    const double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > MAX_SIZE || number != floor(number))
        return false;
    *out = (size_t)number;
    return true;
}

json_t *gltf_item(const gltf_document *d, const char *list, const json_t *reference,
                  size_t *index) {
    size_t at;
    if (!as_size(reference, &at)) {
        (void)gltf_damaged(d, "a reference to one of its %s is missing or is no index", list);
        return NULL;
    }
    json_t *item = json_array_get(json_object_get(d->root, list), at);
    if (!json_is_object(item)) {
        (void)gltf_damaged(d, "it refers to %s[%zu], which it does not have", list, at);
        return NULL;
    }
    if (index) *index = at;
    return item;
}

bool gltf_size(const gltf_document *d, const json_t *object, const char *key, size_t *out) {
    const json_t *value = gltf_field(object, key);
    return !value || as_size(value, out) ||
           error_fail(d->error,
                      "the model is damaged or too large: a `%s` is no whole number from 0 to %d",
                      key, MAX_SIZE);
}

bool gltf_numbers(const gltf_document *d, const json_t *object, const char *key, double *out,
                  size_t count) {
    const json_t *list = gltf_field(object, key);
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_size(list) != count || !json_is_number(json_array_get(list, i)))
            return gltf_damaged(d, "a `%s` is no list of %zu numbers", key, count);
        out[i] = json_number_value(json_array_get(list, i));
    }
    return true;
}

bool gltf_list(const gltf_document *d, const json_t *object, const char *key, const json_t **out) {
    const json_t *list = gltf_field(object, key);
    if (list) *out = list;
    return !list || json_is_array(list) || gltf_damaged(d, "`%s` is no list", key);
}

// ---- Extensions

static bool is_known(const char *extension) {
    static const char *const names[] = {
        "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "KHR_meshopt_compression",
        "KHR_draco_mesh_compression", "KHR_mesh_quantization",
        // These move no vertex of the scene at rest.
        "GODOT_single_root", "KHR_interactivity", "KHR_node_hoverability", "KHR_node_selectability",
        "KHR_node_visibility", "MSFT_lod"};
    // A name is a vendor, a scope and a feature.
    static const char *const scopes[] = {"_materials_", "_texture_",   "_image_", "_techniques_",
                                         "_lights_",    "_animation_", "_audio",  "_xmp"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(extension, names[i]) == 0) return true;
    const char *scope = strchr(extension, '_');
    for (size_t i = 0; scope && i < sizeof scopes / sizeof *scopes; i++)
        if (strncmp(scope, scopes[i], strlen(scopes[i])) == 0) return true;
    return false;
}

// Sets a key of `uses` to `mark` for each extension that is used within `value`.
static void note_uses(json_t *value, json_t *uses, json_t *mark) {
    const char *key;
    json_t *inner, *extensions = json_object_get(value, "extensions");
    json_object_foreach(extensions, key, inner) json_object_set(uses, key, mark);
    json_object_foreach(value, key, inner) note_uses(inner, uses, mark);
    for (size_t i = 0; i < json_array_size(value); i++)
        note_uses(json_array_get(value, i), uses, mark);
}

// An object in which an extension is true if only the model's looks use it.
static json_t *find_cosmetic_extensions(const gltf_document *d) {
    static const char *const looks[] = {"materials", "textures", "images",
                                        "samplers",  "cameras",  "animations"};
    static const char *const shapes[] = {"scenes",    "nodes",       "meshes", "skins",
                                         "accessors", "bufferViews", "buffers"};
    json_t *uses = json_object();
    for (size_t i = 0; i < sizeof looks / sizeof *looks; i++)
        note_uses(json_object_get(d->root, looks[i]), uses, json_true());
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        note_uses(json_object_get(d->root, shapes[i]), uses, json_false());
    return uses;
}

static bool check_extensions(const gltf_document *d) {
    const json_t *required = NULL;
    if (!gltf_list(d, d->root, "extensionsRequired", &required)) return false;
    json_t *cosmetic = required ? find_cosmetic_extensions(d) : NULL;
    const char *unknown = NULL;
    for (size_t i = 0; !unknown && i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_known(name) && !json_is_true(json_object_get(cosmetic, name)))
            unknown = name;
    }
    json_decref(cosmetic);
    return !unknown || error_fail(d->error,
                                  "it requires the extension %s, which may change its geometry "
                                  "and is not understood; export it without that",
                                  unknown);
}

// ---- The file

static bool parse_json(gltf_document *d, const char *text, size_t size) {
    size_t start;
    if (!text_find_start(text, size, &start, d->error)) return false;
    while (size > start && text[size - 1] == '\0') size--; // some pad a GLB's chunk with these
    json_error_t fault;
    d->root =
        json_loadb(text + start, size - start, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (json_is_object(d->root)) return true;
    if (d->root || text[start + strspn(text + start, " \t\r\n")] != '{')
        return error_fail(d->error, "not a glTF file: it is no JSON object");
    if (!fault.text[0] || json_error_code(&fault) == json_error_out_of_memory)
        return error_fail(d->error, "the model is too large: reading it ran out of memory");
    if ((size_t)fault.position >= size - start)
        return error_fail(d->error, "the model is truncated: its JSON does not end");
    if (json_error_code(&fault) == json_error_invalid_utf8)
        return error_fail(d->error, "line %d is not UTF-8, as glTF must be", fault.line);
    return gltf_damaged(d, "line %d, column %d: %s", fault.line, fault.column, fault.text);
}

static size_t read_u32(const char *bytes) {
    size_t value = 0;
    for (int i = 0; i < 4; i++) value |= (size_t)(uint8_t)bytes[i] << 8 * i;
    return value;
}

static bool refuse_version(const gltf_document *d, double version) {
    return error_fail(d->error, "it is glTF %g; export it as glTF 2.0", version);
}

static bool parse_glb(gltf_document *d, const char *bytes, size_t size) {
    if (strncmp(bytes, "glTF", size < 4 ? size : 4) != 0)
        return error_fail(d->error, "not a GLB file: it does not start with \"glTF\"");
    if (size < GLB_HEADER_BYTES)
        return error_fail(d->error, "the model is truncated within its header");
    const size_t version = read_u32(bytes + 4), end = read_u32(bytes + 8);
    if (version != 2) return refuse_version(d, (double)version);
    if (end > size)
        return error_fail(d->error,
                          "the model is truncated: it has %zu bytes, and its header promises %zu",
                          size, end);
    for (size_t at = GLB_HEADER_BYTES, length; at + CHUNK_HEADER_BYTES <= end; at += length) {
        const char *type = bytes + at + 4;
        length = read_u32(bytes + at);
        at += CHUNK_HEADER_BYTES;
        if (length > end - at) return gltf_damaged(d, "a chunk runs past the end of the file");
        if (!d->root && memcmp(type, "JSON", 4) == 0 && !parse_json(d, bytes + at, length))
            return false;
        if (!d->binary && memcmp(type, "BIN", 4) == 0) {
            d->binary = (const uint8_t *)bytes + at;
            d->binary_size = length;
        }
    }
    return d->root || gltf_damaged(d, "it has no JSON chunk");
}

static bool check_version(const gltf_document *d) {
    const json_t *asset = gltf_field(d->root, "asset"), *stated = gltf_field(asset, "version");
    if (!stated) return error_fail(d->error, "not a glTF file: it has no asset.version");
    const double version = json_is_string(stated) ? strtod(json_string_value(stated), NULL)
                                                  : json_number_value(stated);
    const double least = strtod(gltf_text(asset, "minVersion"), NULL);
    if (least > 2) return refuse_version(d, least);
    return floor(version) == 2 || refuse_version(d, version);
}

bool gltf_parse(gltf_document *d, const char *bytes, size_t size, bool is_glb) {
    return (is_glb ? parse_glb : parse_json)(d, bytes, size) && check_version(d) &&
           check_extensions(d);
}
