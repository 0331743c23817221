// The built-in arena: a closed court, 64 m square. The half of team 1 is written out, and a half
// turn about the middle gives the other, so neither side is favoured. Every obstacle stands free,
// so that whoever walks at one slides off it.
#include "map/map.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const map_box middle[] = {
    {{-33, -1, -33}, {33, 0, 33}, LOCKON_SURFACE_WALL},  // floor
    {{-33, 14, -33}, {33, 15, 33}, LOCKON_SURFACE_WALL}, // ceiling, for those who fly
    {{-4, 0, -4}, {4, 0.25f, 4}, LOCKON_SURFACE_WALL},   // a dais of two steps
    {{-3, 0.25f, -3}, {3, 0.5f, 3}, LOCKON_SURFACE_WALL},
};

static const map_box half_boxes[] = {
    {{-33, 0, -33}, {-32, 14, 33}, LOCKON_SURFACE_WALL}, // outer walls
    {{-32, 0, -33}, {32, 14, -32}, LOCKON_SURFACE_WALL},
    {{-9, 0, -8}, {-7.5f, 5, -6.5f}, LOCKON_SURFACE_WALL}, // pillars
    {{-9, 0, 6.5f}, {-7.5f, 5, 8}, LOCKON_SURFACE_WALL},
    {{-15, 0, 12}, {-14, 3.5f, 18}, LOCKON_SURFACE_WALL}, // a wall to break a lock behind
    {{-4, 0, -27}, {4, 2.5f, -21}, LOCKON_SURFACE_WALL},  // the platform atop the ramp
    {{-14, 0, -2}, {-13.2f, 1.2f, 2}, LOCKON_SURFACE_COVER},
    {{-16, 0, -15}, {-14, 2, -13}, LOCKON_SURFACE_COVER},
    {{-2, 0, -13}, {2, 1.2f, -12.2f}, LOCKON_SURFACE_COVER},
    {{-10, 0, 15}, {-5, 4, 20}, LOCKON_SURFACE_SMOKE},
    {{-22, 0, 25}, {-14, 0.3f, 30}, LOCKON_SURFACE_HAZARD},
};

static const map_triangle half_triangles[] = {
    {{-13, 0, -27}, {-13, 0, -21}, {-4, 2.5f, -21}, LOCKON_SURFACE_WALL}, // the ramp
    {{-13, 0, -27}, {-4, 2.5f, -21}, {-4, 2.5f, -27}, LOCKON_SURFACE_WALL},
    {{-13, 0, -21}, {-4, 0, -21}, {-4, 2.5f, -21}, LOCKON_SURFACE_WALL}, // its sides
    {{-13, 0, -27}, {-4, 2.5f, -27}, {-4, 0, -27}, LOCKON_SURFACE_WALL},
};

enum { STAIRS = 9, SPAWN_ROWS = 4, SPAWN_FILES = 12 };

// Down from the far side of the platform.
static map_box stair(int index) {
    float x = 4 + 0.5f * (float)index, top = 0.25f * (float)(STAIRS - index);
    return (map_box){{x, 0, -26}, {x + 0.5f, top, -22}, LOCKON_SURFACE_WALL};
}

// Front row first, and from the middle outwards.
static map_spawn spawn(int index) {
    int row = index / SPAWN_FILES, file = index % SPAWN_FILES, pair = file / 2;
    float z = (1.75f + 3.5f * (float)pair) * (file % 2 ? -1.f : 1.f);
    return (map_spawn){{-19 - 3 * (float)row, 0, z}, 0, 1};
}

static vec3 turned(vec3 p) {
    return (vec3){-p.x, p.y, -p.z};
}

map *map_create_builtin(lockon_error *error) {
    map_box boxes[COUNT(middle) + 2 * (COUNT(half_boxes) + STAIRS)];
    map_triangle triangles[2 * COUNT(half_triangles)];
    map_spawn spawns[2 * SPAWN_ROWS * SPAWN_FILES];
    map_parts p = {.triangles = triangles, .boxes = boxes, .spawns = spawns};

    for (size_t i = 0; i < COUNT(middle); i++) boxes[p.box_count++] = middle[i];
    for (size_t i = 0; i < COUNT(half_boxes) + STAIRS; i++) {
        map_box b = i < COUNT(half_boxes) ? half_boxes[i] : stair((int)(i - COUNT(half_boxes)));
        vec3 one = turned(b.min), other = turned(b.max);
        boxes[p.box_count++] = b;
        boxes[p.box_count++] = (map_box){vec3_min(one, other), vec3_max(one, other), b.kind};
    }
    for (size_t i = 0; i < COUNT(half_triangles); i++) {
        map_triangle t = half_triangles[i];
        triangles[p.triangle_count++] = t;
        triangles[p.triangle_count++] =
            (map_triangle){turned(t.a), turned(t.b), turned(t.c), t.kind};
    }
    for (int i = 0; i < SPAWN_ROWS * SPAWN_FILES; i++) {
        spawns[p.spawn_count++] = spawn(i);
        spawns[p.spawn_count++] = (map_spawn){turned(spawn(i).position), 180, 2};
    }
    return map_create(&p, error);
}
