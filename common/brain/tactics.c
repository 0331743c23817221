#include "tactics.h"

#include "arms.h"
#include "attention.h"
#include "footing.h"
#include "legs.h"
#include "math/trig.h"
#include "measures.h"
#include "movement/strafe.h"
#include "navigation/obstacles.h"

enum { FEELER_TURN_DEG = 45, VANTAGES_TRIED = 3, SHORTEST_RANGED_M = 6 };

static const float ARRIVED_M = 2;
static const float STAND_S = 4; // for which it does not back away again from a line that it lost
static const float WIDE_LINE_M = 0.3f;
static const float HOP_S = 0.8f;
static const float STRAY_S = 0.3f; // how far ahead it looks for the edge of its goal

// ---- Errands

static void begin_errand(brain *b, const brain_senses *s, brain_errand errand, vec3 place,
                         float most_s) {
    b->tactics.errand = errand;
    b->tactics.errand_place = place;
    b->tactics.errand_until_clock = b->clock + ticks_in(s, most_s);
    legs_stop(b);
}

// The mesh's spawn points are spread over the whole floor. A map's own are at least on it.
static void roam(brain *b, const brain_senses *s) {
    const nav_mesh *mesh = s->body.mesh;
    const map_parts *parts = map_get_parts(s->body.rules.map);
    vec3 place = vec3_add_scaled(feet_of(s->self), vec3_horizontal(rng_direction(&b->random)), 12);
    if (mesh && mesh->spawn_count) {
        place = mesh->spawns[rng_below(&b->random, mesh->spawn_count)].position;
    } else if (parts->spawn_count) {
        place = parts->spawns[rng_below(&b->random, (uint32_t)parts->spawn_count)].position;
    }
    begin_errand(b, s, ERRAND_ROAM, place, mesh ? 30 : 5);
}

// A line that only just clears a ledge is no place to settle, since a shot has width.
static bool has_wide_line(const brain_senses *s, vec3 eye, const lockon_actor *target) {
    map_hit hit;
    return !map_sweep_sphere(s->body.rules.map, eye, vec3_sub(eye_of(target), eye), WIDE_LINE_M,
                             MAP_SOLID, &hit);
}

static void seek_vantage(brain *b, const brain_senses *s, const lockon_actor *target) {
    float reach_m = arms_reach_m(b, s);
    for (int i = 0; i < VANTAGES_TRIED && reach_m >= SHORTEST_RANGED_M; i++) {
        vec3 way = vec3_from_angles(rng_between(&b->random, 0, 360), 0);
        float radius_m = rng_between(&b->random, 0.1f, 0.7f) * float_min(reach_m, 40);
        vec3 near = vec3_add_scaled(target->position, way, radius_m);
        near.y = float_max(near.y, s->self->position.y);
        nav_place place = legs_locate_goal(&s->body, near);
        if (place.polygon == NAV_NOWHERE) continue;
        vec3 eye = place.position;
        eye.y += s->self->height / 2 + s->self->eye;
        if (vec3_distance(eye, target->position) > reach_m || attention_screens(s, eye, target) ||
            !has_wide_line(s, eye, target))
            continue;
        begin_errand(b, s, ERRAND_VANTAGE, place.position, 15);
        return;
    }
}

static bool can_attack_from_here(const brain *b, const brain_senses *s,
                                 const lockon_actor *target) {
    return !b->attention.screens &&
           vec3_distance(eye_of(s->self), target->position) <= arms_reach_m(b, s);
}

static bool can_besiege(const brain *b, const brain_senses *s, const lockon_actor *target) {
    return can_attack_from_here(b, s, target) && has_wide_line(s, eye_of(s->self), target);
}

// An errand that it took up for want of a way to its target lasts until it can do without one.
static bool errand_is_over(const brain *b, const brain_senses *s, const lockon_actor *target) {
    const brain_tactics *t = &b->tactics;
    if (b->clock >= t->errand_until_clock || legs_have_arrived(b)) return true;
    if (!target) return vec3_distance(feet_of(s->self), t->errand_place) < ARRIVED_M;
    return !t->besieges || (t->errand != ERRAND_VANTAGE && can_besiege(b, s, target));
}

// With nobody to fight, this is where it chooses what else to do.
static void find_errand(brain *b, const brain_senses *s, bool lost_one) {
    b->tactics.besieges = false;
    if (!b->habits.restless) {
        b->tactics.errand = ERRAND_NONE;
    } else if (lost_one && !b->tactics.errand) {
        begin_errand(b, s, ERRAND_PURSUE, b->attention.last_place, 8);
    } else if (!b->tactics.errand) {
        roam(b, s);
    }
}

