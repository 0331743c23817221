#include "prediction.h"

#include <assert.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "math/trig.h"

static const float error_half_life_s = 0.03f;

void prediction_free(prediction *p) {
    free(p->history);
    free(p->solid_actors);
    free(p->solids);
}

static bool can_act(const prediction *p) {
    return p->snapshot->self.id && p->snapshot->self.action != LOCKON_ACTION_DEAD &&
           p->roster->match.phase != LOCKON_MATCH_PAUSED;
}

static const weapon_summary *weapon_in(const prediction *p, const outlook *o, uint32_t slot) {
    bool known = slot < o->combat.slot_count &&
                 o->combat.slots[slot].weapon < p->session->summary->weapon_count;
    return known ? &p->session->summary->weapons[o->combat.slots[slot].weapon] : NULL;
}

static bool is_loaded(const prediction *p, const outlook *o, uint32_t slot) {
    const weapon_summary *weapon = weapon_in(p, o, slot);
    if (!weapon) return false;
    const slot_status *s = &o->combat.slots[slot];
    return o->combat.busy_ticks <= 0 && s->cooldown_ticks <= 0 && s->reload_ticks <= 0 &&
           s->magazine != 0 && o->combat.meter >= weapon->meter_cost;
}

bool prediction_can_attack(const prediction *p, const outlook *o, uint32_t slot) {
    // A movement timer at 1 has run its last tick.
    return can_act(p) && is_loaded(p, o, slot) && o->movement.stun_ticks <= 1 &&
           (o->movement.dodge_ticks <= 1 || weapon_in(p, o, slot)->while_dodging);
}

static bool has_what_it_needs(const prediction *p, const weapon_summary *weapon,
                              const lockon_claim *claim) {
    if (weapon->max_marks <= 0)
        return weapon->needs_lock == NEEDS_LOCK_NEVER || claim->lock_target_id;
    const lockon_mark *oldest = snapshot_mark(p->snapshot->decoder, 0);
    return claim->mark_seq && oldest && oldest->phase == LOCKON_PHASE_LOCKED;
}

static void count_down(int32_t *ticks) {
    if (*ticks > 0) --*ticks;
}

// An accepted attack slows the walk, so foreseeing it spares a correction.
static void step_combat(const prediction *p, outlook *o, const wire_input *input) {
    uint32_t slot = (uint32_t)input->fields[INPUT_WEAPON];
    if ((input->fields[INPUT_PRESSED] & LOCKON_BUTTON_ATTACK) && is_loaded(p, o, slot) &&
        (!movement_is_dodging(&o->movement) || weapon_in(p, o, slot)->while_dodging) &&
        !movement_is_stunned(&o->movement)) {
        const weapon_summary *weapon = weapon_in(p, o, slot);
        slot_status *s = &o->combat.slots[slot];
        if (has_what_it_needs(p, weapon, &input->claim)) {
            o->combat.busy_ticks = weapon->startup_ticks + weapon->recovery_ticks;
            effect_outlook_attack(&o->effects, p->session->summary, weapon);
            o->combat.meter -= weapon->meter_cost;
            s->cooldown_ticks = weapon->cooldown_ticks;
            count_down(&s->magazine);
            if (o->combat.busy_ticks > 0) movement_commit(&o->movement, o->combat.busy_ticks - 1);
        }
    }
    count_down(&o->combat.busy_ticks);
    for (slot_status *s = o->combat.slots; s < o->combat.slots + o->combat.slot_count; s++) {
        count_down(&s->cooldown_ticks);
        count_down(&s->reload_ticks);
    }
}

// Without memory one is left out, which costs only a correction.
static void gather_solids(prediction *p) {
    const newest *n = p->snapshot;
    p->solid_count = 0;
    uint32_t slots = n->decoder ? snapshot_slot_count(n->decoder, TABLE_ACTORS) : 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        const int32_t *row = snapshot_row(n->decoder, TABLE_ACTORS, slot, NULL);
        if (!row || !(row[ACTOR_FLAGS] & LOCKON_FLAG_SOLID) ||
            row[ACTOR_ACTION] == LOCKON_ACTION_DEAD ||
            (lockon_id)row[ACTOR_PLAYER_ID] == n->self.player_id)
            continue;
        if (ARRAY_RESERVE(p->solid_actors, p->solid_actor_capacity, p->solid_count + 1) &&
            ARRAY_RESERVE(p->solids, p->solid_capacity, p->solid_count + 1))
            p->solid_actors[p->solid_count++] = newest_actor(n, slot);
    }
}

// Where the server will find them when it runs the input `through`, if they keep their course. They
// are drawn in the past, but the own actor walks in the future.
static solid_list foresee_solids(prediction *p) {
    int64_t ticks = p->through - p->snapshot->header.input_applied - 1;
    float seconds = (float)ticks / (float)p->session->welcome.tick_rate;
    for (size_t i = 0; i < p->solid_count; i++) {
        const lockon_actor *a = &p->solid_actors[i];
        p->solids[i] =
            solid_body(vec3_add_scaled(a->position, a->velocity, seconds), a->radius, a->height);
    }
    return (solid_list){p->solids, .count = p->solid_count};
}

