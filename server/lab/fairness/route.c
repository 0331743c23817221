#include "route.h"

#include <assert.h>
#include <string.h>

#include "base/text.h"
#include "math/hash.h"
#include "math/trig.h"

const name_list route_names = NAME_LIST(ROUTES);
const reflexes human_reflexes = {0.25, 0.05, 0.06};

static const float HEADING_SPREAD_DEG = 10;
static const float LONGEST_FLARE_LEAD_S = 1;
static const float TURN_LEAD_S = 0.3f; // how long before the impact a reversal or a juke comes

float draw_error(rng *r) {
    float sum = -3;
    for (int i = 0; i < 6; i++) sum += rng_unit(r);
    return sum * sqrtf(2);
}

int32_t draw_reaction_ticks(const reflexes *person, uint32_t tick_rate, rng *r) {
    double reaction_s = person->reaction_s + person->reaction_spread_s * draw_error(r);
    return (int32_t)(fmax(reaction_s, 0) * tick_rate + 0.5);
}

// ---- The built-in routes

static bool class_can_take(route r, const movement_settings *m, control_set has) {
    switch (r) {
    case ROUTE_STAND: return true;
    case ROUTE_BACKDASH:
    case ROUTE_SIDE_DASH: return has & CONTROL_BIT(CONTROL_DODGE);
    case ROUTE_JUMP:
    case ROUTE_EMPTY_JUMP: return has & CONTROL_BIT(CONTROL_JUMP);
    case ROUTE_DOUBLE_JUMP: return has & CONTROL_BIT(CONTROL_JUMP) && m->air_jumps > 0;
    case ROUTE_SUPER_JUMP: return has & CONTROL_BIT(CONTROL_SUPER_JUMP);
    case ROUTE_BOOST: return has & CONTROL_BIT(CONTROL_BOOST);
    case ROUTE_FLY: return has & CONTROL_BIT(CONTROL_FLY);
    case ROUTE_FLARE: return has & CONTROL_BIT(CONTROL_FLARE);
    case ROUTE_SMOKE: return has & CONTROL_BIT(CONTROL_SMOKE);
    case ROUTE_CLOAK: return has & CONTROL_BIT(CONTROL_CLOAK);
    case ROUTE_SHIELD: return has & CONTROL_BIT(CONTROL_SHIELD);
    default: return m->speed > 0;
    }
}

uint32_t routes_of_class(const settings *s, const class_settings *class) {
    control_set has = controls_of_class(s, class);
    uint32_t routes = 0;
    for (route r = 0; r < ROUTE_COUNT; r++)
        routes |= (uint32_t)class_can_take(r, &class->movement, has) << r;
    return routes;
}

bool route_evades(const char *name) {
    int r = name_find(&route_names, name);
    return r != ROUTE_STAND && r != ROUTE_SHIELD;
}

static float seconds_of(const duel *d, int32_t ticks) {
    return (float)ticks / (float)d->movement.tick_rate;
}

// From the press to the top of a jump.
static float rise_s(const duel *d, float height) {
    const movement_settings *m = d->movement.settings;
    return seconds_of(d, m->jump_squat_ticks) + sqrtf(2 * height / float_max(m->gravity, 1));
}

// The impact is to fall halfway through the invulnerability or, if there is none, the dash.
static float dash_lead_s(const duel *d) {
    const movement_settings *m = d->movement.settings;
    bool shields = m->dodge_invulnerable_ticks > 0 && m->dodge_invulnerable_ticks < m->dodge_ticks;
    return seconds_of(d, shields ? m->dodge_invulnerable_ticks : m->dodge_ticks) / 2;
}

// A dash away from a faster attack puts the impact off, so it must start that much later.
static float backdash_lead_s(const duel *d) {
    float speed = d->weapon->speed_m_s, dash = d->movement.settings->dodge_speed;
    return speed > dash ? dash_lead_s(d) * (speed - dash) / speed : dash_lead_s(d);
}

// A flare dropped too soon lures nothing, and one dropped too late draws the shot through its
// owner. So the two should be half its radius apart at the impact, and it should still have life
// left.
static float flare_lead_s(const duel *d) {
    const weapon_settings *weapon = d->countermeasures[CONTROL_FLARE];
    if (!weapon) return 0;
    const object_settings *decoy = decoy_of(&d->scenario->settings, weapon);
    float parting_m_s = vec3_length((vec3){d->movement.settings->speed, decoy->speed_m_s, 0});
    float lead_s = float_min(decoy->radius_m / 2 / float_max(parting_m_s, 1), LONGEST_FLARE_LEAD_S);
    if (decoy->lifetime_ticks != NEVER_TICKS)
        lead_s = float_min(lead_s, seconds_of(d, decoy->lifetime_ticks) / 2);
    return seconds_of(d, weapon->startup_ticks) + lead_s;
}

