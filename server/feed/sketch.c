#include "sketch.h"

#include <stdlib.h>

// Shapes are graded by the power of two of their size, which takes two passes where sorting half a
// million triangles would hold up a tick.
enum { GRADES = 64, GRADE_OF_ONE = 24 };

static int grade(float size) {
    int exponent = -GRADE_OF_ONE;
    if (size > 0) frexpf(size, &exponent);
    exponent += GRADE_OF_ONE;
    return exponent < 0 ? 0 : exponent < GRADES ? exponent : GRADES - 1;
}

// Shapes are numbered boxes first. The size is the square of an area.
static int shape_grade(const map_parts *parts, size_t shape) {
    if (shape < parts->box_count) {
        vec3 side = vec3_sub(parts->boxes[shape].max, parts->boxes[shape].min);
        return grade(
            vec3_length_squared((vec3){side.x * side.y, side.y * side.z, side.x * side.z}));
    }
    const map_triangle *t = &parts->triangles[shape - parts->box_count];
    return grade(vec3_length_squared(vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a))) / 4);
}

static size_t at_most_all(size_t count) {
    return count < STREAM_MAX_SHAPES ? count : STREAM_MAX_SHAPES;
}

bool sketch_map(const map *m, stream_map *sketch) {
    const map_parts *parts = map_get_parts(m);
    map_box *boxes = calloc(at_most_all(parts->box_count) + 1, sizeof *boxes);
    map_triangle *triangles = calloc(at_most_all(parts->triangle_count) + 1, sizeof *triangles);
    *sketch = (stream_map){.bounds = map_bounds(m), .boxes = boxes, .triangles = triangles};
    if (!boxes || !triangles) return false;

    size_t shapes = parts->box_count + parts->triangle_count, quota[GRADES] = {0};
    for (size_t i = 0; i < shapes; i++) quota[shape_grade(parts, i)]++;
    size_t room = STREAM_MAX_SHAPES;
    for (int g = GRADES - 1; g >= 0; g--) {
        if (quota[g] > room) quota[g] = room;
        room -= quota[g];
    }
    for (size_t i = 0; i < shapes; i++) {
        size_t *left = &quota[shape_grade(parts, i)];
        if (*left == 0) {
            sketch->omitted++;
            continue;
        }
        --*left;
        if (i < parts->box_count)
            boxes[sketch->box_count++] = parts->boxes[i];
        else
            triangles[sketch->triangle_count++] = parts->triangles[i - parts->box_count];
    }
    return true;
}

void sketch_free(stream_map *sketch) {
    free((void *)sketch->boxes);
    free((void *)sketch->triangles);
}
