// The map as triangles to draw.
#include "state.h"

enum { BOX_TRIANGLES = 12 };

// Bits 0, 1 and 2 choose the upper side in x, y and z.
static vec3 box_corner(const map_box *box, unsigned bits) {
    return (vec3){bits & 1 ? box->max.x : box->min.x, bits & 2 ? box->max.y : box->min.y,
                  bits & 4 ? box->max.z : box->min.z};
}

static lockon_triangle box_triangle(const map_box *box, size_t index) {
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const uint8_t *face = faces[index / 2];
    return (lockon_triangle){box_corner(box, face[0]), box_corner(box, face[1 + index % 2]),
                             box_corner(box, face[2 + index % 2]), box->kind};
}

uint32_t lockon_client_map_serial(const lockon_client *client) {
    return client->map ? client->map_serial : 0;
}

const lockon_triangle *lockon_client_map_triangle(lockon_client *client, size_t index) {
    if (!client->map) return NULL;
    const map_parts *parts = map_get_parts(client->map);
    if (index < parts->triangle_count) {
        const map_triangle *t = &parts->triangles[index];
        client->view.triangle = (lockon_triangle){t->a, t->b, t->c, t->kind};
        return &client->view.triangle;
    }
    index -= parts->triangle_count;
    if (index / BOX_TRIANGLES >= parts->box_count) return NULL;
    client->view.triangle =
        box_triangle(&parts->boxes[index / BOX_TRIANGLES], index % BOX_TRIANGLES);
    return &client->view.triangle;
}
