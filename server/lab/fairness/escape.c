#include "escape.h"

#include <stdlib.h>
#include <string.h>

#include "jobs.h"

const name_list escape_answer_names = NAME_LIST(ESCAPE_ANSWERS);

// Just short of the true diagonal, so that the input is never longer than 1.
#define DIAGONAL 0.7071f

// Directions come before buttons. The changes of one tick are tried only in this order.
static const struct option {
    const char *name;
    vec3 move;
    cue_action action;
} options[] = {
    {"right", {0, 0, -1}, CUE_NOTHING},
    {"left", {0, 0, 1}, CUE_NOTHING},
    {"forwardRight", {-DIAGONAL, 0, -DIAGONAL}, CUE_NOTHING},
    {"forwardLeft", {-DIAGONAL, 0, DIAGONAL}, CUE_NOTHING},
    {"backRight", {DIAGONAL, 0, -DIAGONAL}, CUE_NOTHING},
    {"backLeft", {DIAGONAL, 0, DIAGONAL}, CUE_NOTHING},
    {"forward", {-1, 0, 0}, CUE_NOTHING},
    {"back", {1, 0, 0}, CUE_NOTHING},
    {"stop", {0, 0, 0}, CUE_NOTHING},
    {.action = CUE_JUMP},
    {.action = CUE_SUPER_JUMP},
    {.action = CUE_DODGE},
};

enum { OPTION_COUNT = sizeof options / sizeof *options, FIRST_BUTTON = ESCAPE_DIRECTIONS + 1 };

static bool same_move(vec3 a, vec3 b) {
    return a.x == b.x && a.z == b.z;
}

const char *escape_direction_name(vec3 move) {
    size_t i = 0;
    while (i < ESCAPE_DIRECTIONS && !same_move(options[i].move, move)) i++;
    return options[i].name;
}

typedef struct controls {
    vec3 move;
    uint32_t pressed;
} controls;

static void apply(const input_change *change, controls *c) {
    if (change->action == CUE_NOTHING) c->move = change->move;
    c->pressed |= cue_action_button(change->action);
}

// All plans that start with one option in one tick.
typedef struct branch {
    world *worlds[MAX_CHANGES]; // one for each change made so far
    escape result;              // ESCAPE_NONE until it finds one or runs out
} branch;

typedef struct search {
    const duel *duel;
    const escape_plan *plan;
    world *standing; // in the tick of the first change
    size_t change_count;
    uint64_t allowance; // for each branch
    branch branches[OPTION_COUNT];
} search;

// A change that changes nothing makes a plan that the search has covered with fewer.
static bool has_effect(const search *s, const world *w, controls c, const struct option *o) {
    if (o->action == CUE_NOTHING) return !same_move(c.move, o->move);
    uint32_t button = cue_action_button(o->action);
    const movement_state *now = world_movement(w, s->duel->target_id);
    if (!(s->plan->buttons & button) || !now) return false;
    movement_state without = *now, with = *now;
    lockon_input input = {.move = c.move, .aim = {-1, 0, 0}, .pressed = c.pressed};
    movement_step(&without, &s->duel->movement, &input);
    input.pressed |= button;
    movement_step(&with, &s->duel->movement, &input);
    return movement_hash(0, &with) != movement_hash(0, &without);
}

// Makes one change to the world `from` and tries every way to go on. True ends the branch.
static bool explore(const search *s, branch *b, const world *from, controls c, size_t option,
                    size_t depth) {
    if (!has_effect(s, from, c, &options[option])) return false;
    world *w = b->worlds[depth];
    world_copy(w, from);
    escape *result = &b->result;
    result->changes[depth] =
        (input_change){duel_tick(s->duel, w), options[option].action, options[option].move};
    apply(&result->changes[depth], &c);
    bool is_last = depth + 1 == s->change_count;
    for (size_t next = option < FIRST_BUTTON ? FIRST_BUTTON : option + 1;; next = 0) {
        if (!is_last && duel_tick(s->duel, w) % s->plan->step_ticks == 0)
            for (; next < OPTION_COUNT; next++)
                if (explore(s, b, w, c, next, depth + 1)) return true;
        if (result->spent++ >= s->allowance) {
            result->answer = ESCAPE_UNKNOWN;
            return true;
        }
        duel_outcome outcome = duel_step(s->duel, w, c.move, c.pressed);
        c.pressed = 0;
        if (outcome == DUEL_HIT) return false;
        if (outcome == DUEL_MISSED) {
            result->answer = ESCAPE_FOUND;
            result->change_count = depth + 1;
            return true;
        }
    }
}

