#include "world/actor.h"

static movement_rules actor_movement_rules(const world *w, const actor *a) {
    return (movement_rules){.map = w->map,
                            .settings = &actor_class(w, a)->movement,
                            .body = {a->pub.radius, a->pub.height, .eye = a->pub.eye},
                            .tick_rate = (int32_t)w->settings.tick_rate};
}

void actor_refresh_flags(actor *a) {
    uint32_t flags = a->given_flags | a->combat_flags | a->effect_flags;
    if (movement_is_invulnerable(&a->movement) || a->protected_ticks > 0) {
        flags |= LOCKON_FLAG_INVULNERABLE;
    }
    if (!a->posed) {
        if (!(a->movement.flags & MOVEMENT_GROUNDED)) flags |= LOCKON_FLAG_AIRBORNE;
        if (a->movement.flags & MOVEMENT_FLYING) flags |= LOCKON_FLAG_FLYING;
        if (a->movement.flags & MOVEMENT_BOOSTING) flags |= LOCKON_FLAG_BOOSTING;
    }
    if (a->solid) flags |= LOCKON_FLAG_SOLID;
    a->pub.flags = flags;
}

static void follow_movement(actor *a) {
    a->pub.position = a->movement.position;
    a->pub.velocity = a->movement.velocity;
    actor_refresh_flags(a);
}

static void set_aim(actor *a, vec3 aim) {
    if (!aim_take(&a->pub, aim)) return;
    if (a->posed) a->pub.facing = vec3_unit_or(vec3_horizontal(a->pub.aim), a->pub.facing);
}

static void place(world *w, actor *a, vec3 position) {
    if (a->posed) {
        a->pub.position = position;
        return;
    }
    movement_rules rules = actor_movement_rules(w, a);
    movement_place(&a->movement, &rules, position);
    follow_movement(a);
}

void actor_teleport(world *w, actor *a, vec3 position) {
    place(w, a, position);
    a->previous_position = a->pub.position;
    a->pub.teleports++;
}

bool actor_carry(world *w, actor *a, vec3 motion) {
    if (a->posed) {
        map_hit hit = {.fraction = 1};
        bool blocked = map_sweep_capsule(w->map, actor_body(a), motion, MAP_SOLID, &hit);
        a->pub.position = vec3_add_scaled(a->pub.position, motion, hit.fraction);
        return !blocked;
    }
    movement_rules rules = actor_movement_rules(w, a);
    bool clear = movement_carry(&a->movement, &rules, motion);
    follow_movement(a);
    return clear;
}

void actor_stun(actor *a, int32_t ticks) {
    if (ticks <= 0) return;
    movement_stun(&a->movement, ticks);
    if (ticks > a->hitstun_taken_ticks) a->hitstun_taken_ticks = ticks;
    actor_refresh_flags(a);
}

bool actor_id_is_clear(const world *w, lockon_id id) {
    lockon_id holder_id = w->actors[w->slot_by_id[id & w->id_mask]].pub.id;
    return id && (!holder_id || (holder_id & w->id_mask) != (id & w->id_mask));
}

lockon_id actor_next_id(world *w, uint32_t slot) {
    while (!actor_id_is_clear(w, ++w->last_actor_id)) continue;
    w->slot_by_id[w->last_actor_id & w->id_mask] = (uint16_t)slot;
    return w->last_actor_id;
}

static void set_motion(world *w, actor *a, const set_command *set) {
    if (set->fields & SET_POSITION) {
        vec3 velocity = a->pub.velocity;
        // A life that began in this tick has been nowhere that it could come from.
        if ((set->fields & SET_TELEPORT) || a->born_tick == w->tick) {
            actor_teleport(w, a, set->position);
        } else {
            place(w, a, set->position);
        }
        a->pub.velocity = velocity;
    }
    if (set->fields & SET_VELOCITY) a->pub.velocity = set->velocity;
    if (!a->posed && vec3_length_squared(vec3_sub(a->pub.velocity, a->movement.velocity)) > 0) {
        movement_launch(&a->movement, a->pub.velocity);
        follow_movement(a);
    }
    if (set->fields & SET_AIM) {
        set_aim(a, set->aim);
        a->pub.facing = vec3_unit_or(vec3_horizontal(a->pub.aim), a->pub.facing);
        a->input.input.aim = (vec3){0}; // or the held input would turn it back
    }
}

void actor_set(world *w, actor *a, const set_command *set) {
    if (!a->alive) {
        if (a->posed) set_motion(w, a, set); // says where its next life starts
        return;
    }
    if (set->fields & SET_BODY) {
        a->pub.radius = set->radius;
        a->pub.height = float_max(set->height, 2 * set->radius);
        a->pub.eye = set->eye;
    }
    set_motion(w, a, set);
    if (set->fields & SET_FLAGS) a->given_flags = set->flags;
    if (set->fields & SET_SOLID) a->solid = set->solid;
    if (set->fields & SET_THREAT) a->threat = set->threat;
    if (set->fields & SET_TIER) a->pub.tier = set->tier;
    if (set->fields & SET_FULL_HEALTH) a->pub.full_health = set->full_health;
    if (set->fields & SET_HEALTH) a->pub.health = set->health;
    actor_refresh_flags(a);
}

