#include "coverage.h"

#include <stdio.h>

// clang-format off
#define MECHANICS(X) \
    X(USED_SALVO, "a hit by a salvo") \
    X(USED_JAM_ON_LOCK, "a lock ended by jamming") \
    X(USED_JAM_ON_MARK, "a mark ended by jamming") \
    X(USED_CLOAK, "a lock or a mark ended by a cloak") \
    X(USED_SMOKE, "a lock or a mark ended by thrown smoke") \
    X(USED_DECOY, "a diverted missile") \
    X(USED_SHIELD, "a hit on a shield") \
    X(USED_BURN, "a hit by an effect") \
    X(USED_KNOCKBACK, "a knock-back") \
    X(USED_DODGING_ATTACK, "an attack during a dodge") \
    X(USED_DODGING_LOCK, "a hard lock that outlasts a dodge") \
    X(USED_SOLID, "a walk against a solid body") \
    X(USED_MISSED_RAY, "a ray that misses")
// clang-format on

enum { MECHANICS(LOCKON_ENUMERATOR) };
static const name_list mechanic_names = NAME_LIST(MECHANICS);

static void note_if(coverage *c, int mechanic, bool happened) {
    c->mechanics |= (uint32_t)happened << mechanic;
}

static bool is_dodging(const world *w, lockon_id actor_id) {
    const movement_state *state = world_movement(w, actor_id);
    return state && movement_is_dodging(state);
}

static bool is_in_cloud(const world *w, lockon_id actor_id) {
    const lockon_actor *a = world_find_actor(w, actor_id);
    size_t count;
    const sphere *clouds = world_clouds(w, &count);
    for (size_t i = 0; a && i < count; i++)
        if (vec3_distance(clouds[i].centre, a->position) < clouds[i].radius) return true;
    return false;
}

static void note_break(coverage *c, const world *w, const lockon_event *e) {
    lockon_break_reason reason = e->lock.break_reason;
    note_if(c, e->type == LOCKON_EVENT_MARK ? USED_JAM_ON_MARK : USED_JAM_ON_LOCK,
            reason == LOCKON_BREAK_JAMMED);
    note_if(c, USED_CLOAK, reason == LOCKON_BREAK_TARGET_CLOAKED);
    note_if(c, USED_SMOKE, reason == LOCKON_BREAK_SMOKE && is_in_cloud(w, e->actor_id));
}

static void note_hit(coverage *c, const world *w, const lockon_event *e) {
    const settings *s = world_settings(w);
    note_if(c, USED_SALVO, e->mark_seq);
    note_if(c, USED_SHIELD, e->absorbed > 0);
    note_if(c, USED_BURN, e->effect);
    note_if(c, USED_KNOCKBACK,
            !e->effect && e->weapon < s->weapon_count && s->weapons[e->weapon].knockback_m_s > 0);
}

static void note_event(coverage *c, const world *w, const lockon_event *e) {
    bool ok = e->verdict == LOCKON_VERDICT_OK;
    if (e->type == LOCKON_EVENT_LOCK || e->type == LOCKON_EVENT_MARK) note_break(c, w, e);
    if (e->type == LOCKON_EVENT_DAMAGE && ok) note_hit(c, w, e);
    if (e->type == LOCKON_EVENT_EFFECT) c->effects_begun |= effect_bit(e->effect);
    if (e->type == LOCKON_EVENT_OBJECT) c->objects_spawned |= 1u << (e->object - 1);
    note_if(c, USED_DODGING_ATTACK,
            e->type == LOCKON_EVENT_ATTACK && ok && is_dodging(w, e->actor_id));
    note_if(c, USED_DECOY, e->type == LOCKON_EVENT_DIVERTED);
    note_if(c, USED_MISSED_RAY, e->type == LOCKON_EVENT_RAY_ENDED);
}

// A body that passes through another is this near to touching it for a tick, but not while it
// rests.
static bool leans_on(const lockon_actor *a, const lockon_actor *solid) {
    vec3 offset = vec3_horizontal(vec3_sub(solid->position, a->position));
    return fabsf(vec3_length(offset) - a->radius - solid->radius) < 0.01f &&
           fabsf(vec3_dot(a->velocity, offset)) < 0.5f;
}

static void note_actors(coverage *c, const world *w) {
    size_t count;
    const lockon_actor *actors = world_actors(w, &count);
    for (const lockon_actor *a = actors; a < actors + count; a++) {
        note_if(c, USED_DODGING_LOCK, a->lock.mode == LOCKON_MODE_HARD && is_dodging(w, a->id));
        for (size_t i = 0; a->flags & LOCKON_FLAG_SOLID && i < count; i++)
            note_if(c, USED_SOLID, leans_on(&actors[i], a));
    }
}

void coverage_note(coverage *c, const world *w) {
    const settings *s = world_settings(w);
    c->effects_named |= (uint32_t)((UINT64_C(1) << s->effect_count) - 1);
    c->objects_named |= (uint32_t)((UINT64_C(1) << s->object_count) - 1);
    size_t count;
    const lockon_event *events = world_events(w, &count);
    for (size_t i = 0; i < count; i++) note_event(c, w, &events[i]);
    note_actors(c, w);
}

static bool covers(uint32_t used, uint32_t named, const char *noun) {
    for (int i = 0; i < 32; i++)
        if ((named & ~used) >> i & 1) fprintf(stderr, "%s %d was never used\n", noun, i + 1);
    return used == named;
}

bool coverage_is_whole(const coverage *c) {
    bool whole = covers(c->effects_begun, c->effects_named, "effect");
    whole &= covers(c->objects_spawned, c->objects_named, "object");
    for (uint32_t i = 0; i < mechanic_names.count; i++) {
        if (c->mechanics >> i & 1) continue;
        fprintf(stderr, "there was never %s\n", name_of(&mechanic_names, i));
        whole = false;
    }
    return whole;
}