// As late as is safe, so that it lasts for the most of a volley.
static float shield_lead_s(const duel *d) {
    const weapon_settings *weapon = d->countermeasures[CONTROL_SHIELD];
    if (!weapon) return 0;
    const lockon_effect *effect = &d->scenario->settings.effects[weapon->use_effect - 1];
    return seconds_of(d, weapon->startup_ticks) +
           float_min(seconds_of(d, effect->duration_ticks) / 2, TURN_LEAD_S);
}

static route_step using(control c) {
    return (route_step){.buttons = CONTROL_BIT(c)};
}

static route_step going(float yaw_deg, float side_deg, control_set buttons) {
    return (route_step){
        .turns = true, .walks = true, .yaw_deg = yaw_deg, .side_deg = side_deg, .buttons = buttons};
}

static void add_step(route_script *script, route_step step) {
    assert(script->step_count < MAX_ROUTE_STEPS);
    script->steps[script->step_count++] = step;
}

static void add_timed(route_script *script, float lead_s, route_step step) {
    step.at_impact = true;
    step.seconds = lead_s;
    add_step(script, step);
}

// Forwards or backwards, so as to be at the top at the impact.
static void add_jump(route_script *script, route r, const duel *d) {
    const movement_settings *m = d->movement.settings;
    bool super = r == ROUTE_SUPER_JUMP;
    float top_s = rise_s(d, super ? m->super_jump_height : m->jump_height);
    route_step in_place = using(super ? CONTROL_SUPER_JUMP : CONTROL_JUMP);
    add_timed(script, top_s, r == ROUTE_EMPTY_JUMP ? in_place : going(90, -90, in_place.buttons));
    if (r != ROUTE_DOUBLE_JUMP) return;
    in_place.seconds = seconds_of(d, (int32_t)(top_s * (float)d->movement.tick_rate));
    add_step(script, in_place);
}

route_script route_script_of(route r, const duel *d) {
    route_script s = {.number = r, .orbits = r == ROUTE_CIRCLE, .repeats = r == ROUTE_SIDE_DASH};
    text_copy(s.name, sizeof s.name, name_of(&route_names, r));
    const control_set dodge = CONTROL_BIT(CONTROL_DODGE);
    switch (r) {
    case ROUTE_STAND: break;
    case ROUTE_STRAFE:
    case ROUTE_CIRCLE: add_step(&s, going(0, 90, 0)); break;
    case ROUTE_REVERSE:
        add_step(&s, going(0, 90, 0));
        add_timed(&s, TURN_LEAD_S, going(0, -90, 0));
        break;
    case ROUTE_BAIT_AND_JUKE:
        add_step(&s, going(0, 45, 0));
        add_timed(&s, TURN_LEAD_S, going(0, -135, 0));
        break;
    case ROUTE_BACKDASH: add_timed(&s, backdash_lead_s(d), going(0, 0, dodge)); break;
    case ROUTE_SIDE_DASH: add_timed(&s, dash_lead_s(d), going(0, 90, dodge)); break;
    case ROUTE_BOOST: add_step(&s, going(0, 90, CONTROL_BIT(CONTROL_BOOST))); break;
    case ROUTE_FLY:
        add_step(&s, going(0, 90, CONTROL_BIT(CONTROL_FLY)));
        s.steps[0].climbs = true;
        break;
    case ROUTE_FLARE:
        add_step(&s, going(0, 90, 0));
        add_timed(&s, flare_lead_s(d), using(CONTROL_FLARE));
        break;
    case ROUTE_SMOKE: add_step(&s, going(0, 45, CONTROL_BIT(CONTROL_SMOKE))); break;
    case ROUTE_CLOAK: add_step(&s, going(0, 90, CONTROL_BIT(CONTROL_CLOAK))); break;
    case ROUTE_SHIELD: add_timed(&s, shield_lead_s(d), using(CONTROL_SHIELD)); break;
    default: add_jump(&s, r, d);
    }
    return s;
}

// ---- Playing a route

// One person's attempt.
typedef struct attempt {
    const route_script *script;
    float side; // 1 or -1
    float heading_error_deg, timing_error_s;
    int32_t last_tick; // of the reaction, and then of the latest step
    size_t next;
    const route_step *way; // the latest step that turned, or NULL
    vec3 level_move;
    lockon_input input;
} attempt;