static void move(world *w, actor *a, const solid_list *solids) {
    const lockon_input *input = &a->input.input;
    if (a->posed || a->fighter.carried) {
        a->movement_began =
            movement_step_timers(&a->movement, &actor_class(w, a)->movement, input->pressed);
        if (!a->fighter.carried)
            a->pub.position = vec3_add_scaled(a->pub.position, a->pub.velocity, w->tick_s);
        actor_refresh_flags(a);
        return;
    }
    movement_rules rules = actor_movement_rules(w, a);
    rules.solids = *solids;
    movement_settings scaled;
    if (a->pub.effects) {
        const settings *s = &w->settings;
        scaled = movement_at_scale(
            rules.settings, effects_speed_scale(s->effects, s->effect_count, a->pub.effects));
        rules.settings = &scaled;
    }
    lockon_input aimed = *input;
    if (vec3_length_squared(aimed.aim) == 0) aimed.aim = a->pub.aim;
    a->movement_began = movement_step(&a->movement, &rules, &aimed);
    follow_movement(a);
}

static bool is_solid(const actor *a) {
    return a->pub.flags & LOCKON_FLAG_SOLID && a->alive;
}

// Solids count where the tick found them, which is where a snapshot shows them, whoever moves
// first.
static size_t gather_solids(const world *w, capsule *bodies) {
    size_t count = 0;
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (is_solid(a))
            bodies[count++] = solid_body(a->pub.position, a->pub.radius, a->pub.height);
    }
    return count;
}

void movement_stage(world *w) {
    capsule bodies[MAX_ACTORS], *next_own = bodies;
    solid_list solids = {bodies, .count = gather_solids(w, bodies)};
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        const lockon_input *input = &a->input.input;
        // Even for the dead, so that a refused attack names the weapon that was tried.
        if (input->weapon < a->loadout_count) a->pub.weapon = a->loadout[input->weapon];
        if (!a->alive) continue;
        set_aim(a, input->aim);
        // Protection is for arriving, not for shooting from.
        if (input->pressed & LOCKON_BUTTON_ATTACK) a->protected_ticks = 0;
        solids.own = is_solid(a) ? next_own++ : NULL;
        move(w, a, &solids);
    }
}

static lockon_action action_of(const world *w, const actor *a) {
    if (a->fighter.blocking) return LOCKON_ACTION_BLOCK;
    lockon_action action = attack_action(&a->movement, a->fighter.phase, a->fighter.volleys);
    bool parries = action == LOCKON_ACTION_IDLE && w->clock < a->fighter.parry_until_clock;
    return parries ? LOCKON_ACTION_PARRY : action;
}

// One action can follow straight on another of its kind.
static bool action_begins(const world *w, const actor *a) {
    if (a->pub.action != a->timed_action || a->born_tick == w->tick) return true;
    switch (a->pub.action) {
    case LOCKON_ACTION_DODGE: return a->movement_began & MOVEMENT_DODGED;
    case LOCKON_ACTION_STUNNED: return a->hitstun_taken_ticks > 0;
    case LOCKON_ACTION_STARTUP:
    case LOCKON_ACTION_ACTIVE:
    case LOCKON_ACTION_RECOVERY: return a->fighter.phase_clock == w->clock;
    default: return false;
    }
}

// It is timed by the clock, so a pause moves its first tick on by as long as it lasted.
static void time_action(const world *w, actor *a) {
    if (action_begins(w, a)) a->action_clock = (uint32_t)w->clock;
    a->timed_action = (uint8_t)a->pub.action;
    a->pub.action_tick = (uint32_t)(w->tick - w->clock) + a->action_clock;
}

void settle_stage(world *w) {
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->pub.id) continue;
        if (a->alive) a->pub.action = action_of(w, a);
        time_action(w, a);
        if (!a->alive) continue;
        a->previous_position = a->pub.position;
        if (a->protected_ticks > 0) a->protected_ticks--;
    }
}

static uint64_t hash_body(uint64_t h, const actor *a) {
    const lockon_actor *p = &a->pub;
    h = HASH_INTEGERS(h, p->id, p->team, p->class_index, p->weapon, p->flags, p->tier, p->action,
                      p->teleports, p->profile, p->broken_weak_points, a->previous_life_id,
                      a->alive, a->posed, a->given_flags, a->combat_flags, a->born_tick,
                      a->uncloaked_tick, a->protected_ticks, a->hitstun_taken_ticks);
    h = hash_vec3(hash_vec3(h, p->position), p->velocity);
    h = hash_vec3(hash_vec3(h, p->aim), p->facing);
    h = HASH_FLOATS(h, p->radius, p->height, p->eye, p->health, p->full_health, a->threat);
    if (a->solid) h = hash_u64(h, a->solid);
    h = hash_floats(h, a->weak_point_damage, MAX_WEAK_POINTS);
    h = hash_bytes(h, a->loadout, a->loadout_count);
    return movement_hash(h, &a->movement);
}

// Only what carries over to a tick without an input.
static uint64_t hash_held_input(uint64_t h, const lockon_input *input) {
    h = hash_vec3(hash_vec3(hash_vec3(h, input->move), input->aim), input->camera);
    return HASH_INTEGERS(hash_float(h, input->look), input->held, input->weapon);
}

uint64_t actor_hash(uint64_t hash, const actor *a) {
    return hash_held_input(hash_body(hash, a), &a->input.input);
}
