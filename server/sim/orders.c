#include "orders.h"

#include "ai/minds.h"
#include "ai/npcs.h"
#include "match/match.h"
#include "match/standings.h"
#include "match/values.h"
#include "objects/objects.h"
#include "weapons/damage.h"
#include "world/effects.h"

static const char *side_fault(const command *c, uint32_t team) {
    return team && c->player_id ? "give a team or a player, not both" : NULL;
}

static const char *score_fault(const command *c) {
    if (c->score.points < -MAX_POINTS || c->score.points > MAX_POINTS)
        return "points must be within 1,000,000 of 0";
    return c->score.team || c->player_id ? side_fault(c, c->score.team) : "give a team or a player";
}

static const char *place_fault(vec3 v) {
    bool near = fabsf(v.x) <= 1e6f && fabsf(v.y) <= 1e6f && fabsf(v.z) <= 1e6f;
    return near ? NULL : "position must be within 1,000 km of the origin";
}

static const char *goal_fault(const command *c) {
    if (!!c->goal.team + !!c->player_id + !!c->goal.actor_id > 1)
        return "give a team, a player or an actor, and only one";
    if (!(c->goal.radius_m >= 0 && c->goal.radius_m <= MAX_MAP_EXTENT_M))
        return "a goal's radius must be from 0 to 2,000 m";
    return place_fault(c->goal.position);
}

const char *order_fault(const command *c) {
    switch (c->type) {
    case COMMAND_SCORE: return score_fault(c);
    case COMMAND_END_ROUND: return side_fault(c, c->end_round.team);
    case COMMAND_HURT:
        return fabsf(c->hurt.amount) <= MAX_HURT ? NULL : "the amount must be within 10^9 of 0";
    case COMMAND_PUBLISH: return named_value_fault(&c->publish);
    case COMMAND_SPAWN_ENEMY: return place_fault(c->spawn.position);
    case COMMAND_SPAWN_OBJECT:
        return c->spawn.placed || c->spawn.owner_id ? place_fault(c->spawn.position)
                                                    : "an object needs a position or an owner";
    case COMMAND_APPLY:
    case COMMAND_END_EFFECT:
    case COMMAND_REMOVE: return NULL;
    case COMMAND_GOAL: return goal_fault(c);
    default: return "the command is unknown";
    }
}

static void end_round(world *w, const command *c) {
    side winner;
    if (standings_find_side(w, c->end_round.team, c->player_id, &winner))
        match_call_round(w, winner);
}

static source source_of(const actor *a) {
    return a ? (source){a->pub.id, a->pub.player_id, a->pub.team} : (source){0};
}

static void apply(world *w, const apply_command *c) {
    actor *a = actor_find(w, c->actor_id);
    if (a && c->effect <= w->settings.effect_count)
        effect_apply(w, a, c->effect, 0, source_of(actor_find(w, c->source_id)));
}

static void end_effect(world *w, const apply_command *c) {
    actor *a = actor_find(w, c->actor_id);
    if (a) effect_end(w, a, c->effect);
}

// ---- Spawning. A step's orders come before all else that takes an id, so theirs can be foretold.

static bool is_spawn(const command *c) {
    return c->type == COMMAND_SPAWN_ENEMY || c->type == COMMAND_SPAWN_OBJECT;
}

// Whether the order frees a place that a spawn of that type could have.
static bool makes_room(const world *w, const command *c, command_type type) {
    if (c->type != COMMAND_REMOVE) return false;
    return type == COMMAND_SPAWN_ENEMY ? npcs_is_spawned(w, c->remove_id)
                                       : object_find(w, c->remove_id) != NULL;
}

static bool has_room(const world *w, const command *orders, size_t count, command_type type) {
    int64_t room = type == COMMAND_SPAWN_ENEMY ? npcs_room_to_spawn(w) : objects_room(w);
    for (size_t i = 0; i < count; i++)
        room += makes_room(w, &orders[i], type) - (orders[i].type == type);
    return room > 0;
}

static bool is_clear(const world *w, const command *orders, size_t count, lockon_id id) {
    for (size_t i = 0; i < count; i++) {
        const command *c = &orders[i];
        if (c->type == COMMAND_SPAWN_ENEMY && !((c->spawn.id ^ id) & w->id_mask)) return false;
    }
    return actor_id_is_clear(w, id);
}

bool world_prepare_spawn(const world *w, const command *orders, size_t count, command *spawn) {
    lockon_id id = w->last_actor_id;
    for (size_t i = 0; i < count; i++) id = is_spawn(&orders[i]) ? orders[i].spawn.id : id;
    for (uint32_t tried = 0; tried <= w->id_mask + 1; tried++) {
        spawn->spawn.id = ++id;
        bool fits = spawn->type == COMMAND_SPAWN_ENEMY ? is_clear(w, orders, count, id) : id != 0;
        if (fits) return has_room(w, orders, count, spawn->type);
    }
    return false;
}

static void spawn_object(world *w, const spawn_command *c) {
    const actor *owner = actor_find(w, c->owner_id);
    if (c->index >= w->settings.object_count || !objects_room(w) || !(c->placed || owner)) return;
    object_spawn(w, c->index + 1, source_of(owner), c->placed ? c->position : owner->pub.position);
}

// The id is spent even if nothing comes of it, so that the host never meets it on something else.
static void spawn(world *w, const command *c) {
    lockon_id id = c->spawn.id;
    if (!id || id - w->last_actor_id - 1 >= INT32_MAX) return;
    w->last_actor_id = id - 1;
    if (c->type == COMMAND_SPAWN_OBJECT)
        spawn_object(w, &c->spawn);
    else if (actor_id_is_clear(w, id))
        npcs_spawn(w, &c->spawn);
    w->last_actor_id = id;
}

void order_carry_out(world *w, const command *c) {
    switch (c->type) {
    case COMMAND_SCORE:
        if (world_phase_in_progress(w) == LOCKON_MATCH_PLAYING)
            standings_score(w, c->score.team, c->player_id, c->score.points);
        break;
    case COMMAND_END_ROUND: end_round(w, c); break;
    case COMMAND_HURT:
        damage_by_order(w, c->hurt.actor_id, c->hurt.amount,
                        source_of(actor_find(w, c->hurt.source_id)));
        deaths_stage(w); // the next command may end the match, or give the victim a new life
        break;
    case COMMAND_PUBLISH: published_put(w, &c->publish); break;
    case COMMAND_APPLY: apply(w, &c->apply); break;
    case COMMAND_END_EFFECT: end_effect(w, &c->apply); break;
    case COMMAND_SPAWN_OBJECT:
    case COMMAND_SPAWN_ENEMY: spawn(w, c); break;
    case COMMAND_REMOVE:
        object_remove(w, c->remove_id);
        npcs_remove(w, c->remove_id);
        break;
    case COMMAND_GOAL: minds_set_goal(w, c); break;
    default: break;
    }
}
