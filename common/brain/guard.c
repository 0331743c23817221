#include "guard.h"

#include "footing.h"
#include "math/trig.h"
#include "measures.h"

static const float LEAD_S = 0.12f; // before the hit; a parry or a dodge covers a little more
static const float HOLD_S = 0.3f;  // from the answer until it attacks again

typedef struct threat {
    vec3 heading; // the way that it travels
    bool bursts;  // which no parry turns
} threat;

typedef enum answer { ANSWER_DODGE, ANSWER_PARRY, ANSWER_BLOCK, ANSWERS } answer;

// What it sees is older than the world that its input will meet, and it looks only now and then.
static float warning_s(const brain_senses *s) {
    return LEAD_S + seconds_in(s, s->interval_ticks) + s->body.lag_s;
}

// Across the threat, to a side where there is ground for the whole dash. Zero if there is none.
static vec3 way_to_dodge(const brain *b, const brain_senses *s, vec3 heading) {
    const movement_settings *moves = s->body.rules.settings;
    if (moves->dodge_ticks <= 0 || s->body.state->dodge_wait_ticks > ticks_in(s, s->body.lag_s))
        return (vec3){0};
    float length_m = moves->dodge_speed * seconds_in(s, moves->dodge_ticks) +
                     footing_braking_m(&s->body, moves->dodge_speed);
    vec3 right = vec3_scale(vec3_right_of(heading), b->tactics.side);
    const vec3 ways[] = {right, vec3_scale(right, -1),
                         vec3_unit_or(vec3_scale(vec3_horizontal(heading), -1), right)};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (footing_is_open(&s->body, b->legs.place, ways[i], length_m)) return ways[i];
    }
    return (vec3){0};
}

// One of the answers that are open to it, at random, if its skill does not fail it.
static void respond(brain *b, const brain_senses *s, threat t) {
    if (rng_unit(&b->random) >= b->habits.skill) return;
    vec3 way = way_to_dodge(b, s, t.heading);
    answer open[ANSWERS];
    uint32_t count = 0;
    if (vec3_length_squared(way) > 0) open[count++] = ANSWER_DODGE;
    if (s->can_parry && !t.bursts) open[count++] = ANSWER_PARRY;
    if (s->can_block && vec3_dot(s->self->facing, t.heading) < 0) open[count++] = ANSWER_BLOCK;
    if (!count) return;

    answer chosen = open[rng_below(&b->random, count)];
    b->guard.blocks = chosen == ANSWER_BLOCK;
    // A dodge ends a hard lock, which its senses go on showing for as long as they lag.
    b->guard.until_clock = b->clock + ticks_in(s, HOLD_S + s->body.lag_s);
    if (chosen == ANSWER_PARRY) b->input.pressed |= LOCKON_BUTTON_PARRY;
    if (chosen != ANSWER_DODGE) return;
    b->input.pressed |= LOCKON_BUTTON_DODGE;
    b->input.move = way;
}

static bool missile_is_due(brain *b, const brain_senses *s, threat *t) {
    const lockon_projectile *p = s->missile;
    if (!p || p->id == b->guard.judged_missile_id || brain_arrival_s(p, s->self) > warning_s(s))
        return false;
    b->guard.judged_missile_id = p->id;
    brain_weapon weapon = s->weapon(s->context, p->weapon);
    *t = (threat){p->velocity, weapon_kind_traits(weapon.kind)->falls};
    return !weapon.heals;
}

// A wind-up tells when its blow will land, as it tells a player who knows the weapon.
static void watch_wind_up(brain *b, const brain_senses *s, const lockon_actor *foe) {
    brain_guard *guard = &b->guard;
    bool winds_up = foe && foe->action == LOCKON_ACTION_STARTUP;
    if (!winds_up && !(foe && foe->action == LOCKON_ACTION_ACTIVE)) guard->awaits_blow = false;
    if (winds_up && !guard->saw_wind_up) {
        brain_weapon weapon = s->weapon(s->context, foe->weapon);
        guard->awaits_blow = !weapon_kind_traits(weapon.kind)->launches && !weapon.heals;
        guard->blow_clock = b->clock + weapon.startup_ticks - 1;
    }
    guard->saw_wind_up = winds_up;
}

static bool blow_is_due(brain *b, const brain_senses *s, const lockon_actor *foe, threat *t) {
    if (!b->guard.awaits_blow) return false;
    brain_weapon weapon = s->weapon(s->context, foe->weapon);
    vec3 heading = vec3_sub(s->self->position, foe->position);
    float gap_m = vec3_length(heading) - s->self->radius;
    float left_s = float_max(seconds_in(s, b->guard.blow_clock - b->clock), 0);
    if (weapon_kind_traits(weapon.kind)->rushes)
        left_s += float_max(gap_m - 2, 0) / float_max(weapon.speed_m_s, 1);
    if (left_s > warning_s(s) || gap_m > weapon.range_m + 1 || vec3_dot(foe->facing, heading) < 0)
        return false;
    b->guard.awaits_blow = false;
    *t = (threat){.heading = heading};
    return true;
}

void guard_react(brain *b, const brain_senses *s, const lockon_actor *target) {
    if (b->habits.skill <= 0) return;
    const lockon_actor *foe = b->attention.heals ? NULL : target;
    watch_wind_up(b, s, foe);
    bool able = !b->legs.crosses && !is_attacking(s->self) &&
                s->self->action != LOCKON_ACTION_STUNNED && s->self->action != LOCKON_ACTION_DODGE;
    threat t;
    if (able && (missile_is_due(b, s, &t) || blow_is_due(b, s, foe, &t))) respond(b, s, t);
    if (b->guard.blocks && b->clock < b->guard.until_clock) b->input.held |= LOCKON_BUTTON_BLOCK;
}
