#include "accessors.h"

#include <math.h>
#include <string.h>

#include "draco.h"

static const char draco_extension[] = "KHR_draco_mesh_compression";

typedef struct component {
    size_t code, size;
    bool is_signed, is_float;
} component;

// How the items of an array lie in a view.
typedef struct layout {
    component component;
    bool normalized;
    size_t count, width;
} layout;

typedef struct draco_attribute {
    size_t id;
    gltf_array array;
    struct draco_attribute *next;
} draco_attribute;

typedef struct draco_view {
    draco_mesh *mesh;
    gltf_array indices;
    draco_attribute *attributes;
} draco_view;

static bool find_component(const gltf_document *d, const json_t *object, component *out) {
    static const component components[] = {
        {5120, 1, true, false},  {5121, 1, false, false}, {5122, 2, true, false},
        {5123, 2, false, false}, {5125, 4, false, false}, {5126, 4, true, true},
    };
    size_t code = 0;
    if (!gltf_size(d, object, "componentType", &code)) return false;
    for (size_t i = 0; i < sizeof components / sizeof *components; i++) {
        *out = components[i];
        if (out->code == code) return true;
    }
    return gltf_damaged(d, "%zu is no `componentType`", code);
}

static double read_number(const uint8_t *bytes, const layout *l) {
    uint32_t bits = 0;
    for (size_t i = 0; i < l->component.size; i++) bits |= (uint32_t)bytes[i] << 8 * i;
    if (l->component.is_float) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    const double range = (double)((uint64_t)1 << 8 * l->component.size);
    const double most = (l->component.is_signed ? range / 2 : range) - 1;
    const double number = bits > most ? bits - range : bits;
    return l->normalized ? fmax(number / most, -1) : number;
}

// Reads from the `bufferView` and `byteOffset` of `source`. NULL with the cause.
static double *read_items(gltf_buffers *b, const json_t *source, const layout *l) {
    const size_t item_size = l->width * l->component.size;
    gltf_bytes view;
    size_t stride, offset = 0;
    if (!gltf_view(b, gltf_field(source, "bufferView"), &view, &stride) ||
        !gltf_size(b->document, source, "byteOffset", &offset))
        return NULL;
    if (stride == 0) stride = item_size;
    if (l->count == 0 || stride < item_size ||
        offset + (uint64_t)stride * (l->count - 1) + item_size > view.size) {
        (void)gltf_damaged(b->document, "an accessor of %zu items does not fit its view", l->count);
        return NULL;
    }
    double *numbers = gltf_allocate(b, l->count, l->width * sizeof *numbers);
    for (size_t i = 0; numbers && i < l->count; i++)
        for (size_t k = 0; k < l->width; k++)
            numbers[i * l->width + k] =
                read_number(view.data + offset + i * stride + k * l->component.size, l);
    return numbers;
}

static bool apply_sparse(gltf_buffers *b, const json_t *sparse, const layout *l, double *numbers) {
    const gltf_document *d = b->document;
    const json_t *indices = gltf_field(sparse, "indices");
    layout of_places = {.width = 1}, of_values = *l;
    if (!gltf_size(d, sparse, "count", &of_places.count) ||
        !find_component(d, indices, &of_places.component))
        return false;
    of_values.count = of_places.count;
    const double *places = read_items(b, indices, &of_places);
    const double *values = places ? read_items(b, gltf_field(sparse, "values"), &of_values) : NULL;
    for (size_t i = 0; values && i < of_places.count; i++) {
        if (!(places[i] >= 0 && places[i] < (double)l->count))
            return gltf_damaged(d, "a sparse accessor has an index out of range");
        memcpy(numbers + (size_t)places[i] * l->width, values + i * l->width,
               l->width * sizeof *values);
    }
    return values;
}

static bool decode_accessor(gltf_buffers *b, const json_t *accessor, size_t width,
                            gltf_array *out) {
    layout l = {.normalized = json_is_true(gltf_field(accessor, "normalized")), .width = width};
    if (!find_component(b->document, accessor, &l.component) ||
        !gltf_size(b->document, accessor, "count", &l.count))
        return false;
    double *numbers = gltf_field(accessor, "bufferView")
                          ? read_items(b, accessor, &l)
                          : gltf_allocate(b, l.count, width * sizeof *numbers);
    const json_t *sparse = gltf_field(accessor, "sparse");
    if (!numbers || (sparse && !apply_sparse(b, sparse, &l, numbers))) return false;
    *out = (gltf_array){numbers, l.count, width};
    return true;
}

