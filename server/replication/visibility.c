#include "visibility.h"

#include <assert.h>
#include <stdlib.h>

#include "sight/exposure.h"

enum { SIGHT_TESTS_PER_S = 10 };

// A pair whose exposure took more rays than this to rule out waits for its next regular test.
enum { CHEAP_EXPOSURE_RAYS = 32 };

typedef struct actor_sight {
    player_view *view; // of whoever plays it, if anybody
    bool vantage_ready;
    bool culled; // that view has been decided
} actor_sight;

void visibility_init(culler *c, const shown_world *shown, session_hub *hub) {
    *c = (culler){
        .shown = shown, .hub = hub, .period = snapshot_period(&shown->clock, SIGHT_TESTS_PER_S)};
}

void visibility_free(culler *c) {
    free(c->actors);
    free(c->vantages);
}

static uint32_t opaque_kinds(const settings *s) {
    for (uint32_t i = 0; i < s->profile_count; i++)
        if (s->profiles[i].sight != SIGHT_HARD) return MAP_WALL | MAP_SMOKE;
    return MAP_SOLID | MAP_SMOKE;
}

void visibility_set_rules(culler *c, const settings *rules) {
    c->opaque = opaque_kinds(rules);
}

static sight_test test_with(const culler *c, sighting *seen) {
    return (sight_test){c->shown->map,
                        c->opaque,
                        &c->hub->counters.sight_rays,
                        &seen->blocker,
                        .clouds = c->shown->clouds,
                        .cloud_count = (uint32_t)c->shown->cloud_count};
}

// Fills the vantage on its first use in a snapshot.
static vantage *vantage_of(culler *c, uint32_t slot) {
    actor_sight *it = &c->actors[slot];
    if (it->vantage_ready) return &c->vantages[slot];
    vantage_set(&c->vantages[slot], c->shown->map, c->rules, &c->hub->settings.culling,
                shown_actors(c->shown)[slot].actor, it->view ? it->view->camera : (vec3){0});
    it->vantage_ready = true;
    return &c->vantages[slot];
}

static bool either_is_exposed(const culler *c, sighting *seen, const vantage *a, const vantage *b) {
    if (a->actor->action == LOCKON_ACTION_DEAD || b->actor->action == LOCKON_ACTION_DEAD)
        return false;
    sight_test test = test_with(c, seen);
    uint64_t rays_before = *test.ray_count;
    bool exposed =
        exposed_to(&test, c->rules, b->actor, a) || exposed_to(&test, c->rules, a->actor, b);
    seen->costly = *test.ray_count - rays_before > CHEAP_EXPOSURE_RAYS;
    return exposed;
}

// A regular test looks ahead, by samples. Whether either could strike the other now is exact, and
// is asked in between too. The rays between two players serve both, so the first to test leaves the
// result for the second.
static bool could_see_actor(culler *c, player_view *v, uint32_t slot, bool regular) {
    sighting *seen = &v->seen[SHOWN_ACTORS][slot];
    sight_test test = test_with(c, seen);
    vantage *own = vantage_of(c, (uint32_t)v->actor_slot), *other = vantage_of(c, slot);
    bool meet = seen->mutual == MUTUAL_CLEAR;
    if (seen->mutual == MUTUAL_UNTESTED) {
        meet = (regular && vantage_could_meet(&test, own, other)) ||
               ((regular || !seen->costly) && either_is_exposed(c, seen, own, other));
    }
    player_view *opponent = c->actors[slot].view;
    if (opponent && !c->actors[slot].culled)
        opponent->seen[SHOWN_ACTORS][v->actor_slot].mutual = meet ? MUTUAL_CLEAR : MUTUAL_BLOCKED;
    return meet || (regular && vantage_camera_sees(&test, own, other));
}

// Ages a sighting by one snapshot, and returns how long it still has.
static uint16_t count_down(sighting *seen) {
    seen->was_shown = seen->shown_for > 0;
    return seen->shown_for - seen->was_shown;
}

static void cull_actors(culler *c, player_view *v) {
    const int32_t own_slot = v->actor_slot, target_slot = v->target_slot;
    const int32_t count = (int32_t)c->shown->tables[SHOWN_ACTORS].count;
    const uint32_t team = v->team, period = c->period;
    const bool moved = v->moved, enabled = c->hub->settings.culling.enabled;
    // Both ends of a pair fall due together, and the pairs are spread over the period.
    uint32_t due_in = (c->phase + (uint32_t)(own_slot + 1)) % period;
    const shown_actor *other = shown_actors(c->shown);
    sighting *seen = v->seen[SHOWN_ACTORS];
    for (int32_t slot = 0; slot < count; slot++, other++, seen++) {
        bool due = due_in == 0, jumped = moved | other->moved;
        due_in = due_in + 1 == period ? 0 : due_in + 1;
        uint16_t left = count_down(seen);
        if (jumped) left = 0; // nothing lingers past a teleport
        bool friendly = (slot == own_slot) | ((team != LOCKON_NO_TEAM) & (other->team == team));
        bool known = friendly | !enabled | (slot == target_slot) | seen->marked;
        if (!other->actor) {
            left = 0;
        } else if (other->cloaked && !friendly) {
            left = seen->was_shown = false; // not even this tick's events tell of it
        } else if ((due | !left) & !known & (own_slot != NO_SLOT)) {
            if (could_see_actor(c, v, (uint32_t)slot, due | jumped)) left = c->actor_shown_for;
        } else {
            left = (known & (left < period)) ? (uint16_t)period : left;
        }
        seen->shown_for = left;
        seen->mutual = MUTUAL_UNTESTED;
    }
    if (own_slot != NO_SLOT) c->actors[own_slot].culled = true;
}