static void step(prediction *p, const wire_input *input) {
    const class_summary *own_class = newest_own_class(p->snapshot);
    p->previous = p->now.movement.position;
    if (!own_class || !can_act(p)) return;
    if (p->history && walls_map(p->walls)) {
        movement_rules rules = {walls_map(p->walls), &own_class->movement, own_class->body,
                                (int32_t)p->session->welcome.tick_rate, foresee_solids(p)};
        movement_settings scaled = movement_at_scale(
            rules.settings, effect_outlook_speed_scale(&p->now.effects, p->session->summary));
        rules.settings = &scaled;
        lockon_input expanded = input_expand(input);
        movement_step(&p->now.movement, &rules, &expanded);
    } else {
        movement_step_timers(&p->now.movement, &own_class->movement,
                             (uint32_t)input->fields[INPUT_PRESSED]);
    }
    step_combat(p, &p->now, input);
    effect_outlook_end_tick(&p->now.effects, p->session->summary);
}

const outlook *prediction_outlook(prediction *p) {
    if (p->through < 0) {
        p->now = (outlook){p->snapshot->own.movement, p->snapshot->own.combat,
                           effect_outlook_from(p->snapshot)};
        // A dodge has its own timer, and does not hold every weapon back.
        const movement_state *m = &p->now.movement;
        if (p->now.combat.busy_ticks < m->dodge_ticks)
            p->now.combat.busy_ticks = m->commit_ticks > 0 ? m->commit_ticks - 1 : 0;
        if (p->history) gather_solids(p);
        p->previous = p->now.movement.position;
        bool usable = inputs_find(p->inputs, p->snapshot->header.input_applied) != NULL;
        p->through = usable ? p->snapshot->header.input_applied : p->inputs->last;
        if (p->history) p->history[p->through % INPUT_HISTORY] = p->now.movement;
    }
    assert(p->through <= p->inputs->last);
    while (p->through < p->inputs->last) {
        size_t at = (size_t)(++p->through % INPUT_HISTORY);
        step(p, &p->inputs->sent[at].wire);
        if (p->history) p->history[at] = p->now.movement;
    }
    return &p->now;
}

static float measure_miss(const prediction *p) {
    int64_t applied = p->snapshot->header.input_applied;
    if (applied == 0 || !inputs_find(p->inputs, applied)) return 0;
    vec3 foreseen = p->history[applied % INPUT_HISTORY].position;
    return vec3_distance(foreseen, p->snapshot->own.movement.position);
}

float prediction_reconcile(prediction *p) {
    const lockon_actor *self = &p->snapshot->self;
    bool same_path = self->id && self->id == p->actor_id && self->teleports == p->teleports;
    p->actor_id = self->id;
    p->teleports = self->teleports;
    p->through = -1;
    if (!p->history) return 0;

    vec3 before = p->now.movement.position, previous = p->previous;
    float miss_m = same_path ? measure_miss(p) : 0;
    vec3 shift = vec3_sub(prediction_outlook(p)->movement.position, before);
    p->error = vec3_sub(p->error, shift);
    if (!same_path || vec3_length(p->error) > SNAP_DISTANCE_M) {
        p->error = (vec3){0};
    } else {
        p->previous = vec3_add(previous, shift); // so that what is drawn does not jump
    }
    return miss_m;
}

void prediction_fade(prediction *p, int64_t elapsed_us) {
    if (!p->history) return;
    p->error = vec3_scale(p->error, trig_decay((float)elapsed_us * 1e-6f / error_half_life_s));
    if (vec3_length(p->error) < 1e-4f) p->error = (vec3){0};
}

static lockon_tick last_input_tick(const prediction *p) {
    const snapshot_header *header = &p->snapshot->header;
    int64_t ahead = p->inputs->last - header->input_applied;
    return header->tick + (ahead > 0 && ahead < INPUT_HISTORY ? ahead : 0);
}

double prediction_tick(const prediction *p) {
    if (!can_act(p)) return (double)p->snapshot->header.tick;
    return (double)(last_input_tick(p) - 1) + inputs_phase(p->inputs);
}

void prediction_place(prediction *p, lockon_actor *self) {
    if (!p->history || !can_act(p)) return;
    const movement_state *m = &prediction_outlook(p)->movement;
    self->position =
        vec3_add(vec3_lerp(p->previous, m->position, inputs_phase(p->inputs)), p->error);
    self->velocity = m->velocity;
    self->aim =
        vec3_unit_or(p->inputs->spawn_aim, vec3_unit_or(p->inputs->controls.aim, self->aim));
    self->flags &= ~(uint32_t)(LOCKON_FLAG_AIRBORNE | LOCKON_FLAG_BOOSTING);
    if (m->flags & MOVEMENT_BOOSTING) self->flags |= LOCKON_FLAG_BOOSTING;
    if (!(m->flags & MOVEMENT_GROUNDED)) self->flags |= LOCKON_FLAG_AIRBORNE;
    if (movement_is_dodging(m)) {
        self->action = LOCKON_ACTION_DODGE;
        const class_summary *own_class = newest_own_class(p->snapshot);
        int32_t done_ticks = own_class ? own_class->movement.dodge_ticks - m->dodge_ticks : 0;
        self->action_tick = (uint32_t)(last_input_tick(p) - done_ticks);
    } else if (self->action == LOCKON_ACTION_DODGE) {
        self->action = LOCKON_ACTION_IDLE;
        self->action_tick =
            (uint32_t)(p->snapshot->header.tick + p->snapshot->own.movement.dodge_ticks);
    }
}
