#include "legs.h"

#include <assert.h>

#include "footing.h"
#include "math/trig.h"
#include "measures.h"
#include "navigation/obstacles.h"

static const float CORNER_M = 0.3f;  // this near to a waypoint, it turns to the next
static const float TAKE_OFF_M = 1;   // this near to a link, the crossing takes over
static const float ASTRAY_M = 0.7f;  // this far from its leg, it searches again
static const float MARGIN_M = 0.25f; // beyond where a move would end
static const float JAMMED_AFTER_S = 0.7f, SHOVE_S = 0.35f;
static const float SEARCH_REST_S = 1.5f; // before it looks again for a way that it did not find

// Where its feet will be when the next input takes effect.
static vec3 feet_ahead(const brain *b, const brain_body *body) {
    vec3 feet = vec3_add_scaled(body->state->position, b->legs.drift, body->lag_s);
    feet.y -= body->rules.body.height / 2;
    return feet;
}

void legs_find_place(brain *b, const brain_body *body) {
    vec3 ahead = feet_ahead(b, body), feet = body->state->position;
    feet.y = ahead.y;
    nav_place *place = &b->legs.place;
    place->polygon = NAV_NOWHERE;
    if (body->mesh) {
        float reach_m = body->rules.body.radius + 1;
        *place = nav_locate(body->mesh, feet, reach_m, is_grounded(body) ? 1 : 6);
    }
    if (place->polygon == NAV_NOWHERE) {
        place->position = ahead;
    } else if (body->lag_s > 0) {
        nav_walk_straight(body->mesh, *place, ahead, place);
    }
}

void legs_keep_place(brain *b, const brain_body *body) {
    nav_place *place = &b->legs.place;
    if (body->mesh && place->polygon != NAV_NOWHERE) {
        nav_walk_straight(body->mesh, *place, feet_ahead(b, body), place);
    } else {
        *place = (nav_place){feet_ahead(b, body), NAV_NOWHERE};
    }
}

nav_place legs_locate_goal(const brain_body *body, vec3 feet) {
    nav_place goal = {.polygon = NAV_NOWHERE};
    float reach_m = body->rules.body.radius + 0.6f;
    if (body->mesh) goal = nav_locate(body->mesh, feet, reach_m, 1);
    if (body->mesh && goal.polygon == NAV_NOWHERE) goal = nav_locate(body->mesh, feet, reach_m, 20);
    if (goal.polygon == NAV_NOWHERE) goal.position = feet;
    return goal;
}

// ---- Keeping a path

static bool is_walking(const brain_legs *legs) {
    return legs->has_path && legs->next < legs->path.count;
}

// Or a barrier has appeared across its leg.
static bool is_astray(const brain_legs *legs, const brain_body *body) {
    if (nav_way_is_barred(body->rules.map, &body->mesh->walker, legs->place.position,
                          legs->path.waypoints[legs->next].position))
        return true;
    vec3 here = vec3_horizontal(legs->place.position);
    vec3 to = vec3_horizontal(legs->path.waypoints[legs->next].position);
    return vec3_distance(here, segment_nearest(vec3_horizontal(legs->leg_from), to, here)) >
           ASTRAY_M;
}

// The further off a goal is, the further it may move before that changes the way.
static bool needs_search(const brain *b, const brain_body *body, vec3 goal) {
    const brain_legs *legs = &b->legs;
    if (!legs->has_path) return true;
    float slack_m = 1 + 0.2f * vec3_distance(legs->place.position, goal);
    if (vec3_distance(legs->goal, goal) > slack_m) return true;
    if (is_walking(legs)) return is_astray(legs, body);
    return legs->path.continues || b->clock >= legs->search_clock;
}

void legs_go_to(brain *b, const brain_senses *s, nav_place goal) {
    brain_legs *legs = &b->legs;
    if (legs->crosses) return;
    if (legs->place.polygon == NAV_NOWHERE) {
        legs->has_path = false;
        return;
    }
    if (!needs_search(b, &s->body, goal.position)) return;
    if (*s->search_work <= 0) {
        if (is_walking(legs) && is_astray(legs, &s->body)) legs->has_path = false;
        return;
    }
    nav_find_path(s->search, s->body.mesh,
                  &(nav_query){.from = legs->place, .to = goal, .map = s->body.rules.map},
                  &legs->path);
    *s->search_work -= (int32_t)legs->path.work;
    legs->has_path = true;
    legs->next = 0;
    legs->leg_from = legs->place.position;
    legs->goal = goal.position;
    legs->search_clock = b->clock + (legs->path.reaches ? 0 : ticks_in(s, SEARCH_REST_S));
}

void legs_stop(brain *b) {
    b->legs.has_path = b->legs.crosses;
}

bool legs_have_arrived(const brain *b) {
    return b->legs.has_path && !is_walking(&b->legs) && !b->legs.path.continues;
}

bool legs_fall_short(const brain *b) {
    return b->legs.has_path && !b->legs.path.reaches;
}

bool legs_are_busy(const brain *b) {
    return is_walking(&b->legs) || b->clock < b->legs.shove_until_clock;
}

bool legs_can_move(const brain *b, const brain_senses *s, vec3 move) {
    float share = vec3_length(move), speed_m_s = share * s->body.rules.settings->speed;
    if (share < 1e-3f) return true;
    float length_m = speed_m_s * seconds_in(s, s->interval_ticks) +
                     footing_braking_m(&s->body, speed_m_s) + MARGIN_M;
    return footing_is_open(&s->body, b->legs.place, vec3_scale(move, 1 / share), length_m);
}

// ---- Jams