// ---- Going for a target

static bool is_straight(const brain *b, const brain_senses *s, nav_place goal) {
    nav_place from = b->legs.place, end;
    if (from.polygon == NAV_NOWHERE) return attention_has_line_of_fire(b);
    return nav_walk_straight(s->body.mesh, from, goal.position, &end) &&
           !nav_way_is_barred(s->body.rules.map, &s->body.mesh->walker, from.position,
                              goal.position) &&
           (goal.polygon == NAV_NOWHERE || end.polygon == goal.polygon ||
            fabsf(end.position.y - goal.position.y) < 0.5f);
}

static bool stands_in_hazard(const brain *b, const brain_senses *s) {
    uint32_t polygon = b->legs.place.polygon;
    return polygon != NAV_NOWHERE && s->body.mesh->polygons[polygon].flags & NAV_HAZARD;
}

// It circles where it can fight, or can walk straight to where it can, and otherwise takes a path.
static void engage(brain *b, const brain_senses *s, const lockon_actor *target) {
    brain_tactics *t = &b->tactics;
    nav_place goal = legs_locate_goal(&s->body, feet_of(target));
    bool has_line = attention_has_line_of_fire(b), circled = t->circles;
    float distance_m = vec3_distance(feet_of(s->self), feet_of(target));
    bool near = distance_m <= arms_distance_m(b, s, target) + (circled ? 1 : 0.5f);
    t->straight = has_line && is_straight(b, s, goal);
    t->besieges &= !t->straight;
    t->besieges &= vec3_distance(b->legs.goal, goal.position) < ARRIVED_M;
    t->circles = has_line && !stands_in_hazard(b, s) &&
                 (t->straight || (near && can_attack_from_here(b, s, target)) ||
                  (t->besieges && can_besiege(b, s, target)));
    if (circled && !has_line) {
        t->side = -t->side;
        t->stand_until_clock = b->clock + ticks_in(s, STAND_S);
    }
    if (t->circles) {
        legs_stop(b);
        return;
    }
    legs_go_to(b, s, goal);
    t->besieges = legs_fall_short(b);
    if (!t->besieges || !legs_have_arrived(b)) return;
    seek_vantage(b, s, target);
    if (!t->errand && b->habits.restless && !can_attack_from_here(b, s, target)) roam(b, s);
}

static void swerve(brain *b, const brain_senses *s) {
    brain_tactics *t = &b->tactics;
    if (b->clock < t->swerve_clock) return;
    t->swerve_clock = b->clock + ticks_in(s, rng_between(&b->random, 1, 3));
    t->side = rng_below(&b->random, 2) ? 1 : -1;
    if (!b->habits.restless || b->legs.crosses || rng_below(&b->random, 8)) return;
    vec3 way = vec3_unit_or(b->input.move, s->self->facing);
    if (footing_is_open(&s->body, b->legs.place, way, HOP_S * s->body.rules.settings->speed))
        b->input.pressed |= LOCKON_BUTTON_JUMP;
}

// It goes well inside before it stops, or it would dither on the edge.
static void serve_goal(brain *b, const brain_senses *s, const lockon_actor *target) {
    brain_tactics *t = &b->tactics;
    nav_place goal = legs_locate_goal(&s->body, s->goal->place);
    vec3 feet = feet_of(s->self);
    float near_m = s->goal->radius_m * (t->errand == ERRAND_GOAL ? 0.6f : 1);
    bool away = level_distance(feet, goal.position) > near_m ||
                fabsf(feet.y - goal.position.y) > s->goal->radius_m + s->self->height;
    t->errand = away ? ERRAND_GOAL : ERRAND_NONE;
    t->errand_place = goal.position;
    t->errand_until_clock = b->clock; // it is over as soon as the goal is taken away
    t->besieges = false;
    t->circles = t->straight = !away && target && attention_has_line_of_fire(b);
    if (away) {
        legs_go_to(b, s, goal);
    } else {
        legs_stop(b);
    }
}

