// A level: triangles, boxes and spawn points, with rays and sweeps against them.
//
// A map never changes once it is made, so worlds and threads may share it; barriers.h lays walls
// that do change over one. Queries allocate nothing. Triangles have two sides; boxes are solid
// throughout. Smoke and hazard are volumes: boxes, or closed meshes whose triangles run
// anticlockwise as seen from outside.
#ifndef COMMON_MAP_H
#define COMMON_MAP_H

#include "math/shapes.h"

enum { MAX_MAP_BOXES = 65536, MAX_MAP_SPAWNS = 4096 };

// Sets of surface kinds, which say what a query sees.
enum {
    MAP_WALL = 1 << LOCKON_SURFACE_WALL,
    MAP_COVER = 1 << LOCKON_SURFACE_COVER,
    MAP_SMOKE = 1 << LOCKON_SURFACE_SMOKE,
    MAP_HAZARD = 1 << LOCKON_SURFACE_HAZARD,
    MAP_SOLID = MAP_WALL | MAP_COVER, // stops movement and shots
    MAP_ANY = MAP_SOLID | MAP_SMOKE | MAP_HAZARD,
};

typedef struct map_triangle {
    vec3 a, b, c;
    lockon_surface kind;
} map_triangle;

typedef struct map_box {
    vec3 min, max;
    lockon_surface kind;
} map_box;

typedef struct map_spawn {
    vec3 position; // of the feet
    float yaw_deg; // as in vec3_from_angles
    uint32_t team; // LOCKON_NO_TEAM serves any
} map_spawn;

// What a map is made of. All zero is empty space.
typedef struct map_parts {
    const map_triangle *triangles;
    const map_box *boxes;
    const map_spawn *spawns;
    size_t triangle_count, box_count, spawn_count;
} map_parts;

typedef struct map map;

// Copies the parts. Fails past a limit, or on a number that is not finite.
map *map_create(const map_parts *parts, lockon_error *error);

// `base` with more parts, as a new map.
map *map_extend(const map *base, const map_parts *more, lockon_error *error);

// The built-in arena. Its floor is at y = 0, and teams 1 and 2 start at -X and +X.
map *map_create_builtin(lockon_error *error);

void map_destroy(map *m);

// As they were given, valid for the life of the map.
const map_parts *map_get_parts(const map *m);

// Round all triangles and boxes; zero if there are none.
bounds map_bounds(const map *m);

// The set of kinds that the map has.
uint32_t map_kinds(const map *m);

// Over all parts, as in hash.h.
uint64_t map_hash(const map *m);

// False for a triangle with next to no area, which queries ignore.
bool map_triangle_has_area(const map_triangle *t);

// ---- Queries. `kinds` is a set of MAP_ bits.

typedef struct map_hit {
    float fraction; // of the motion, 0 to 1
    vec3 normal;    // of unit length, from the surface towards what hit it
    lockon_surface kind;
    lockon_id barrier_id; // or 0
} map_hit;

// Whether anything lies between two points, or either is within a volume. The cheapest query.
bool map_blocked(const map *m, vec3 from, vec3 to, uint32_t kinds);

// For rays that keep meeting the same thing. A part is one box or triangle, and so is convex.
// They are numbered boxes first, and any number is safe. map_find_blocker is map_blocked, but tries
// `*part` first and leaves there the part that is in the way, or MAP_NO_PART if the ray is only
// within a mesh.
#define MAP_NO_PART UINT32_MAX
bool map_find_blocker(const map *m, vec3 from, vec3 to, uint32_t kinds, uint32_t *part);
bool map_part_blocks(const map *m, uint32_t part, vec3 from, vec3 to, uint32_t kinds);

// NULL for a part that is no box. Barriers are numbered after the triangles.
const map_box *map_part_box(const map *m, uint32_t part);

// Which of `kinds` would make map_blocked true.
uint32_t map_crossed(const map *m, vec3 from, vec3 to, uint32_t kinds);

// The first contact on the way from `from` to `from + motion`, both included. A radius of 0 casts
// a ray. What starts in touch with a surface hits it at 0, unless it moves along it or away.
// `hit` is written only on a contact. A capsule is a body, which passes through a barrier that has
// appeared around its axis.
bool map_sweep_sphere(const map *m, vec3 from, vec3 motion, float radius, uint32_t kinds,
                      map_hit *hit);
bool map_sweep_capsule(const map *m, capsule body, vec3 motion, uint32_t kinds, map_hit *hit);

// Which of `kinds` the body reaches into by more than a millimetre, or is inside. A body that
// stands on a floor does not overlap it. A radius of 0 tests a point.
uint32_t map_overlaps(const map *m, capsule body, uint32_t kinds);

// True only if no ray or sweep that stays within `space` can meet those kinds. It is quick because
// it goes by the bounds of each surface, so it is also false near a slope.
bool map_is_clear(const map *m, bounds space, uint32_t kinds);

// Moves a body that reaches into something solid by the shortest way out. Returns false, and
// leaves it, if there is no room nearby.
bool map_push_out(const map *m, capsule *body);

// The same at the end of a move, but it leaves the body in any barrier that it started in. It then
// walks out of that, where a push could fail or throw it a long way.
bool map_push_out_since(const map *m, capsule *body, vec3 start);

// ---- The file format, which is also what clients download. See docs/maps.md.

#define MAP_MAGIC "LOCKMAP" // with its NUL

enum { MAP_FORMAT_VERSION = 1, MAX_MAP_BYTES = 24 << 20 };

// Returns bytes for the caller to free, or NULL without memory. Equal maps give equal bytes.
uint8_t *map_encode(const map *m, size_t *size);

// Safe on any bytes.
map *map_decode(const void *bytes, size_t size, lockon_error *error);

#endif
