// Points and transforms in double precision, so that a level far from the origin loses nothing
// before it is brought in.
#ifndef IMPORT_AFFINE_H
#define IMPORT_AFFINE_H

typedef struct dvec3 {
    double x, y, z;
} dvec3;

// Where the three axes and the origin go.
typedef struct affine {
    dvec3 x, y, z, origin;
} affine;

#define AFFINE_IDENTITY ((affine){.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}})

static inline dvec3 dvec3_add_scaled(dvec3 a, dvec3 b, double scale) {
    return (dvec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline dvec3 dvec3_scale(dvec3 a, double scale) {
    return (dvec3){a.x * scale, a.y * scale, a.z * scale};
}

static inline dvec3 dvec3_sub(dvec3 a, dvec3 b) {
    return dvec3_add_scaled(a, b, -1);
}

static inline double dvec3_dot(dvec3 a, dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec3 dvec3_cross(dvec3 a, dvec3 b) {
    return (dvec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// As long as twice the triangle's area, and towards the side from which it runs anticlockwise.
static inline dvec3 dvec3_normal(dvec3 a, dvec3 b, dvec3 c) {
    return dvec3_cross(dvec3_sub(b, a), dvec3_sub(c, a));
}

static inline dvec3 affine_turn(const affine *t, dvec3 p) {
    return dvec3_add_scaled(dvec3_add_scaled(dvec3_scale(t->x, p.x), t->y, p.y), t->z, p.z);
}

static inline dvec3 affine_apply(const affine *t, dvec3 p) {
    return dvec3_add_scaled(affine_turn(t, p), t->origin, 1);
}

// `inner`, and then `outer`.
static inline affine affine_compose(const affine *outer, const affine *inner) {
    return (affine){affine_turn(outer, inner->x), affine_turn(outer, inner->y),
                    affine_turn(outer, inner->z), affine_apply(outer, inner->origin)};
}

// Negative for a transform that mirrors.
static inline double affine_determinant(const affine *t) {
    return dvec3_dot(dvec3_cross(t->x, t->y), t->z);
}

// From a 4 x 4 matrix that is stored by columns.
static inline affine affine_from_matrix(const double m[16]) {
    return (affine){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

// Scales, turns by a quaternion (x, y, z, w), and moves. A quantised quaternion is not quite of
// unit length, so its length is divided out.
static inline affine affine_from_parts(const double move[3], const double turn[4],
                                       const double scale[3]) {
    const double x = turn[0], y = turn[1], z = turn[2], w = turn[3];
    const double squared = x * x + y * y + z * z + w * w, s = squared == 0 ? 0 : 2 / squared;
    const dvec3 along_x = {1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    const dvec3 along_y = {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    const dvec3 along_z = {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
    return (affine){dvec3_scale(along_x, scale[0]),
                    dvec3_scale(along_y, scale[1]),
                    dvec3_scale(along_z, scale[2]),
                    {move[0], move[1], move[2]}};
}

#endif