bool gltf_accessor(gltf_accessors *a, const json_t *reference, size_t width, gltf_array *out) {
    const gltf_document *d = a->buffers.document;
    const char *type = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4";
    size_t index;
    const json_t *accessor = gltf_item(d, "accessors", reference, &index);
    if (!accessor) return false;
    if (strcmp(gltf_text(accessor, "type"), type) != 0)
        return gltf_damaged(d, "accessors[%zu] is used as a %s and is none", index, type);
    if (!a->arrays)
        a->arrays = gltf_allocate(&a->buffers, gltf_count(d, "accessors"), sizeof *a->arrays);
    if (!a->arrays) return false;
    gltf_array *array = &a->arrays[index];
    if (!array->numbers && !decode_accessor(&a->buffers, accessor, width, array)) return false;
    *out = *array;
    return true;
}

// An accessor with no data is all zeros. As a primitive's own, it means that an extension which
// the file does not require holds the data.
static bool stored_accessor(gltf_accessors *a, const json_t *reference, size_t width,
                            gltf_array *out) {
    size_t index;
    const json_t *accessor = gltf_item(a->buffers.document, "accessors", reference, &index);
    if (!accessor) return false;
    if (!gltf_field(accessor, "bufferView") && !gltf_field(accessor, "sparse"))
        return gltf_damaged(a->buffers.document, "accessors[%zu] has no data", index);
    return gltf_accessor(a, reference, width, out);
}

// ---- Draco

static bool decode_draco(gltf_buffers *b, const json_t *reference, draco_view *out) {
    gltf_bytes bytes;
    size_t stride;
    if (!gltf_view(b, reference, &bytes, &stride)) return false;
    out->mesh = draco_decode(bytes.data, bytes.size);
    if (!out->mesh) return gltf_damaged(b->document, "a mesh that Draco packed cannot be unpacked");
    const size_t count = draco_index_count(out->mesh);
    double *indices = gltf_allocate(b, count, sizeof *indices);
    if (indices) draco_read_indices(out->mesh, indices);
    out->indices = (gltf_array){indices, count, 1};
    return indices;
}

static draco_view *open_draco(gltf_accessors *a, const json_t *primitive) {
    const gltf_document *d = a->buffers.document;
    const json_t *reference = gltf_field(gltf_extension(primitive, draco_extension), "bufferView");
    size_t index;
    if (!gltf_item(d, "bufferViews", reference, &index)) return NULL;
    if (!a->dracos)
        a->dracos = gltf_allocate(&a->buffers, gltf_count(d, "bufferViews"), sizeof *a->dracos);
    if (!a->dracos) return NULL;
    draco_view *view = &a->dracos[index];
    return view->mesh || decode_draco(&a->buffers, reference, view) ? view : NULL;
}

static bool unpack_attribute(gltf_buffers *b, draco_view *view, size_t id, const json_t *accessor,
                             size_t width, gltf_array *out) {
    for (const draco_attribute *known = view->attributes; known; known = known->next) {
        *out = known->array;
        if (known->id == id && out->width == width) return true;
    }
    const size_t count = draco_vertex_count(view->mesh);
    draco_attribute *added = gltf_allocate(b, 1, sizeof *added);
    double *numbers = added ? gltf_allocate(b, count, width * sizeof *numbers) : NULL;
    if (!numbers) return false;
    if (!draco_read_attribute(view->mesh, (uint32_t)id, width,
                              json_is_true(gltf_field(accessor, "normalized")), numbers))
        return gltf_damaged(b->document, "a mesh that Draco packed lacks attribute %zu", id);
    *added = (draco_attribute){id, {numbers, count, width}, view->attributes};
    view->attributes = added;
    *out = added->array;
    return true;
}

// ---- Primitives

bool gltf_is_draco(const json_t *primitive) {
    return gltf_extension(primitive, draco_extension);
}

bool gltf_attribute(gltf_accessors *a, const json_t *primitive, const char *name, size_t width,
                    gltf_array *out) {
    const gltf_document *d = a->buffers.document;
    const json_t *reference = gltf_field(gltf_field(primitive, "attributes"), name);
    const json_t *ids = gltf_field(gltf_extension(primitive, draco_extension), "attributes");
    *out = (gltf_array){0};
    if (!reference) return true;
    if (!gltf_field(ids, name)) return stored_accessor(a, reference, width, out);
    const json_t *accessor = gltf_item(d, "accessors", reference, NULL);
    draco_view *view = accessor ? open_draco(a, primitive) : NULL;
    size_t id = 0;
    return view && gltf_size(d, ids, name, &id) &&
           unpack_attribute(&a->buffers, view, id, accessor, width, out);
}

bool gltf_indices(gltf_accessors *a, const json_t *primitive, gltf_array *out) {
    const json_t *reference = gltf_field(primitive, "indices");
    *out = (gltf_array){0};
    if (!gltf_is_draco(primitive)) return !reference || stored_accessor(a, reference, 1, out);
    const draco_view *view = open_draco(a, primitive);
    if (view) *out = view->indices;
    return view;
}

void gltf_accessors_free(gltf_accessors *a) {
    for (size_t i = 0; a->dracos && i < gltf_count(a->buffers.document, "bufferViews"); i++)
        draco_free(a->dracos[i].mesh);
    gltf_buffers_free(&a->buffers);
}
