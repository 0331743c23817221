#include "others.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "math/trig.h"

// Beyond this, an actor's course says too little about where it will be.
static const float longest_carry_s = 0.5f;

void others_free(others *all) {
    free(all->actors);
}

static const class_summary *class_of(const arena_summary *summary, const lockon_actor *a) {
    return a->class_index < summary->class_count ? &summary->classes[a->class_index] : NULL;
}

static void mend(float *rounded, float exact) {
    if (fabsf(*rounded - exact) < 1e-3f) *rounded = exact;
}

void others_mend_body(const arena_summary *summary, lockon_actor *a) {
    const class_summary *its_class = class_of(summary, a);
    if (!its_class) return;
    mend(&a->radius, its_class->body.radius);
    mend(&a->height, its_class->body.height);
    mend(&a->eye, its_class->body.eye);
}

static void gather(others *all) {
    const newest *n = all->snapshot;
    all->current = true;
    all->count = 0;
    uint32_t slots = snapshot_slot_count(n->decoder, TABLE_ACTORS);
    for (uint32_t slot = 0; slot < slots; slot++) {
        lockon_actor a = newest_actor(n, slot);
        if (!a.id || a.action == LOCKON_ACTION_DEAD || a.player_id == n->self.player_id) continue;
        others_mend_body(n->session->summary, &a);
        if (a.id == n->own.anchor_id)
            a.position = anchor_position(a.position, n->own.anchor_offset);
        if (ARRAY_RESERVE(all->actors, all->capacity, all->count + 1))
            all->actors[all->count++] = a;
    }
}

const lockon_actor *others_list(others *all, size_t *count) {
    if (!all->current) gather(all);
    *count = all->count;
    return all->actors;
}

lockon_actor others_at(const others *all, const lockon_actor *other, lockon_tick tick) {
    const newest *n = all->snapshot;
    float seconds = (float)(tick - n->header.tick) / (float)n->session->welcome.tick_rate;
    lockon_actor then = *other;
    then.position = vec3_add_scaled(other->position, other->velocity,
                                    float_clamp(seconds, -longest_carry_s, longest_carry_s));
    return then;
}

static bool is_cloaked(const lockon_actor *a) {
    return a->flags & (LOCKON_FLAG_STEALTHED | LOCKON_FLAG_PHASED);
}

const lockon_actor *others_find(others *all, lockon_id id) {
    if (!id) return NULL;
    size_t count;
    const lockon_actor *list = others_list(all, &count);
    for (size_t i = 0; i < count; i++)
        if (list[i].id == id) return is_cloaked(&list[i]) ? NULL : &list[i];
    return NULL;
}

bool others_is_affected(const others *all, const weapon_settings *weapon,
                        const lockon_actor *other) {
    const newest *n = all->snapshot;
    return weapon_affects_side(weapon, n->self.team, other->team,
                               n->session->summary->friendly_fire);
}

quarry others_quarry(others *all, aimed at, lockon_tick tick, lockon_actor *room) {
    const lockon_actor *target = others_find(all, at.target_id);
    if (!target) return (quarry){0};
    *room = others_at(all, target, tick);
    const class_summary *its_class = class_of(all->snapshot->session->summary, room);
    vec3 point =
        socket_point(room, its_class ? its_class->weak_points : NULL,
                     its_class ? its_class->weak_point_count : 0, at.socket, room->position);
    bool sound = vec3_distance(point, room->position) <= MAX_MAP_EXTENT_M;
    return (quarry){room, sound ? point : room->position, false};
}

quarry others_tracked(others *all, aimed at, const weapon_settings *weapon, lockon_tick began_tick,
                      lockon_tick tick, lockon_actor *room) {
    lockon_tick frozen_tick = began_tick + weapon->guidance.snapshot_ticks;
    if (weapon->guidance.tracking != TRACKING_SNAPSHOT || tick < frozen_tick)
        return others_quarry(all, at, tick, room);
    vec3 point = others_quarry(all, at, frozen_tick, room).point;
    return (quarry){others_quarry(all, at, tick, room).actor, point, true};
}

aimed others_aim_at(others *all, const map *m, vec3 eye, lockon_id target_id) {
    const lockon_actor *target = others_find(all, target_id);
    bool only_eye = target && map_blocked(m, eye, target->position, MAP_SOLID) &&
                    !map_blocked(m, eye, aim_eye(target), MAP_SOLID);
    return (aimed){target_id, only_eye ? SOCKET_EYE : 0};
}

static bool could_lock(const targeting_profile *profile, const map *m, const lockon_actor *self,
                       const lockon_actor *other) {
    vec3 offset = vec3_sub(other->position, aim_eye(self));
    bool hostile = sides_hostile(self->team, other->team);
    return (profile->targets == TARGETS_ALL || hostile == (profile->targets == TARGETS_ENEMIES)) &&
           !is_cloaked(other) && vec3_length(offset) <= profile->range_max_m &&
           arc_contains(self->aim, profile->cone.horizontal_deg, offset) &&
           (profile->sight == SIGHT_NONE ||
            !map_blocked(m, aim_eye(self), aim_eye(other), MAP_WALL));
}

aimed others_select(others *all, const map *m, const lockon_actor *self,
                    const weapon_settings *weapon, aimed claimed) {
    if (weapon->select == SELECT_LOCKED) return claimed;
    const targeting_profile *profile = newest_own_profile(all->snapshot);
    if (!profile || weapon->select == SELECT_LAST_HITTER || self->flags & LOCKON_FLAG_JAMMED)
        return (aimed){0};
    size_t count;
    const lockon_actor *list = others_list(all, &count), *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (aim_prefers(weapon->select, aim_eye(self), &list[i], best) &&
            could_lock(profile, m, self, &list[i]))
            best = &list[i];
    if (!best) return (aimed){0};
    return best->id == claimed.target_id ? claimed : others_aim_at(all, m, aim_eye(self), best->id);
}
