// What an actor wants to do, turned into a velocity. slide.c then takes it through the map.
#include "movement/movement.h"

#include "base/limits.h"
#include "math/hash.h"
#include "slide.h"

#define FARTHEST_M (2.f * MAX_MAP_EXTENT_M)
#define FASTEST_M_S 2000.f

enum { ENERGY_STEPS = 1024, LONGEST_TIMER_TICKS = 1 << 24 };

// An empty tank is of no use until this share of it is back, or flight would stutter.
#define RECOVERED_ENERGY 0.25f

static int32_t to_steps(float value, float limit, float steps_per_unit) {
    float steps = float_clamp(value, -limit, limit) * steps_per_unit;
    return (int32_t)(steps + (steps < 0 ? -0.5f : 0.5f));
}

static void vec3_to_steps(vec3 v, float limit, float steps_per_unit, int32_t steps[3]) {
    steps[0] = to_steps(v.x, limit, steps_per_unit);
    steps[1] = to_steps(v.y, limit, steps_per_unit);
    steps[2] = to_steps(v.z, limit, steps_per_unit);
}

static vec3 vec3_from_steps(const int32_t steps[3], float steps_per_unit) {
    return vec3_scale((vec3){(float)steps[0], (float)steps[1], (float)steps[2]},
                      1 / steps_per_unit);
}

static vec3 on_grid(vec3 v, float limit, float steps_per_unit) {
    int32_t steps[3];
    vec3_to_steps(v, limit, steps_per_unit, steps);
    return vec3_from_steps(steps, steps_per_unit);
}

static void set_flag(movement_state *s, uint32_t flag, bool on) {
    s->flags = on ? s->flags | flag : s->flags & ~flag;
}

static void set_velocity(movement_state *s, vec3 velocity) {
    s->velocity = on_grid(velocity, FASTEST_M_S, MOVEMENT_STEPS_PER_M_S);
}

static void arrive(movement_state *s, const slider *at) {
    s->position = on_grid(at->body.centre, FARTHEST_M, MOVEMENT_STEPS_PER_M);
    set_velocity(s, at->velocity);
    set_flag(s, MOVEMENT_GROUNDED, at->grounded);
    if (!at->grounded) return;
    s->air_jumps_used = 0;
    s->flags &= ~(uint32_t)MOVEMENT_FLYING;
}

// Rounding along a slanted wall, and backing off one surface into another, each gain a hair a tick.
// Undoing that here keeps it from ever adding up to a way through.
static void arrive_clear(movement_state *s, slider *at) {
    if (!map_push_out_since(at->map, &at->body, s->position)) {
        at->body.centre = s->position;
        at->grounded |= at->velocity.y <= 0;
        at->velocity = (vec3){0};
    }
    arrive(s, at);
}

static void count_down(int32_t *ticks) {
    *ticks -= *ticks > 0;
}

static bool can_act(const movement_state *s) {
    return s->stun_ticks == 0 && s->commit_ticks == 0 && s->dodge_ticks == 0;
}

static void cancel_squat(movement_state *s) {
    s->squat_ticks = 0;
    set_flag(s, MOVEMENT_SUPER_SQUAT, false);
}

uint32_t movement_step_timers(movement_state *s, const movement_settings *settings,
                              uint32_t pressed) {
    count_down(&s->dodge_ticks);
    count_down(&s->invulnerable_ticks);
    count_down(&s->dodge_wait_ticks);
    count_down(&s->stun_ticks);
    count_down(&s->commit_ticks);
    if (!(pressed & LOCKON_BUTTON_DODGE) || !can_act(s) || s->dodge_wait_ticks > 0 ||
        settings->dodge_ticks <= 0)
        return 0;
    s->dodge_ticks = settings->dodge_ticks;
    s->invulnerable_ticks = settings->dodge_invulnerable_ticks < settings->dodge_ticks
                                ? settings->dodge_invulnerable_ticks
                                : settings->dodge_ticks;
    s->dodge_wait_ticks = settings->dodge_ticks + settings->dodge_cooldown_ticks;
    cancel_squat(s);
    return MOVEMENT_DODGED;
}