// A step to any open side gets it off a snag that the mesh does not show, or past another body.
static void shove(brain *b, const brain_senses *s) {
    float length_m = SHOVE_S * s->body.rules.settings->speed + MARGIN_M;
    for (int tries = 0; tries < 4; tries++) {
        vec3 way = vec3_from_angles(rng_between(&b->random, 0, 360), 0);
        if (!footing_is_open(&s->body, b->legs.place, way, length_m)) continue;
        b->legs.shove = way;
        b->legs.shove_until_clock = b->clock + ticks_in(s, SHOVE_S);
        return;
    }
}

bool legs_unjam(brain *b, const brain_senses *s) {
    brain_legs *legs = &b->legs;
    float wanted_m = vec3_length(b->input.move) * s->body.rules.settings->speed * JAMMED_AFTER_S;
    bool excused = s->self->action != LOCKON_ACTION_IDLE || legs->crosses || wanted_m < 0.5f;
    if (excused || level_distance(legs->anchor, s->self->position) > wanted_m / 8) {
        legs->anchor = s->self->position;
        legs->anchor_clock = b->clock;
    }
    if (b->clock - legs->anchor_clock < ticks_in(s, JAMMED_AFTER_S + s->body.lag_s)) return false;
    legs->anchor_clock = b->clock;
    legs->has_path = false;
    if (rng_below(&b->random, 2) && footing_surrounds(&s->body)) {
        b->input.pressed |= LOCKON_BUTTON_JUMP;
    } else {
        shove(b, s);
    }
    return true;
}

// ---- Each tick

static void pass_waypoint(brain_legs *legs) {
    legs->leg_from = legs->path.waypoints[legs->next++].position;
}

// A jump needs the body's state to the tick. Under lag it therefore stands until its snapshots have
// caught up, and from then on works out for itself what each input will do.
static void cross(brain *b, const brain_body *body) {
    brain_legs *legs = &b->legs;
    bool lags = body->lag_s > 0;
    b->input.move = (vec3){0};
    if (lags &&
        (float)legs->halted_ticks++ <= (body->lag_s + 0.1f) * (float)body->rules.tick_rate) {
        legs->foreseen = *body->state;
        return;
    }
    nav_progress progress = nav_cross(&legs->crossing, &body->mesh->walker,
                                      lags ? &legs->foreseen : body->state, &b->input);
    if (lags) movement_step(&legs->foreseen, &body->rules, &b->input);
    if (progress == NAV_CROSSING) return;
    legs->crosses = false;
    legs->has_path = progress == NAV_ARRIVED;
    pass_waypoint(legs);
}

static void begin_crossing(brain_legs *legs, const brain_body *body) {
    const movement_state *state = body->state;
    if (!is_grounded(body) || state->commit_ticks || state->stun_ticks || state->dodge_ticks)
        return;
    pass_waypoint(legs);
    const nav_waypoint *landing = &legs->path.waypoints[legs->next];
    legs->crossing = (nav_crossing){legs->leg_from, landing->position, .move = landing->move};
    legs->crosses = true;
    legs->halted_ticks = 0;
}

// It slows down only if it could not otherwise stop just past the waypoint.
static void walk(brain *b, const brain_body *body) {
    brain_legs *legs = &b->legs;
    const movement_settings *moves = body->rules.settings;
    float turn_m = float_max(CORNER_M, moves->speed / (float)body->rules.tick_rate);
    b->input.move = (vec3){0};
    for (vec3 feet = feet_ahead(b, body); is_walking(legs); pass_waypoint(legs)) {
        const nav_waypoint *to = &legs->path.waypoints[legs->next];
        vec3 offset = level_offset(feet, to->position);
        float distance_m = vec3_length(offset);
        bool takes_off = legs->next + 1 < legs->path.count && to[1].move != NAV_WALK;
        if (takes_off && distance_m < TAKE_OFF_M) {
            begin_crossing(legs, body);
            return;
        }
        if (distance_m < turn_m && !takes_off) continue;
        float braking_m = footing_braking_m(body, moves->speed), room_m = distance_m + CORNER_M;
        float share = braking_m > room_m ? sqrtf(room_m / braking_m) : 1;
        b->input.move = vec3_scale(offset, share / distance_m);
        return;
    }
}

// What it has asked for lately, which its snapshots do not show yet.
static void follow_drift(brain *b, const brain_body *body) {
    float weight = float_min(2 / (body->lag_s * (float)body->rules.tick_rate + 1), 1);
    vec3 velocity = vec3_scale(b->input.move, body->rules.settings->speed);
    b->legs.drift = vec3_lerp(b->legs.drift, velocity, weight);
}

// In the air, no move at all would let the body fly on.
static void brake_in_air(brain *b, const brain_body *body) {
    if (is_grounded(body) || b->legs.crosses || vec3_length_squared(b->input.move) > 0) return;
    vec3 onwards = vec3_unit_or(vec3_horizontal(body->state->velocity), (vec3){0});
    b->input.move = vec3_scale(onwards, -0.03f);
}

void legs_steer(brain *b, const brain_body *body) {
    brain_legs *legs = &b->legs;
    assert(!legs->crosses || is_walking(legs));
    if (!body->mesh) legs->has_path = legs->crosses = false;
    if (legs->crosses) {
        cross(b, body);
    } else if (b->input.pressed & LOCKON_BUTTON_DODGE) {
        legs->has_path = false; // the move is the dodge's
    } else if (b->clock < legs->shove_until_clock) {
        b->input.move = legs->shove;
    } else if (is_walking(legs)) {
        walk(b, body);
    }
    brake_in_air(b, body);
    if (body->lag_s > 0) follow_drift(b, body);
}
