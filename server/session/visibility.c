// What each player may be shown. Nothing else about the world's positions leaves a room.
#include "state.h"

// What holds for every test of one snapshot.
typedef struct culling {
    room *room;
    bool enabled;
    uint16_t actor_shown_for; // after a test that passes: until the next, and the linger
    uint32_t phase;           // which tests are due
} culling;

static sight_test test_with(const room *r, sighting *seen) {
    return (sight_test){r->stage.map, &r->plan.hub->counters.sight_rays, &seen->blocker};
}

// Fills the vantage on its first use in a snapshot.
static vantage *vantage_of(room *r, uint32_t slot) {
    shown_actor *shown = &r->actors[slot];
    if (shown->vantage_ready) return &r->vantages[slot];
    const culling_settings *settings = &r->plan.hub->settings.culling;
    uint32_t class_index = shown->actor->class_index % MAX_CLASSES;
    vantage_set(&r->vantages[slot], shown->actor, r->stage.class_speeds[class_index],
                r->stage.class_jumps_m[class_index], settings->look_ahead_s);
    if (shown->viewer)
        vantage_set_camera(&r->vantages[slot], shown->actor, shown->viewer->inputs.expanded.camera,
                           settings->camera_distance_m);
    shown->vantage_ready = true;
    return &r->vantages[slot];
}

// The rays between two players serve both, so the first to test leaves the result for the second.
static bool could_see_actor(room *r, viewer *v, uint32_t slot) {
    sighting *seen = &v->actors[slot];
    sight_test test = test_with(r, seen);
    vantage *own = vantage_of(r, (uint32_t)v->actor_slot), *other = vantage_of(r, slot);
    bool meet = seen->mutual == MUTUAL_UNTESTED ? vantage_could_meet(&test, own, other)
                                                : seen->mutual == MUTUAL_CLEAR;
    viewer *opponent = r->actors[slot].viewer;
    if (opponent && !opponent->culled)
        opponent->actors[v->actor_slot].mutual = meet ? MUTUAL_CLEAR : MUTUAL_BLOCKED;
    return meet || vantage_camera_sees(&test, own, other);
}

static void count_down(sighting *seen) {
    seen->was_shown = seen->shown_for > 0;
    seen->shown_for -= seen->was_shown;
}

static void cull_actors(const culling *c, viewer *v) {
    room *r = c->room;
    int32_t own_slot = v->actor_slot;
    lockon_id target_id = own_slot == NO_SLOT ? 0 : r->actors[own_slot].actor->lock.target_id;
    int32_t target_slot = v->target_slot = entities_find(&r->actor_table, target_id);
    // Both ends of a pair fall due together, and the pairs are spread over the period.
    uint32_t due_in = (c->phase + (uint32_t)(own_slot + 1)) % r->sight_period;
    for (uint32_t slot = 0; slot < r->actor_table.count; slot++) {
        const shown_actor *other = &r->actors[slot];
        sighting *seen = &v->actors[slot];
        bool due = due_in == 0;
        due_in = due_in + 1 == r->sight_period ? 0 : due_in + 1;
        count_down(seen);
        if (other->moved || v->moved) seen->shown_for = 0; // nothing lingers past a teleport
        bool friendly = (int32_t)slot == own_slot || (v->team && other->team == v->team);
        if (!other->actor)
            seen->shown_for = 0;
        else if (other->cloaked && !friendly)
            seen->shown_for = seen->was_shown = false; // not even this tick's events tell of it
        else if (friendly || !c->enabled || (int32_t)slot == target_slot)
            seen->shown_for =
                seen->shown_for > r->sight_period ? seen->shown_for : (uint16_t)r->sight_period;
        else if (own_slot != NO_SLOT && (due || v->moved || other->moved) &&
                 could_see_actor(r, v, slot))
            seen->shown_for = c->actor_shown_for;
        seen->mutual = MUTUAL_UNTESTED;
    }
    v->culled = true;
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

static void cull_projectiles(const culling *c, viewer *v) {
    room *r = c->room;
    uint32_t due_in = c->phase;
    for (uint32_t slot = 0; slot < r->projectile_table.count; slot++) {
        const shown_projectile *p = &r->projectiles[slot];
        sighting *seen = &v->projectiles[slot];
        bool due = due_in == 0;
        due_in = due_in + 1 == r->sight_period ? 0 : due_in + 1;
        count_down(seen);
        if (!p->flying) {
            seen->shown_for = 0;
        } else if (!c->enabled || tells_nothing(v, p)) {
            seen->shown_for = (uint16_t)r->sight_period;
        } else if (v->actor_slot != NO_SLOT) {
            bool awaited = p->target_slot == v->actor_slot && !seen->shown_for;
            if (!due && !awaited && !p->launched && !v->moved) continue;
            sight_test test = test_with(r, seen);
            bool visible =
                vantage_sees_point(&test, vantage_of(r, (uint32_t)v->actor_slot), p->position);
            seen->shown_for = visible ? (uint16_t)r->sight_period : 0;
        }
    }
}

void visibility_update(room *r) {
    const culling_settings *settings = &r->plan.hub->settings.culling;
    float linger = settings->linger_s * (float)r->plan.tick_rate / (float)r->snapshot_ticks;
    culling c = {
        .room = r,
        .enabled = settings->enabled,
        .actor_shown_for = (uint16_t)(r->sight_period + (uint32_t)(linger + 0.5f)),
        .phase = (uint32_t)(r->number % r->sight_period),
    };
    for (uint32_t slot = 0; slot < r->actor_table.count; slot++)
        r->actors[slot].vantage_ready = false;
    for (uint32_t i = 0; i < r->viewer_count; i++) r->viewers[i]->culled = false;
    for (uint32_t i = 0; i < r->viewer_count; i++) {
        cull_actors(&c, r->viewers[i]);
        cull_projectiles(&c, r->viewers[i]);
    }
}