static vec3 at_most_unit(vec3 v) {
    float length_squared = vec3_length_squared(v);
    if (!isfinite(length_squared)) return (vec3){0};
    return length_squared > 1 ? vec3_scale(v, 1 / sqrtf(length_squared)) : v;
}

static void start_dodge(movement_state *s, const movement_settings *settings, vec3 move, vec3 aim) {
    vec3 backwards = vec3_unit_or(vec3_scale(vec3_horizontal(at_most_unit(aim)), -1), (vec3){0});
    vec3 dash = vec3_scale(vec3_unit_or(vec3_horizontal(move), backwards), settings->dodge_speed);
    s->velocity = (vec3){dash.x, s->velocity.y, dash.z};
}

static uint32_t take_off(movement_state *s, const movement_settings *settings) {
    bool super = s->flags & MOVEMENT_SUPER_SQUAT;
    float height = super ? settings->super_jump_height : settings->jump_height;
    s->velocity.y = sqrtf(2 * settings->gravity * height);
    cancel_squat(s);
    set_flag(s, MOVEMENT_GROUNDED, false);
    return MOVEMENT_JUMPED;
}

static uint32_t jump(movement_state *s, const movement_settings *settings, uint32_t pressed) {
    // A squat that began on the ground ends in a jump, even if the ground has ended since.
    if (s->squat_ticks > 0) return --s->squat_ticks == 0 ? take_off(s, settings) : 0;
    bool super = pressed & LOCKON_BUTTON_SUPER_JUMP && settings->super_jump_height > 0;
    bool plain = pressed & LOCKON_BUTTON_JUMP && settings->jump_height > 0;
    if (!can_act(s) || !(super || plain)) return 0;
    if (s->flags & MOVEMENT_GROUNDED) {
        set_flag(s, MOVEMENT_SUPER_SQUAT, super);
        s->squat_ticks = settings->jump_squat_ticks;
        return s->squat_ticks > 0 ? 0 : take_off(s, settings);
    }
    if (!plain || s->air_jumps_used >= settings->air_jumps) return 0;
    s->air_jumps_used++;
    return take_off(s, settings);
}

static int32_t energy_steps(float energy) {
    return to_steps(energy, 1e6f, ENERGY_STEPS);
}

// Decides whether the actor boosts and flies in this tick, and pays for it.
static void spend_energy(movement_state *s, const movement_settings *settings, uint32_t held,
                         bool moving, float tick_s) {
    bool able = s->stun_ticks == 0 && !(s->flags & MOVEMENT_EXHAUSTED);
    bool boosting = able && held & LOCKON_BUTTON_BOOST && settings->boost_speed > 0 && moving &&
                    s->dodge_ticks == 0;
    // Flight takes over at the top of a jump.
    bool flying = able && held & LOCKON_BUTTON_JUMP && settings->flight != FLIGHT_NONE &&
                  !(s->flags & MOVEMENT_GROUNDED) &&
                  (s->flags & MOVEMENT_FLYING || s->velocity.y <= 0);
    set_flag(s, MOVEMENT_BOOSTING, boosting);
    set_flag(s, MOVEMENT_FLYING, flying);

    float cost = (boosting ? settings->boost_cost : 0) + (flying ? settings->flight_cost : 0);
    if (cost > 0) {
        s->energy_spent += energy_steps(cost * tick_s);
        if (s->energy_spent < energy_steps(settings->energy)) return;
        s->energy_spent = energy_steps(settings->energy);
        s->flags |= MOVEMENT_EXHAUSTED;
    } else if (s->flags & MOVEMENT_GROUNDED && s->energy_spent > 0) {
        s->energy_spent -= energy_steps(settings->energy_recharge * tick_s);
        if (s->energy_spent < 0) s->energy_spent = 0;
        if (movement_energy_left(s, settings) >= RECOVERED_ENERGY)
            set_flag(s, MOVEMENT_EXHAUSTED, false);
    }
}