void tactics_plan(brain *b, const brain_senses *s, const lockon_actor *target, bool lost_one) {
    brain_tactics *t = &b->tactics;
    if (legs_unjam(b, s)) t->side = -t->side;
    swerve(b, s);
    if (s->goal) {
        serve_goal(b, s, target);
        return;
    }
    if (t->errand && errand_is_over(b, s, target)) {
        t->errand = ERRAND_NONE;
        if (target) b->legs.goal = legs_locate_goal(&s->body, feet_of(target)).position;
        legs_stop(b);
    }
    if (!target) find_errand(b, s, lost_one);
    if (target && !t->errand) engage(b, s, target);
    if (!target || t->errand) t->circles = t->straight = false;
    if (t->errand) {
        legs_go_to(b, s, legs_locate_goal(&s->body, t->errand_place));
    } else if (!target) {
        legs_stop(b);
    }
}

// ---- Moves without a path

// From -0.5, to back away, to 1.
static float urge_to_close(const brain *b, const brain_senses *s, const lockon_actor *target) {
    float excess_m =
        level_distance(b->legs.place.position, target->position) - arms_distance_m(b, s, target);
    float least = b->clock < b->tactics.stand_until_clock ? 0 : -0.5f;
    return float_clamp(excess_m, least, b->tactics.besieges ? 0 : 1);
}

static vec3 orbit(const brain *b, const brain_senses *s, const lockon_actor *target, float urge,
                  float across) {
    vec3 from = b->legs.place.position;
    vec3 forward = vec3_unit_or(level_offset(from, target->position), s->self->facing);
    vec3 move = vec3_add_scaled(vec3_scale(forward, urge), vec3_right_of(forward), across);
    strafe_request request = {
        .move = vec3_scale(move, 1 / float_max(vec3_length(move), 1)),
        .position = from,
        .target = target->position,
        .forward = forward,
        .strength = 1,
        .step_m = s->body.rules.settings->speed * seconds_in(s, s->interval_ticks),
    };
    return strafe_assist(&request, NULL);
}

static bool strays_from_goal(const brain *b, const brain_senses *s, vec3 move) {
    if (!s->goal) return false;
    vec3 from = b->legs.place.position;
    vec3 to = vec3_add_scaled(from, move, STRAY_S * s->body.rules.settings->speed);
    float then_m = level_distance(to, s->goal->place);
    return then_m > s->goal->radius_m && then_m > level_distance(from, s->goal->place);
}

// Closes to its distance and circles there, as far as the ground allows. An enemy that besieges
// keeps the place that it has found.
static vec3 circle(brain *b, const brain_senses *s, const lockon_actor *target) {
    if (b->tactics.besieges && b->tactics.circles && !b->habits.restless) return (vec3){0};
    float urge = urge_to_close(b, s, target), across = b->tactics.side * b->habits.strafe;
    float fidget = b->habits.restless ? b->tactics.side : 0;
    const struct {
        float urge, across;
    } tries[] = {{urge, across},
                 {urge, -across},
                 {0, urge > 0 ? 0 : across},
                 {0, urge > 0 ? 0 : -across},
                 {urge, 0},
                 {fidget, 0},
                 {-fidget, 0}};
    for (size_t i = 0; i < sizeof tries / sizeof *tries; i++) {
        if (tries[i].urge == 0 && tries[i].across == 0) continue;
        vec3 move = orbit(b, s, target, tries[i].urge, tries[i].across);
        if (strays_from_goal(b, s, move) || !legs_can_move(b, s, move)) continue;
        if (tries[i].across * across < 0) b->tactics.side = -b->tactics.side;
        return move;
    }
    return (vec3){0};
}

// Off the mesh, it takes the open way that is the least turn from its goal.
static vec3 feel_towards(const brain *b, const brain_senses *s, vec3 goal) {
    float yaw_deg = vec3_yaw(vec3_sub(goal, s->self->position));
    for (int turn_deg = 0; turn_deg < 360; turn_deg += FEELER_TURN_DEG) {
        vec3 way = vec3_from_angles(yaw_deg + b->tactics.side * (float)turn_deg, 0);
        if (legs_can_move(b, s, way)) return way;
    }
    return (vec3){0};
}

void tactics_move(brain *b, const brain_senses *s, const lockon_actor *target) {
    const brain_tactics *t = &b->tactics;
    if (legs_are_busy(b)) return;
    bool lost = b->legs.place.polygon == NAV_NOWHERE;
    vec3 move = {0};
    if (target && !t->errand && (t->circles || !lost)) {
        move = circle(b, s, target);
        if (lost && !s->goal && vec3_length_squared(move) == 0 && urge_to_close(b, s, target) > 0)
            move = feel_towards(b, s, target->position);
    } else if (lost && (target || t->errand)) {
        move = feel_towards(b, s, t->errand ? t->errand_place : target->position);
    }
    b->input.move = move;
}
