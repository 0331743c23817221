#include "targeting/breaks.h"

#include <assert.h>

#include "world/output.h"
#include "world/sockets.h"

static lock_break because(lockon_break_reason reason) {
    return (lock_break){.reason = reason};
}

bool may_hard_lock(const world *w, const actor *a) {
    return w->settings.profiles[a->pub.profile].hard_lock &&
           !w->seats[a->slot].preferences.hard_lock_off;
}

bool wants_soft_lock(const actor *a, const targeting_profile *profile) {
    if (profile->soft != SOFT_WHILE_ATTACKING) return profile->soft == SOFT_ALWAYS;
    const lockon_input *input = &a->input.input;
    return ((input->held | input->pressed) & LOCKON_BUTTON_ATTACK) ||
           fighter_is_attacking(&a->fighter);
}

// A target that respawned before its hunter's next turn is no longer in the world, but never left.
static bool has_respawned(const world *w, lockon_id id) {
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (a->previous_life_id == id) return true;
    }
    return false;
}

lock_break break_by_target(const world *w, const actor *a, lockon_id target_id) {
    assert(target_id);
    const actor *target = actor_find(w, target_id);
    if (!a->alive) return because(LOCKON_BREAK_OWNER_DIED);
    if (!target && !has_respawned(w, target_id)) return because(LOCKON_BREAK_TARGET_LEFT);
    if (!target || !target->alive) return because(LOCKON_BREAK_TARGET_DIED);
    if (actor_is_cloaked(target)) return because(LOCKON_BREAK_TARGET_CLOAKED);
    if (actor_is_jammed(a)) return because(LOCKON_BREAK_JAMMED);
    return because(LOCKON_BREAK_NONE);
}

lock_break break_by_state(const world *w, const actor *a) {
    const lockon_lock *lock = &a->pub.lock;
    lock_break b = break_by_target(w, a, lock->target_id);
    if (b.reason) return b;
    const targeting_profile *profile = &w->settings.profiles[a->pub.profile];
    const actor *target = actor_find(w, lock->target_id);
    if (lock->mode == LOCKON_MODE_HARD && !may_hard_lock(w, a)) {
        return (lock_break){LOCKON_BREAK_RULES_CHANGED, {.what = MEASURE_HARD_LOCK_FORBIDDEN}};
    }
    if ((lock->mode == LOCKON_MODE_SOFT && profile->soft == SOFT_NEVER) ||
        !profile_targets(profile, a, target)) {
        return because(LOCKON_BREAK_RULES_CHANGED);
    }
    return because(LOCKON_BREAK_NONE);
}

static lock_break break_by_owner(const view *v, const actor *a) {
    const world *w = v->world;
    const lockon_input *input = &a->input.input;
    if (input->pressed & LOCKON_BUTTON_UNLOCK) return because(LOCKON_BREAK_CANCELLED);
    if (a->pub.lock.mode == LOCKON_MODE_SOFT) {
        bool kept = wants_soft_lock(a, v->profile) ||
                    ((input->pressed & LOCKON_BUTTON_LOCK) && may_hard_lock(w, a));
        return because(kept ? LOCKON_BREAK_NONE : LOCKON_BREAK_CANCELLED);
    }
    if (w->seats[a->slot].preferences.hold_to_lock &&
        !((input->held | input->pressed) & LOCKON_BUTTON_LOCK)) {
        return because(LOCKON_BREAK_CANCELLED);
    }
    if (a->movement_began & MOVEMENT_DODGED && v->profile->break_on_dodge)
        return because(LOCKON_BREAK_DODGED);
    int32_t taken = a->hitstun_taken_ticks, heavy = w->settings.rules.heavy_hitstun_ticks;
    if (taken > 0 && v->profile->break_on_hitstun && heavy != NEVER_TICKS && taken >= heavy) {
        return (lock_break){LOCKON_BREAK_HITSTUN, measured_ticks(w, MEASURE_HITSTUN, taken, heavy)};
    }
    return because(LOCKON_BREAK_NONE);
}

lock_break break_by_place(const view *v, const cone_edges *edges, const actor *target,
                          uint32_t socket) {
    vec3 point = socket_position(v->world, target, socket, target->pub.position);
    float distance = vec3_distance(point, v->eye), limit = v->profile->break_range_m;
    if (distance > limit) {
        return (lock_break){LOCKON_BREAK_OUT_OF_RANGE, {MEASURE_DISTANCE, distance, limit}};
    }
    if (!edges) return because(LOCKON_BREAK_NONE);
    exclusion excluded = view_cone_excludes(v, edges, actor_body(target));
    if (excluded && socket && !view_cone_excludes(v, edges, (capsule){.centre = point}))
        excluded = EXCLUDED_NOT;
    if (!excluded) return because(LOCKON_BREAK_NONE);
    return (lock_break){LOCKON_BREAK_OUT_OF_CONE,
                        view_measure(v, excluded, edges, actor_body(target))};
}