static float top_speed(const movement_state *s, const movement_settings *settings, uint32_t held) {
    float speed = s->flags & MOVEMENT_BOOSTING ? settings->boost_speed
                  : s->flags & MOVEMENT_FLYING ? settings->flight_speed
                                               : settings->speed;
    if (s->commit_ticks > 0) return speed * settings->attack_speed_factor;
    return held & LOCKON_BUTTON_BLOCK ? speed * settings->block_speed_factor : speed;
}

static vec3 approach(vec3 from, vec3 to, float most) {
    float distance = vec3_distance(from, to);
    return distance <= most ? to : vec3_lerp(from, to, most / distance);
}

static void steer(movement_state *s, const movement_settings *settings, vec3 move, uint32_t held,
                  float tick_s) {
    vec3 wanted = vec3_scale(move, top_speed(s, settings, held));
    if (s->flags & MOVEMENT_FLYING) {
        s->velocity = approach(s->velocity, wanted, settings->acceleration * tick_s);
        return;
    }
    bool has_grip = s->flags & (MOVEMENT_GROUNDED | MOVEMENT_BOOSTING);
    if (!has_grip && vec3_length_squared(move) == 0) return; // a jump or a knock-back carries on
    float acceleration = has_grip ? settings->acceleration : settings->air_acceleration;
    vec3 level =
        approach(vec3_horizontal(s->velocity), vec3_horizontal(wanted), acceleration * tick_s);
    s->velocity = (vec3){level.x, s->velocity.y, level.z};
}

static void slide(slider *at, vec3 motion) {
    if (at->grounded)
        slide_on_ground(at, motion);
    else
        slide_in_air(at, motion);
}

// A wall may turn the way round a solid back into it, and then the body is wedged between the two.
static void slide_among(slider *at, const solid_list *solids, vec3 motion) {
    const slider start = *at;
    slide(at, solids_deflect(solids, at->body, motion, &at->velocity));
    if (!solids_forbid(solids, start.body, at->body.centre)) return;
    *at = start;
    at->velocity = (vec3){0, start.velocity.y, 0};
    slide(at, (vec3){0, motion.y, 0});
}

static uint32_t travel(movement_state *s, const movement_rules *rules, float tick_s) {
    const bool was_grounded = s->flags & MOVEMENT_GROUNDED;
    if (was_grounded && vec3_length_squared(s->velocity) == 0) return 0;
    slider at = slider_from(s, rules);
    vec3 motion;
    if (was_grounded) {
        at.velocity.y = 0;
        motion = vec3_scale(at.velocity, tick_s);
    } else {
        if (!(s->flags & MOVEMENT_FLYING))
            at.velocity.y = float_max(at.velocity.y - rules->settings->gravity * tick_s,
                                      -rules->settings->max_fall_speed);
        // The mean of the two velocities gives the same arc at every tick rate.
        motion = vec3_scale(vec3_add(s->velocity, at.velocity), 0.5f * tick_s);
    }
    if (rules->solids.count)
        slide_among(&at, &rules->solids, motion);
    else
        slide(&at, motion);
    arrive_clear(s, &at);
    return at.grounded && !was_grounded ? MOVEMENT_LANDED : 0;
}

uint32_t movement_step(movement_state *s, const movement_rules *rules, const lockon_input *input) {
    const movement_settings *settings = rules->settings;
    const float tick_s = 1 / (float)rules->tick_rate;
    uint32_t began = movement_step_timers(s, settings, input->pressed);
    vec3 move = s->stun_ticks > 0 ? (vec3){0} : input->move;

    began |= jump(s, settings, input->pressed);
    spend_energy(s, settings, input->held, vec3_length_squared(move) > 0, tick_s);
    bool climbs = s->flags & MOVEMENT_FLYING && settings->flight == FLIGHT_FLY;
    move = at_most_unit(climbs ? move : vec3_horizontal(move));
    if (began & MOVEMENT_DODGED) start_dodge(s, settings, move, input->aim);
    if (s->dodge_ticks == 0)
        steer(s, settings, move, input->held, tick_s);
    else if (s->flags & MOVEMENT_FLYING)
        s->velocity.y = 0;
    return began | travel(s, rules, tick_s);
}