// Its side knows where an actor's own objects are, unless one lies where a shot found an enemy.
static bool is_common_knowledge(const player_view *v, const shown_object *it) {
    const lockon_object *o = it->object;
    bool friendly =
        o->player_id == v->player_id || (v->team != LOCKON_NO_TEAM && o->team == v->team);
    return !o->player_id || (friendly && !it->betrays_target);
}

static bool sees_object(culler *c, const player_view *v, sighting *seen, const lockon_object *o) {
    sight_test test = test_with(c, seen);
    vantage *own = vantage_of(c, (uint32_t)v->actor_slot);
    if (object_kind_traits(o->kind)->blocks) return vantage_meets_box(&test, own, object_box(o));
    return object_kind_traits(o->kind)->hides
               ? vantage_sees_cloud(&test, own, (sphere){o->position, o->radius})
               : vantage_sees_point(&test, own, o->position);
}

static void cull_objects(culler *c, player_view *v) {
    const uint16_t period = (uint16_t)c->period;
    for (uint32_t slot = 0; slot < c->shown->tables[SHOWN_OBJECTS].count; slot++) {
        const shown_object *it = &shown_objects(c->shown)[slot];
        sighting *seen = &v->seen[SHOWN_OBJECTS][slot];
        uint16_t left = count_down(seen);
        bool due = (c->phase + slot) % period == 0;
        if (!it->object)
            left = 0;
        else if (!c->hub->settings.culling.enabled || is_common_knowledge(v, it))
            left = period;
        else if (v->actor_slot != NO_SLOT && (due || it->fresh || v->moved))
            left = sees_object(c, v, seen, it->object) ? period : 0;
        seen->shown_for = left;
    }
}

// A projectile starts at its owner, steers at its target and ends on its victim, so it needs a ray
// unless the player knows those anyway. That ray has no look-ahead, which would reveal the muzzle.
static bool tells_nothing(const player_view *v, const shown_projectile *p) {
    if (!view_shows(v, SHOWN_ACTORS, p->owner_slot)) return false;
    if (p->has_decoy) return view_shows(v, SHOWN_OBJECTS, p->decoy_slot);
    return p->has_target ? view_shows(v, SHOWN_ACTORS, p->target_slot)
                         : p->owner_slot == v->actor_slot;
}

static void cull_projectiles(culler *c, player_view *v) {
    const uint16_t period = (uint16_t)c->period;
    const bool enabled = c->hub->settings.culling.enabled;
    const shown_projectile *p = shown_projectiles(c->shown);
    sighting *seen = v->seen[SHOWN_PROJECTILES];
    uint32_t due_in = c->phase;
    for (uint32_t slots = c->shown->tables[SHOWN_PROJECTILES].count; slots > 0;
         slots--, p++, seen++) {
        bool due = due_in == 0;
        due_in = due_in + 1 == period ? 0 : due_in + 1;
        uint16_t left = count_down(seen);
        if (!p->flying) {
            left = 0;
        } else if (!enabled || tells_nothing(v, p)) {
            left = period;
        } else if (v->actor_slot != NO_SLOT) {
            bool awaited = p->target_slot == v->actor_slot && !left;
            sight_test test = test_with(c, seen);
            if (due | awaited | p->launched | v->moved)
                left =
                    vantage_sees_point(&test, vantage_of(c, (uint32_t)v->actor_slot), p->position)
                        ? period
                        : 0;
        }
        seen->shown_for = left;
    }
}

bool visibility_begin(culler *c, const settings *rules) {
    assert(c->shown->map);
    const snapshot_clock *clock = &c->shown->clock;
    float linger =
        c->hub->settings.culling.linger_s * (float)clock->tick_rate / (float)clock->snapshot_ticks;
    c->rules = rules;
    c->actor_shown_for = (uint16_t)(c->period + (uint32_t)(linger + 0.5f));
    c->phase = (uint32_t)(clock->number % c->period);
    size_t count = c->shown->tables[SHOWN_ACTORS].count;
    if (!ARRAY_RESERVE(c->actors, c->actor_capacity, count) ||
        !ARRAY_RESERVE(c->vantages, c->vantage_capacity, count))
        return false;
    for (size_t slot = 0; slot < count; slot++) c->actors[slot] = (actor_sight){0};
    return true;
}

void visibility_add(culler *c, player_view *v) {
    if (v->actor_slot != NO_SLOT) c->actors[v->actor_slot].view = v;
}

void visibility_cull(culler *c, player_view *v) {
    cull_actors(c, v);
    cull_objects(c, v);
    cull_projectiles(c, v);
}