static lock_break break_lock_by_place(const view *v, const lockon_lock *lock, const actor *target) {
    if (lock->mode != LOCKON_MODE_HARD) return break_by_place(v, &v->cone, target, lock->socket);
    if (!v->profile->has_hold_cone) return break_by_place(v, NULL, target, lock->socket);
    cone_edges edges = cone_edges_of(v->profile->hold_cone);
    return break_by_place(v, &edges, target, lock->socket);
}

static int32_t count_while(bool hidden, int32_t ticks) {
    return hidden ? ticks + (ticks < INT32_MAX) : 0;
}

static bool outlasts(int32_t hidden_ticks, int32_t grace_ticks) {
    return grace_ticks != NEVER_TICKS && hidden_ticks > grace_ticks;
}

static lock_break break_past_grace(const view *v, lockon_break_reason reason, int32_t hidden_ticks,
                                   int32_t grace_ticks) {
    if (!outlasts(hidden_ticks, grace_ticks)) return because(LOCKON_BREAK_NONE);
    return (lock_break){reason,
                        measured_ticks(v->world, MEASURE_HIDDEN_FOR, hidden_ticks, grace_ticks)};
}

lock_break break_by_sight(const view *v, uint32_t blockers, int32_t *occluded_ticks,
                          int32_t *smoke_ticks) {
    *occluded_ticks = count_while(blockers & MAP_SOLID, *occluded_ticks);
    *smoke_ticks = count_while(blockers & MAP_SMOKE, *smoke_ticks);
    lock_break b = break_past_grace(v, LOCKON_BREAK_OCCLUDED, *occluded_ticks,
                                    v->profile->occlusion_grace_ticks);
    if (b.reason) return b;
    return break_past_grace(v, LOCKON_BREAK_SMOKE, *smoke_ticks, v->profile->smoke_grace_ticks);
}

static lock_break break_by_aim(const view *v, const actor *a) {
    const lockon_input *input = &a->input.input;
    if (a->pub.lock.mode == LOCKON_MODE_SOFT && input->look > v->profile->look_override) {
        return (lock_break){LOCKON_BREAK_AIM_OVERRIDE,
                            {MEASURE_LOOK, input->look, v->profile->look_override}};
    }
    return because(input->held & LOCKON_BUTTON_FREE_AIM ? LOCKON_BREAK_FREE_AIM
                                                        : LOCKON_BREAK_NONE);
}

lock_break break_by_play(const view *v, actor *a) {
    lock_break b = break_by_owner(v, a);
    if (b.reason) return b;

    lockon_lock *lock = &a->pub.lock;
    const actor *target = actor_find(v->world, lock->target_id);
    lock->socket = socket_preferred(v, target);
    b = break_lock_by_place(v, lock, target);
    // A weak point is preferred only while it is in sight.
    if (!b.reason)
        b = break_by_sight(v, lock->socket ? 0 : view_blockers(v, target), &a->lock.occluded_ticks,
                           &a->lock.smoke_ticks);
    return b.reason ? b : break_by_aim(v, a);
}

// The profile in hand may not be counting what hides the target, and then there is no grace.
static int32_t ticks_hidden(bool hidden, int32_t counted_ticks) {
    return !hidden ? 0 : counted_ticks ? counted_ticks : INT32_MAX;
}

bool lock_suits(const world *w, const actor *a, const targeting_profile *profile) {
    const lockon_lock *lock = &a->pub.lock;
    const actor *target = actor_find(w, lock->target_id);
    view v = view_of(w, a, profile);
    if (!target || break_lock_by_place(&v, lock, target).reason) return false;
    uint32_t blockers = lock->socket ? 0 : view_blockers(&v, target);
    int32_t occluded_ticks = ticks_hidden(blockers & MAP_SOLID, a->lock.occluded_ticks);
    int32_t smoke_ticks = ticks_hidden(blockers & MAP_SMOKE, a->lock.smoke_ticks);
    return !outlasts(occluded_ticks, profile->occlusion_grace_ticks) &&
           !outlasts(smoke_ticks, profile->smoke_grace_ticks);
}