void movement_place(movement_state *s, const movement_rules *rules, vec3 position) {
    slider at = slider_from(s, rules);
    at.body.centre = position;
    at.velocity = (vec3){0};
    map_push_out(rules->map, &at.body);
    slide_settle(&at, 0.01f);
    arrive(s, &at);
}

bool movement_carry(movement_state *s, const movement_rules *rules, vec3 motion) {
    slider at = slider_from(s, rules);
    // A path that rises only a little, as towards a taller target, stays on the ground.
    at.grounded = at.grounded && motion.y <= 0.1f * vec3_length(motion);
    if (at.grounded)
        slide_on_ground(&at, vec3_horizontal(motion));
    else
        slide_in_air(&at, motion);
    arrive_clear(s, &at);
    return !at.met_wall;
}

void movement_launch(movement_state *s, vec3 velocity) {
    set_velocity(s, velocity);
    if (s->velocity.y > 0) set_flag(s, MOVEMENT_GROUNDED, false);
}

// One more than `ticks`, because the next step begins by counting down.
static int32_t timer_for(int32_t ticks) {
    return ticks < LONGEST_TIMER_TICKS ? ticks + 1 : LONGEST_TIMER_TICKS;
}

void movement_stun(movement_state *s, int32_t ticks) {
    if (ticks <= 0) return;
    if (timer_for(ticks) > s->stun_ticks) s->stun_ticks = timer_for(ticks);
    s->dodge_ticks = s->invulnerable_ticks = s->commit_ticks = 0;
    cancel_squat(s);
}

void movement_commit(movement_state *s, int32_t ticks) {
    s->commit_ticks = ticks > 0 ? timer_for(ticks) : 0;
}

float movement_energy_left(const movement_state *s, const movement_settings *settings) {
    if (s->energy_spent == 0 || settings->energy <= 0) return 1;
    return float_clamp(1 - (float)s->energy_spent / (settings->energy * ENERGY_STEPS), 0, 1);
}

// The words after position, velocity and flags, in wire order.
#define COUNTERS(X) \
    X(energy_spent) \
    X(dodge_ticks) \
    X(invulnerable_ticks) \
    X(dodge_wait_ticks) \
    X(squat_ticks) \
    X(stun_ticks) \
    X(commit_ticks) \
    X(air_jumps_used)

void movement_pack(const movement_state *s, int32_t words[MOVEMENT_WORDS]) {
    vec3_to_steps(s->position, FARTHEST_M, MOVEMENT_STEPS_PER_M, words);
    vec3_to_steps(s->velocity, FASTEST_M_S, MOVEMENT_STEPS_PER_M_S, words + 3);
    int32_t *word = words + 6;
    *word++ = (int32_t)s->flags;
#define PACK(field) *word++ = s->field;
    COUNTERS(PACK)
}

static int32_t sane_counter(int32_t word) {
    return word < 0 || word > 1 << 30 ? 0 : word;
}

void movement_unpack(movement_state *s, const int32_t words[MOVEMENT_WORDS]) {
    s->position = vec3_from_steps(words, MOVEMENT_STEPS_PER_M);
    s->velocity = vec3_from_steps(words + 3, MOVEMENT_STEPS_PER_M_S);
    const int32_t *word = words + 6;
    s->flags = (uint32_t)*word++;
#define UNPACK(field) s->field = sane_counter(*word++);
    COUNTERS(UNPACK)
}

uint64_t movement_hash(uint64_t hash, const movement_state *s) {
    hash = hash_u64(hash_vec3(hash_vec3(hash, s->position), s->velocity), s->flags);
#define HASH(field) hash = hash_u64(hash, (uint64_t)s->field);
    COUNTERS(HASH)
    return hash;
}
