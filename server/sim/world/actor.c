// Bodies: how they move, what the host may set on them, and how they die.
#include "stages.h"
#include "weapons/credit.h"

// A driven actor this far below everything in the map has fallen out of it.
static const float FALL_LIMIT_M = 50;

movement_rules actor_movement_rules(const world *w, const actor *a) {
    return (movement_rules){.map = w->map,
                            .settings = &actor_class(w, a)->movement,
                            .body = {a->pub.radius, a->pub.height, a->pub.eye},
                            .tick_rate = (int32_t)w->settings.tick_rate};
}

void actor_refresh_flags(actor *a) {
    uint32_t flags = a->given_flags | a->combat_flags;
    if (movement_is_invulnerable(&a->movement) || a->protected_ticks > 0) {
        flags |= LOCKON_FLAG_INVULNERABLE;
    }
    if (!a->posed) {
        if (!(a->movement.flags & MOVEMENT_GROUNDED)) flags |= LOCKON_FLAG_AIRBORNE;
        if (a->movement.flags & MOVEMENT_FLYING) flags |= LOCKON_FLAG_FLYING;
    }
    a->pub.flags = flags;
}

static void follow_movement(actor *a) {
    a->pub.position = a->movement.position;
    a->pub.velocity = a->movement.velocity;
    actor_refresh_flags(a);
}

void actor_set_aim(actor *a, vec3 aim) {
    // Dividing by the largest part first keeps any finite length from overflowing or vanishing.
    float largest = float_max(fabsf(aim.x), float_max(fabsf(aim.y), fabsf(aim.z)));
    if (largest == 0) return;
    a->pub.aim =
        vec3_unit_or((vec3){aim.x / largest, aim.y / largest, aim.z / largest}, a->pub.aim);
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

void actor_kill(world *w, actor *victim, lockon_id killer_id, lockon_id killer_player_id,
                uint32_t weapon) {
    if (!victim->alive) return;
    if (!killer_id) {
        assailant credited = credit_find(w, victim);
        killer_id = credited.actor_id;
        killer_player_id = credited.player_id;
    }
    fighter_retire(w, victim);
    victim->alive = false;
    victim->pub.health = 0;
    victim->pub.action = LOCKON_ACTION_DEAD;
    victim->pub.velocity = victim->movement.velocity = (vec3){0};
    seat *s = &w->seats[victim->slot];
    if (!s->pub.npc) s->respawn_ticks = w->settings.match.respawn_ticks;

    lockon_event *died = event_add(w, LOCKON_EVENT_DIED, victim);
    died->other_id = killer_id;
    died->weapon = weapon;
    match_score_kill(w, victim, killer_player_id);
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
        actor_set_aim(a, set->aim);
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
    if (set->fields & SET_THREAT) a->threat = set->threat;
    if (set->fields & SET_TIER) a->pub.tier = set->tier;
    if (set->fields & SET_FULL_HEALTH) a->pub.full_health = set->full_health;
    if (set->fields & SET_HEALTH) a->pub.health = set->health;
    actor_refresh_flags(a);
    if (a->pub.health <= 0) actor_kill(w, a, 0, 0, NO_WEAPON);
}

static void move(world *w, actor *a) {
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
    lockon_input aimed = *input;
    if (vec3_length_squared(aimed.aim) == 0) aimed.aim = a->pub.aim;
    a->movement_began = movement_step(&a->movement, &rules, &aimed);
    follow_movement(a);
}

static bool has_fallen_out(const world *w, const actor *a) {
    // An empty map has no bottom.
    return !a->posed && map_kinds(w->map) &&
           a->pub.position.y < map_bounds(w->map).min.y - FALL_LIMIT_M;
}

void actors_move_stage(world *w) {
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        const lockon_input *input = &a->input.input;
        // Even for the dead, so that a refused attack names the weapon that was tried.
        if (input->weapon < a->loadout_count) a->pub.weapon = a->loadout[input->weapon];
        if (!a->alive) continue;
        actor_set_aim(a, input->aim);
        // Protection is for arriving, not for shooting from.
        if (input->pressed & LOCKON_BUTTON_ATTACK) a->protected_ticks = 0;
        move(w, a);
        if (has_fallen_out(w, a)) actor_kill(w, a, 0, 0, NO_WEAPON);
    }
}

void actors_settle_stage(world *w) {
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive) continue;
        a->pub.action = fighter_action(w, a);
        a->previous_position = a->pub.position;
        if (a->protected_ticks > 0) a->protected_ticks--;
    }
}
