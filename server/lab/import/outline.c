#include "outline.h"

// A door may have panels and a handle: this share of its area must be this near to its bounds.
#define BOX_SHARE 0.9f
#define RELIEF_M 0.1f

#define ROUNDNESS 0.12f // how far from its radius a corner of a coarse ball may be

static bool is_near_face(const map_triangle *t, vec3 axis, float face) {
    return fabsf(vec3_dot(t->a, axis) - face) <= RELIEF_M &&
           fabsf(vec3_dot(t->b, axis) - face) <= RELIEF_M &&
           fabsf(vec3_dot(t->c, axis) - face) <= RELIEF_M;
}

// The largest face must be covered too, or the frame of a door would pass for the door.
static bool is_box(const map_triangle *triangles, size_t count, bounds b) {
    static const vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const vec3 size = vec3_sub(b.max, b.min);
    const float faces_m2[] = {size.y * size.z, size.x * size.z, size.x * size.y};
    const int thin = faces_m2[0] >= float_max(faces_m2[1], faces_m2[2]) ? 0
                     : faces_m2[1] >= faces_m2[2]                       ? 1
                                                                        : 2;
    float all_m2 = 0, outer_m2 = 0, covered_m2[2] = {0};
    for (const map_triangle *t = triangles; t < triangles + count; t++) {
        const vec3 cross = vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a));
        bool outer = false;
        for (int i = 0; i < 6; i++) {
            const vec3 axis = axes[i / 2];
            if (!is_near_face(t, axis, vec3_dot(i % 2 ? b.max : b.min, axis))) continue;
            outer = true;
            if (i / 2 == thin) covered_m2[i % 2] += fabsf(vec3_dot(cross, axis)) / 2;
        }
        all_m2 += vec3_length(cross) / 2;
        outer_m2 += outer ? vec3_length(cross) / 2 : 0;
    }
    return outer_m2 >= BOX_SHARE * all_m2 &&
           float_max(covered_m2[0], covered_m2[1]) >= BOX_SHARE * faces_m2[thin];
}

static bool is_ball(const map_triangle *triangles, size_t count, bounds b) {
    const vec3 centre = vec3_lerp(b.min, b.max, 0.5f), size = vec3_sub(b.max, b.min);
    const float radius_m = size.x / 2, slack_m = ROUNDNESS * radius_m;
    if (fabsf(size.y - size.x) > 2 * slack_m || fabsf(size.z - size.x) > 2 * slack_m) return false;
    for (const map_triangle *t = triangles; t < triangles + count; t++) {
        const vec3 corners[] = {t->a, t->b, t->c};
        for (int i = 0; i < 3; i++)
            if (fabsf(vec3_distance(corners[i], centre) - radius_m) > slack_m) return false;
    }
    return true;
}

outline outline_of(const map_triangle *triangles, size_t count, bounds around) {
    if (is_ball(triangles, count, around)) return OUTLINE_BALL;
    return is_box(triangles, count, around) ? OUTLINE_BOX : OUTLINE_OTHER;
}
