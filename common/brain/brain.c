#include "brain/brain.h"

#include <assert.h>

#include "arms.h"
#include "attention.h"
#include "countermeasures.h"
#include "guard.h"
#include "legs.h"
#include "math/trig.h"
#include "measures.h"
#include "tactics.h"

brain_habits brain_player_habits(int32_t tick_rate) {
    return (brain_habits){
        .notice_range_m = INFINITY,
        .keep_distance_m = BRAIN_KEEP_BY_WEAPON,
        .strafe = 1,
        .turn_rate_deg_s = 540,
        .attack_pause_ticks = tick_rate * 55 / 100,
        .pause_spread_ticks = tick_rate * 30 / 100,
        .skill = 0.3f,
        .restless = true,
    };
}

brain brain_create(brain_habits habits, uint64_t seed, vec3 aim) {
    return (brain){.habits = habits,
                   .random = {seed},
                   .input.aim = aim,
                   .tactics.side = 1,
                   .legs.place.polygon = NAV_NOWHERE};
}

void brain_plan(brain *b, const brain_senses *s) {
    assert(s->self->action != LOCKON_ACTION_DEAD && s->slot_count <= MAX_LOADOUT);
    assert(!s->body.mesh || (s->search && s->search_work));
    // There is no point in going to where an enemy died.
    bool had_enemy = !b->attention.heals && b->attention.target_id;
    const lockon_actor *last = had_enemy ? s->find_actor(s->context, b->attention.target_id) : NULL;
    had_enemy &= !(last && last->action == LOCKON_ACTION_DEAD);

    legs_find_place(b, &s->body);
    attention_choose(b, s, arms_heal_range_m(b, s));
    const lockon_actor *target = attention_target(b, s);
    tactics_plan(b, s, target, had_enemy && !target);
    if (target) arms_lock(b, s, target);
}

void brain_react(brain *b, const brain_senses *s) {
    const lockon_actor *target = attention_target(b, s);
    if (s->body.lag_s == 0) b->input.aim = s->self->aim; // which a host may have set
    b->has_focus = target;
    if (target) {
        b->focus = target->position;
        b->focus_velocity = target->velocity;
    }
    b->input.held = 0;
    if (s->body.lag_s == 0) legs_keep_place(b, &s->body);
    tactics_move(b, s, target);
    guard_react(b, s, target);
    uint32_t slot = b->input.weapon;
    if (!countermeasures_react(b, s)) arms_attack(b, s, target);
    arms_watch_marks(b, s, slot);
}

// Its aim moves in every tick, however seldom it reacts. With no target it looks where it goes.
static void turn(brain *b, const brain_body *body) {
    float tick_s = 1 / (float)body->rules.tick_rate;
    vec3 wanted = b->input.move;
    if (b->has_focus) {
        b->focus = vec3_add_scaled(b->focus, b->focus_velocity, tick_s);
        wanted = vec3_sub(b->focus, body->state->position);
        wanted.y -= body->rules.body.eye;
    }
    b->input.aim = vec3_turn_towards(b->input.aim, vec3_unit_or(wanted, b->input.aim),
                                     b->habits.turn_rate_deg_s * tick_s);
}

lockon_input brain_steer(brain *b, const brain_body *body) {
    legs_steer(b, body);
    turn(b, body);
    lockon_input input = b->input;
    b->input.pressed = 0;
    b->clock++;
    return input;
}
