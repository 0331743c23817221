#include "route.h"

#include "math/trig.h"

const name_list route_names = NAME_LIST(ROUTES);
const reflexes human_reflexes = {0.25, 0.05, 0.06};

static const float HEADING_SPREAD_DEG = 10;
static const float TURN_LEAD_S = 0.3f; // how long before the impact a reversal or a juke comes

// One person's attempt. Yaws are from the line of attack: 0 is away from the attacker.
typedef struct attempt {
    route route;
    float side; // 1 or -1: right or left, and for a jump, back or forward
    float heading_error_deg;
    int32_t reaction_tick;
    float lead_s;       // the timed move comes once the impact is this near
    int32_t timed_tick; // when it came, or -1
    int32_t rise_ticks; // from the press to the top of a jump
    vec3 move;
} attempt;

bool route_is_possible(route r, const movement_settings *m) {
    switch (r) {
    case ROUTE_STAND: return true;
    case ROUTE_BACKDASH: return m->dodge_ticks > 0;
    case ROUTE_JUMP:
    case ROUTE_EMPTY_JUMP: return m->jump_height > 0;
    case ROUTE_DOUBLE_JUMP: return m->jump_height > 0 && m->air_jumps > 0;
    case ROUTE_SUPER_JUMP: return m->super_jump_height > 0;
    default: return m->speed > 0;
    }
}

float draw_error(rng *r) {
    float sum = -3;
    for (int i = 0; i < 6; i++) sum += rng_unit(r);
    return sum * sqrtf(2);
}

int32_t draw_reaction_ticks(const reflexes *person, uint32_t tick_rate, rng *r) {
    double reaction_s = person->reaction_s + person->reaction_spread_s * draw_error(r);
    return (int32_t)(fmax(reaction_s, 0) * tick_rate + 0.5);
}

static float rise_s(const movement_rules *rules, float height) {
    const movement_settings *m = rules->settings;
    return (float)m->jump_squat_ticks / (float)rules->tick_rate +
           sqrtf(2 * height / float_max(m->gravity, 1));
}

// A dash away from a faster attack puts the impact off, so it must start that much later.
static float dash_lead_s(const duel *d) {
    const movement_settings *m = d->movement.settings;
    float lead_s = (float)m->dodge_invulnerable_ticks / 2 / (float)d->movement.tick_rate;
    float speed = d->weapon->speed_m_s;
    return speed > m->dodge_speed ? lead_s * (speed - m->dodge_speed) / speed : lead_s;
}

// A jump aims to be at its top, and a dash halfway through its invulnerability, at the impact.
static float ideal_lead_s(route r, const duel *d) {
    const movement_rules *rules = &d->movement;
    const movement_settings *m = rules->settings;
    switch (r) {
    case ROUTE_BACKDASH: return dash_lead_s(d);
    case ROUTE_JUMP:
    case ROUTE_EMPTY_JUMP:
    case ROUTE_DOUBLE_JUMP: return rise_s(rules, m->jump_height);
    case ROUTE_SUPER_JUMP: return rise_s(rules, m->super_jump_height);
    default: return TURN_LEAD_S;
    }
}

static attempt draw_attempt(const duel *d, route r, const reflexes *person, uint64_t seed) {
    rng random = {seed};
    float rate = (float)d->movement.tick_rate;
    attempt a = {.route = r, .timed_tick = -1};
    a.side = rng_below(&random, 2) ? 1 : -1;
    a.heading_error_deg = HEADING_SPREAD_DEG * draw_error(&random);
    a.reaction_tick = draw_reaction_ticks(person, (uint32_t)d->movement.tick_rate, &random);
    a.lead_s = ideal_lead_s(r, d) + (float)person->timing_spread_s * draw_error(&random);
    a.rise_ticks = (int32_t)(rise_s(&d->movement, d->movement.settings->jump_height) * rate);
    return a;
}

// As it looks to the target: from the closing speed of what is in flight, or else from knowing
// when this attack lands.
static float seconds_to_impact(const duel *d, const world *w, const lockon_actor *target) {
    size_t count = world_projectile_count(w);
    if (!count && d->arrival_tick < 0) return INFINITY;
    if (!count) return (float)(d->arrival_tick - duel_tick(d, w)) / (float)d->movement.tick_rate;
    float soonest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        lockon_projectile p = world_projectile(w, i);
        vec3 gap = vec3_sub(target->position, p.position);
        float distance = vec3_length(gap);
        float closing = vec3_dot(vec3_sub(p.velocity, target->velocity), gap);
        if (closing > 0)
            soonest = float_min(soonest, (distance - target->radius - d->weapon->radius_m) *
                                             distance / closing);
    }
    return soonest;
}

static vec3 heading(const attempt *a, float yaw_deg) {
    return vec3_from_angles(yaw_deg + a->heading_error_deg, 0);
}

// What the route does from the reaction on, before its timed move.
static void begin(attempt *a) {
    if (a->route == ROUTE_STRAFE || a->route == ROUTE_REVERSE) a->move = heading(a, 90 * a->side);
    if (a->route == ROUTE_BAIT_AND_JUKE) a->move = heading(a, 45 * a->side);
}

// Returns the button that it presses.
static uint32_t make_timed_move(attempt *a) {
    switch (a->route) {
    case ROUTE_REVERSE: a->move = heading(a, -90 * a->side); return 0;
    case ROUTE_BAIT_AND_JUKE: a->move = heading(a, -135 * a->side); return 0;
    case ROUTE_BACKDASH: a->move = heading(a, 0); return LOCKON_BUTTON_DODGE;
    case ROUTE_EMPTY_JUMP: return LOCKON_BUTTON_JUMP;
    default:
        a->move = heading(a, a->side > 0 ? 0 : 180);
        return a->route == ROUTE_SUPER_JUMP ? LOCKON_BUTTON_SUPER_JUMP : LOCKON_BUTTON_JUMP;
    }
}

static uint32_t steer(attempt *a, const duel *d, const world *w) {
    int32_t tick = duel_tick(d, w);
    if (tick < a->reaction_tick || a->route == ROUTE_STAND) return 0;
    if (tick == a->reaction_tick) begin(a);
    if (a->route == ROUTE_STRAFE) return 0;
    if (a->timed_tick >= 0) {
        bool at_the_top = a->route == ROUTE_DOUBLE_JUMP && tick == a->timed_tick + a->rise_ticks;
        return at_the_top ? LOCKON_BUTTON_JUMP : 0;
    }
    const lockon_actor *target = world_find_actor(w, d->target_id);
    if (!target) return 0;
    if (a->route == ROUTE_CIRCLE) {
        const lockon_actor *attacker = world_find_actor(w, d->attacker_id);
        vec3 centre = attacker ? attacker->position : (vec3){0};
        a->move = heading(a, vec3_yaw(vec3_sub(target->position, centre)) + 90 * a->side);
        return 0;
    }
    if (seconds_to_impact(d, w, target) > a->lead_s) return 0;
    a->timed_tick = tick;
    return make_timed_move(a);
}

bool route_trial(const duel *d, world *w, route r, const reflexes *person, uint64_t seed) {
    attempt a = draw_attempt(d, r, person, seed);
    duel_reset(d, w);
    duel_outcome outcome;
    do {
        uint32_t pressed = steer(&a, d, w);
        outcome = duel_step(d, w, a.move, pressed);
    } while (outcome == DUEL_OPEN);
    return outcome == DUEL_HIT;
}
