#include "draco.h"

#include <draco/compression/decode.h>

#include <exception>
#include <memory>

struct draco_mesh {
    std::unique_ptr<draco::Mesh> decoded;
};

draco_mesh *draco_decode(const uint8_t *bytes, size_t size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        return result.ok() ? new draco_mesh{std::move(result).value()} : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void draco_free(draco_mesh *mesh) {
    delete mesh;
}

size_t draco_vertex_count(const draco_mesh *mesh) {
    return mesh->decoded->num_points();
}

size_t draco_index_count(const draco_mesh *mesh) {
    return size_t{3} * mesh->decoded->num_faces();
}

void draco_read_indices(const draco_mesh *mesh, double *out) {
    for (draco::FaceIndex i(0); i < mesh->decoded->num_faces(); ++i)
        for (const draco::PointIndex &corner : mesh->decoded->face(i)) *out++ = corner.value();
}

bool draco_read_attribute(draco_mesh *mesh, uint32_t id, size_t width, bool normalized,
                          double *out) {
    const int32_t index = mesh->decoded->GetAttributeIdByUniqueId(id);
    if (index < 0) return false;
    draco::PointAttribute *attribute = mesh->decoded->attribute(index);
    if (static_cast<size_t>(attribute->num_components()) != width) return false;
    attribute->set_normalized(normalized);
    for (draco::PointIndex i(0); i < mesh->decoded->num_points(); ++i, out += width) {
        const draco::AttributeValueIndex value = attribute->mapped_index(i);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, out))
            return false;
    }
    return true;
}