// Between the surfaces, at their nearest during the last tick.
static float least_gap(const duel *d, const lockon_projectile *p, const lockon_actor *body,
                       vec3 body_motion) {
    vec3 end = vec3_sub(p->position, body->position);
    vec3 step = vec3_scale(p->velocity, 1.0f / (float)d->movement.tick_rate);
    float half = capsule_half_axis((capsule){.radius = body->radius, .height = body->height});
    vec3 gap = segments_gap(vec3_sub(end, vec3_sub(step, body_motion)), end, (vec3){0, -half, 0},
                            (vec3){0, half, 0});
    return vec3_length(gap) - body->radius - d->weapon->radius_m;
}

// Plays the escape again, for how close it was.
static void measure_escape(const duel *d, world *w, escape *e) {
    duel_reset(d, w);
    controls c = {0};
    e->clearance_m = INFINITY;
    vec3 before = world_find_actor(w, d->target_id)->position;
    for (duel_outcome outcome = DUEL_OPEN; outcome == DUEL_OPEN; c.pressed = 0) {
        e->last_tick = duel_tick(d, w);
        for (size_t i = 0; i < e->change_count; i++)
            if (e->changes[i].tick == e->last_tick) apply(&e->changes[i], &c);
        outcome = duel_step(d, w, c.move, c.pressed);
        size_t count;
        for (const lockon_event *event = world_events(w, &count); count; count--, event++)
            e->through |= event->type == LOCKON_EVENT_DAMAGE && event->other_id == d->target_id &&
                          event->verdict == LOCKON_VERDICT_INVULNERABLE;
        const lockon_actor *body = world_find_actor(w, d->target_id);
        for (size_t i = 0; body && i < world_projectile_count(w); i++) {
            lockon_projectile p = world_projectile(w, i);
            float gap = least_gap(d, &p, body, vec3_sub(body->position, before));
            e->clearance_m = float_min(e->clearance_m, float_max(gap, 0));
        }
        if (body) before = body->position;
    }
    if (e->through) e->clearance_m = 0;
}

static void run_branch(void *context, size_t option, size_t worker) {
    (void)worker;
    search *s = context;
    branch *b = &s->branches[option];
    b->result = (escape){.answer = ESCAPE_NONE};
    explore(s, b, s->standing, (controls){0}, option, 0);
    if (b->result.answer == ESCAPE_FOUND) measure_escape(s->duel, b->worlds[0], &b->result);
}

// Covers the plans whose first change is in `tick`. The budget is shared out beforehand, so that
// the answer does not depend on how the threads race.
static void search_start(search *s, int32_t tick, escape *out) {
    duel_reset(s->duel, s->standing);
    for (int32_t i = 0; i < tick; i++) duel_step(s->duel, s->standing, (vec3){0}, 0);
    uint64_t spent = out->spent + (uint64_t)tick;
    s->allowance = spent < s->plan->budget ? (s->plan->budget - spent) / OPTION_COUNT : 0;
    parallel_for(OPTION_COUNT, s->change_count > 1 ? s->plan->threads : 1, run_branch, s);
    const escape *best = NULL;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const escape *e = &s->branches[i].result;
        spent += e->spent;
        if (e->answer == ESCAPE_UNKNOWN) out->answer = ESCAPE_UNKNOWN;
        if (e->answer == ESCAPE_FOUND && (!best || e->clearance_m > best->clearance_m)) best = e;
    }
    if (best) *out = *best;
    out->spent = spent;
    progress_show(s->plan->progress, spent);
}

static void search_all(search *s, escape *out) {
    const escape_plan *plan = s->plan;
    *out = (escape){.answer = s->duel->arrival_tick < 0 ? ESCAPE_FOUND : ESCAPE_NONE};
    if (out->answer == ESCAPE_FOUND) measure_escape(s->duel, s->standing, out);
    int32_t latest = s->duel->arrival_tick - s->duel->arrival_tick % plan->step_ticks;
    while (out->answer == ESCAPE_NONE && s->change_count++ < plan->max_changes) {
        for (int32_t tick = latest; out->answer == ESCAPE_NONE && tick >= plan->first_tick;
             tick -= plan->step_ticks)
            search_start(s, tick, out);
        out->covered_changes = s->change_count - (out->answer != ESCAPE_NONE);
    }
}

bool escape_search(const duel *d, const escape_plan *plan, escape *out, lockon_error *error) {
    search s = {.duel = d, .plan = plan, .standing = duel_world(d, error)};
    bool ok = s.standing;
    for (size_t i = 0; ok && i < OPTION_COUNT * plan->max_changes; i++) {
        world *w = duel_world(d, error);
        s.branches[i % OPTION_COUNT].worlds[i / OPTION_COUNT] = w;
        ok = w;
    }
    if (ok) search_all(&s, out);
    for (size_t i = 0; i < OPTION_COUNT * plan->max_changes; i++) {
        world *w = s.branches[i % OPTION_COUNT].worlds[i / OPTION_COUNT];
        if (w) world_destroy(w);
    }
    if (s.standing) world_destroy(s.standing);
    return ok;
}
