// What each player may be shown. Nothing else about the world's positions leaves a room.
#include "sight/exposure.h"
#include "state.h"

// A pair whose exposure took more rays than this to rule out waits for its next regular test.
enum { CHEAP_EXPOSURE_RAYS = 32 };

static sight_test test_with(const room *r, sighting *seen) {
    return (sight_test){r->setup.map, r->setup.opaque, &r->plan.hub->counters.sight_rays,
                        &seen->blocker};
}

// Fills the vantage on its first use in a snapshot.
static vantage *vantage_of(room *r, uint32_t slot) {
    shown_actor *shown = &r->actors[slot];
    if (shown->vantage_ready) return &r->vantages[slot];
    vantage_set(&r->vantages[slot], r->setup.map, r->culling.rules, &r->plan.hub->settings.culling,
                shown->actor, shown->viewer ? shown->viewer->inputs.expanded.camera : (vec3){0});
    shown->vantage_ready = true;
    return &r->vantages[slot];
}

static bool either_is_exposed(const room *r, sighting *seen, const vantage *a, const vantage *b) {
    if (a->actor->action == LOCKON_ACTION_DEAD || b->actor->action == LOCKON_ACTION_DEAD)
        return false;
    sight_test test = test_with(r, seen);
    uint64_t rays_before = *test.ray_count;
    bool exposed = exposed_to(&test, r->culling.rules, b->actor, a) ||
                   exposed_to(&test, r->culling.rules, a->actor, b);
    seen->costly = *test.ray_count - rays_before > CHEAP_EXPOSURE_RAYS;
    return exposed;
}

// A regular test looks ahead, by samples. Whether either could strike the other now is exact, and
// is asked in between too. The rays between two players serve both, so the first to test leaves the
// result for the second.
static bool could_see_actor(room *r, viewer *v, uint32_t slot, bool regular) {
    sighting *seen = &v->actors[slot];
    sight_test test = test_with(r, seen);
    vantage *own = vantage_of(r, (uint32_t)v->actor_slot), *other = vantage_of(r, slot);
    bool meet = seen->mutual == MUTUAL_CLEAR;
    if (seen->mutual == MUTUAL_UNTESTED) {
        meet = (regular && vantage_could_meet(&test, own, other)) ||
               ((regular || !seen->costly) && either_is_exposed(r, seen, own, other));
    }
    viewer *opponent = r->actors[slot].viewer;
    if (opponent && !r->actors[slot].culled)
        opponent->actors[v->actor_slot].mutual = meet ? MUTUAL_CLEAR : MUTUAL_BLOCKED;
    return meet || (regular && vantage_camera_sees(&test, own, other));
}

// Ages a sighting by one snapshot, and returns how long it still has.
static uint16_t count_down(sighting *seen) {
    seen->was_shown = seen->shown_for > 0;
    return seen->shown_for - seen->was_shown;
}

static void cull_actors(culling c, viewer *v) {
    room *r = v->room;
    const int32_t own_slot = v->actor_slot, count = (int32_t)r->actor_table.count;
    const uint32_t team = v->team, period = r->sight_period;
    const bool moved = v->moved;
    lockon_id target_id = own_slot == NO_SLOT ? 0 : r->actors[own_slot].actor->lock.target_id;
    int32_t target_slot = v->target_slot = entities_find(&r->actor_table, target_id);
    // Both ends of a pair fall due together, and the pairs are spread over the period.
    uint32_t due_in = (c.phase + (uint32_t)(own_slot + 1)) % period;
    const shown_actor *other = r->actors;
    sighting *seen = v->actors;
    for (int32_t slot = 0; slot < count; slot++, other++, seen++) {
        bool due = due_in == 0, jumped = moved | other->moved;
        due_in = due_in + 1 == period ? 0 : due_in + 1;
        uint16_t left = count_down(seen);
        if (jumped) left = 0; // nothing lingers past a teleport
        bool friendly = (slot == own_slot) | ((team != LOCKON_NO_TEAM) & (other->team == team));
        bool known = friendly | !c.enabled | (slot == target_slot);
        if (!other->actor) {
            left = 0;
        } else if (other->cloaked && !friendly) {
            left = seen->was_shown = false; // not even this tick's events tell of it
        } else if ((due | !left) & !known & (own_slot != NO_SLOT)) {
            if (could_see_actor(r, v, (uint32_t)slot, due | jumped)) left = c.actor_shown_for;
        } else {
            left = (known & (left < period)) ? (uint16_t)period : left;
        }
        seen->shown_for = left;
        seen->mutual = MUTUAL_UNTESTED;
    }
    if (own_slot != NO_SLOT) r->actors[own_slot].culled = true;
}

static bool shows_actor(const viewer *v, int32_t slot) {
    return slot != NO_SLOT && v->actors[slot].shown_for;
}

// A projectile starts at its owner, steers at its target and ends on its victim, so it needs a ray
// unless the viewer knows those anyway. That ray has no look-ahead, which would reveal the muzzle.
static bool tells_nothing(const viewer *v, const shown_projectile *p) {
    if (!shows_actor(v, p->owner_slot)) return false;
    return p->has_target ? shows_actor(v, p->target_slot) : p->owner_slot == v->actor_slot;
}

static void cull_projectiles(culling c, viewer *v) {
    room *r = v->room;
    const uint16_t period = (uint16_t)r->sight_period;
    const shown_projectile *p = r->projectiles;
    sighting *seen = v->projectiles;
    uint32_t due_in = c.phase;
    for (uint32_t slots = r->projectile_table.count; slots > 0; slots--, p++, seen++) {
        bool due = due_in == 0;
        due_in = due_in + 1 == period ? 0 : due_in + 1;
        uint16_t left = count_down(seen);
        if (!p->flying) {
            left = 0;
        } else if (!c.enabled || tells_nothing(v, p)) {
            left = period;
        } else if (v->actor_slot != NO_SLOT) {
            bool awaited = p->target_slot == v->actor_slot && !left;
            sight_test test = test_with(r, seen);
            if (due | awaited | p->launched | v->moved)
                left =
                    vantage_sees_point(&test, vantage_of(r, (uint32_t)v->actor_slot), p->position)
                        ? period
                        : 0;
        }
        seen->shown_for = left;
    }
}

void visibility_begin(room *r, const settings *rules) {
    const culling_settings *tuning = &r->plan.hub->settings.culling;
    float linger = tuning->linger_s * (float)r->plan.tick_rate / (float)r->snapshot_ticks;
    r->culling = (culling){
        .rules = rules,
        .enabled = tuning->enabled,
        .actor_shown_for = (uint16_t)(r->sight_period + (uint32_t)(linger + 0.5f)),
        .phase = (uint32_t)(r->number % r->sight_period),
    };
    for (uint32_t slot = 0; slot < r->actor_table.count; slot++)
        r->actors[slot].vantage_ready = r->actors[slot].culled = false;
}

void visibility_cull(viewer *v) {
    cull_actors(v->room->culling, v);
    cull_projectiles(v->room->culling, v);
}
