#include "world/sockets.h"

static const weak_point *weak_point_of(const world *w, const actor *a, uint32_t socket) {
    const class_settings *class = actor_class(w, a);
    return socket >= 1 && socket <= class->weak_point_count ? &class->weak_points[socket - 1]
                                                            : NULL;
}

bool socket_is_intact(const world *w, const actor *a, uint32_t socket) {
    return weak_point_of(w, a, socket) && !(a->pub.broken_weak_points >> (socket - 1) & 1);
}

vec3 socket_position(const world *w, const actor *a, uint32_t socket, vec3 centre) {
    const class_settings *class = actor_class(w, a);
    return socket_point(&a->pub, class->weak_points, class->weak_point_count, socket, centre);
}

uint32_t socket_along(const world *w, const actor *a, vec3 centre, vec3 from, vec3 direction,
                      float radius) {
    uint32_t first = 0;
    float nearest = INFINITY;
    direction = vec3_unit_or(direction, (vec3){0});
    for (uint32_t socket = 1; socket <= actor_class(w, a)->weak_point_count; socket++) {
        if (!socket_is_intact(w, a, socket)) continue;
        vec3 offset = vec3_sub(socket_position(w, a, socket, centre), from);
        float along = float_max(vec3_dot(offset, direction), 0);
        float miss = vec3_length(vec3_add_scaled(offset, direction, -along));
        if (miss <= weak_point_of(w, a, socket)->radius_m + radius && along < nearest) {
            nearest = along;
            first = socket;
        }
    }
    return first;
}

float socket_damage_scale(const world *w, const actor *victim, uint32_t socket) {
    return socket_is_intact(w, victim, socket) ? weak_point_of(w, victim, socket)->damage_scale : 1;
}

void socket_wear(const world *w, actor *victim, uint32_t socket, float amount) {
    if (amount <= 0 || !socket_is_intact(w, victim, socket)) return;
    const weak_point *point = weak_point_of(w, victim, socket);
    if (point->health <= 0) return;
    float *taken = &victim->weak_point_damage[socket - 1];
    *taken += amount;
    if (*taken >= point->health) victim->pub.broken_weak_points |= 1u << (socket - 1);
}