static attempt draw_attempt(const duel *d, const reflexes *person, uint64_t seed) {
    rng random = {seed};
    attempt a = {.side = rng_below(&random, 2) ? 1 : -1};
    a.heading_error_deg = HEADING_SPREAD_DEG * draw_error(&random);
    a.last_tick = draw_reaction_ticks(person, (uint32_t)d->movement.tick_rate, &random);
    a.timing_error_s = (float)person->timing_spread_s * draw_error(&random);
    return a;
}

// The next shot to land.
typedef struct threat {
    float seconds;
    vec3 heading;
} threat;

// As it looks to the target: from the closing speed of what is in flight, or else from knowing
// when this attack lands.
static threat next_threat(const duel *d, const world *w) {
    const lockon_actor *target = world_find_actor(w, d->target_id);
    threat next = {INFINITY, {1, 0, 0}};
    bool in_flight = false;
    for (size_t i = 0, count = world_projectile_count(w); target && i < count; i++) {
        lockon_projectile p = world_projectile(w, i);
        if (p.actor_id != d->attacker_id) continue;
        in_flight = true;
        vec3 gap = vec3_sub(target->position, p.position);
        float distance = vec3_length(gap);
        float closing = vec3_dot(vec3_sub(p.velocity, target->velocity), gap);
        if (closing <= 0) continue;
        float seconds = (distance - target->radius - d->weapon->radius_m) * distance / closing;
        if (seconds < next.seconds) next = (threat){seconds, p.velocity};
    }
    if (!in_flight && d->arrival_tick >= 0)
        next.seconds = seconds_of(d, d->arrival_tick - duel_tick(d, w));
    return next;
}

static void set_off(attempt *a, float from_yaw_deg) {
    float yaw_deg = from_yaw_deg + a->way->yaw_deg + a->way->side_deg * a->side;
    a->level_move = a->way->walks ? vec3_from_angles(yaw_deg + a->heading_error_deg, 0) : (vec3){0};
}

static void take_step(attempt *a, const duel *d, const route_step *step, vec3 shot_heading) {
    uint32_t was_held = a->input.held;
    a->input.held = 0;
    for (control c = (control)FIRST_BUTTON; c < CONTROL_COUNT; c++)
        if (step->buttons & CONTROL_BIT(c)) duel_apply(d, c, &a->input);
    a->input.pressed &= ~(was_held & a->input.held);
    if (!step->turns) return;
    a->way = step;
    set_off(a, a->script->repeats ? vec3_yaw(shot_heading) : 0);
}

static void take_due_steps(attempt *a, const duel *d, const world *w) {
    const route_script *script = a->script;
    int32_t tick = duel_tick(d, w);
    while (a->next < script->step_count && tick >= a->last_tick) {
        const route_step *step = &script->steps[a->next];
        threat shot = step->at_impact ? next_threat(d, w) : (threat){0};
        float waited_s = seconds_of(d, tick - a->last_tick) + seconds_of(d, 1) / 2;
        if (step->at_impact ? shot.seconds > step->seconds + a->timing_error_s
                            : waited_s < step->seconds)
            return;
        take_step(a, d, step, shot.heading);
        a->last_tick = tick;
        if (script->repeats && a->next + 1 == script->step_count) return;
        a->next++;
    }
}

static void steer(attempt *a, const duel *d, const world *w) {
    a->input.pressed = 0;
    take_due_steps(a, d, w);
    a->input.move = a->level_move;
    if (!a->way || !(a->script->orbits || a->way->climbs)) return;
    const movement_state *self = world_movement(w, d->target_id);
    if (!self) return;
    if (a->script->orbits) {
        const lockon_actor *attacker = world_find_actor(w, d->attacker_id);
        set_off(a, vec3_yaw(vec3_sub(self->position, attacker ? attacker->position : (vec3){0})));
        a->input.move = a->level_move;
    }
    // A move that points up would only slow a walk or a hover.
    if (a->way->climbs && self->flags & MOVEMENT_FLYING && d->controls & CONTROL_BIT(CONTROL_UP))
        a->input.move = vec3_unit_or(vec3_add(a->level_move, (vec3){0, 1, 0}), a->level_move);
}

duel_tally route_trial(const duel *d, world *w, const route_script *script, const reflexes *person,
                       uint64_t seed) {
    attempt a = draw_attempt(d, person, seed);
    a.script = script;
    duel_reset(d, w);
    world_reseed(w, hash_mix(seed));
    duel_tally tally = {0};
    do steer(&a, d, w);
    while (duel_step(d, w, &a.input, &tally));
    return tally;
}
