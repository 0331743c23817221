#include "escape.h"

#include <stdlib.h>
#include <string.h>

#include "jobs.h"

const name_list escape_answer_names = NAME_LIST(ESCAPE_ANSWERS);

// An escape must not rest on a lucky draw, and a shield that only softens a hit is none.
control_set escape_buttons(const duel *d, const escape_plan *plan) {
    const settings *s = &d->scenario->settings;
    const weapon_settings *flare = d->countermeasures[CONTROL_FLARE];
    const weapon_settings *shield = d->countermeasures[CONTROL_SHIELD];
    control_set buttons = plan->buttons & ESCAPE_BUTTONS & d->controls;
    if (flare && decoy_of(s, flare)->chance * (1 - d->weapon->guidance.decoy_resistance) < 1)
        buttons &= ~CONTROL_BIT(CONTROL_FLARE);
    if (shield && !(s->effects[shield->use_effect - 1].flags & LOCKON_FLAG_INVULNERABLE))
        buttons &= ~CONTROL_BIT(CONTROL_SHIELD);
    return buttons;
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
    // Directions come before buttons. The changes of one tick are tried only in this order.
    control options[CONTROL_COUNT];
    size_t option_count, first_button;
    branch branches[CONTROL_COUNT];
} search;

static void list_options(search *s) {
    control_set buttons = escape_buttons(s->duel, s->plan);
    for (control c = 0; c < (control)FIRST_BUTTON; c++)
        if (c != CONTROL_UP || buttons & CONTROL_BIT(CONTROL_FLY))
            if (s->duel->controls & CONTROL_BIT(c)) s->options[s->option_count++] = c;
    s->first_button = s->option_count;
    for (control c = 0; c < CONTROL_COUNT; c++)
        if (buttons & CONTROL_BIT(c)) s->options[s->option_count++] = c;
}

// A change that changes nothing makes a plan that the search has covered with fewer.
static bool has_effect(const search *s, const world *w, lockon_input input, control c) {
    const control_input *added = control_input_of(c);
    if (c == CONTROL_UP && !(input.held & LOCKON_BUTTON_JUMP)) return false;
    if (c < (control)FIRST_BUTTON) return vec3_distance(input.move, added->move) > 0;
    if (c == CONTROL_FLY) return !(input.held & added->held); // it tells only at the jump's top
    if (CONTROL_BIT(c) & COUNTERMEASURES) return !(input.pressed & added->pressed);
    const movement_state *now = world_movement(w, s->duel->target_id);
    if (!now) return false;
    movement_state without = *now, with = *now;
    input.aim = (vec3){-1, 0, 0};
    movement_step(&without, &s->duel->movement, &input);
    duel_apply(s->duel, c, &input);
    movement_step(&with, &s->duel->movement, &input);
    return movement_hash(0, &with) != movement_hash(0, &without);
}

// Makes one change to the world `from` and tries every way to go on. True ends the branch.
static bool explore(const search *s, branch *b, const world *from, lockon_input input,
                    size_t option, size_t depth) {
    if (!has_effect(s, from, input, s->options[option])) return false;
    world *w = b->worlds[depth];
    world_copy(w, from);
    escape *result = &b->result;
    result->changes[depth] = (input_change){duel_tick(s->duel, w), s->options[option]};
    duel_apply(s->duel, s->options[option], &input);
    bool is_last = depth + 1 == s->change_count;
    for (size_t next = option < s->first_button ? s->first_button : option + 1;; next = 0) {
        if (!is_last && duel_tick(s->duel, w) % s->plan->step_ticks == 0)
            for (; next < s->option_count; next++)
                if (explore(s, b, w, input, next, depth + 1)) return true;
        if (result->spent++ >= s->allowance) {
            result->answer = ESCAPE_UNKNOWN;
            return true;
        }
        duel_tally tally = {0};
        bool goes_on = duel_step(s->duel, w, &input, &tally);
        input.pressed = 0;
        if (tally.hits) return false;
        if (!goes_on) {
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
    lockon_input input = {0};
    duel_tally tally = {0};
    e->clearance_m = INFINITY;
    vec3 before = world_find_actor(w, d->target_id)->position;
    for (bool goes_on = true; goes_on; input.pressed = 0) {
        e->last_tick = duel_tick(d, w);
        for (size_t i = 0; i < e->change_count; i++)
            if (e->changes[i].tick == e->last_tick) duel_apply(d, e->changes[i].control, &input);
        goes_on = duel_step(d, w, &input, &tally);
        size_t count;
        for (const lockon_event *event = world_events(w, &count); count; count--, event++)
            e->through |= event->type == LOCKON_EVENT_DAMAGE && event->other_id == d->target_id &&
                          event->verdict == LOCKON_VERDICT_INVULNERABLE;
        const lockon_actor *body = world_find_actor(w, d->target_id);
        for (size_t i = 0; body && i < world_projectile_count(w); i++) {
            lockon_projectile p = world_projectile(w, i);
            if (p.actor_id != d->attacker_id) continue;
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
    explore(s, b, s->standing, (lockon_input){0}, option, 0);
    if (b->result.answer == ESCAPE_FOUND) measure_escape(s->duel, b->worlds[0], &b->result);
}

// Covers the plans whose first change is in `tick`. The budget is shared out beforehand, so that
// the answer does not depend on how the threads race.
static void search_start(search *s, int32_t tick, escape *out) {
    duel_reset(s->duel, s->standing);
    for (int32_t i = 0; i < tick; i++)
        duel_step(s->duel, s->standing, &(lockon_input){0}, &(duel_tally){0});
    uint64_t spent = out->spent + (uint64_t)tick;
    s->allowance = spent < s->plan->budget ? (s->plan->budget - spent) / s->option_count : 0;
    parallel_for(s->option_count, s->change_count > 1 ? s->plan->threads : 1, run_branch, s);
    const escape *best = NULL;
    for (size_t i = 0; i < s->option_count; i++) {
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
    list_options(&s);
    for (size_t i = 0; ok && i < s.option_count * plan->max_changes; i++) {
        world *w = duel_world(d, error);
        s.branches[i % s.option_count].worlds[i / s.option_count] = w;
        ok = w;
    }
    if (ok) search_all(&s, out);
    for (size_t i = 0; i < s.option_count * plan->max_changes; i++) {
        world *w = s.branches[i % s.option_count].worlds[i / s.option_count];
        if (w) world_destroy(w);
    }
    if (s.standing) world_destroy(s.standing);
    return ok;
}
