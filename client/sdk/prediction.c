// The own player's future: the newest snapshot, carried through the inputs that it lacks.
#include "math/trig.h"
#include "state.h"

static const float error_half_life_s = 0.03f;
static const float snap_distance_m = 3; // a larger correction is shown as the jump that it is

const class_summary *client_own_class(const lockon_client *c) {
    bool known = c->self.id && c->self.class_index < c->summary->class_count;
    return known ? &c->summary->classes[c->self.class_index] : NULL;
}

static bool can_act(const lockon_client *c) {
    return c->self.id && c->self.action != LOCKON_ACTION_DEAD &&
           c->roster.match.phase != LOCKON_MATCH_PAUSED;
}

static const weapon_summary *weapon_in(const lockon_client *c, const outlook *o, uint32_t slot) {
    bool known =
        slot < o->combat.slot_count && o->combat.slots[slot].weapon < c->summary->weapon_count;
    return known ? &c->summary->weapons[o->combat.slots[slot].weapon] : NULL;
}

static bool is_loaded(const lockon_client *c, const outlook *o, uint32_t slot) {
    const weapon_summary *weapon = weapon_in(c, o, slot);
    if (!weapon) return false;
    const slot_status *s = &o->combat.slots[slot];
    return o->combat.busy_ticks <= 0 && s->cooldown_ticks <= 0 && s->reload_ticks <= 0 &&
           s->magazine != 0 && o->combat.meter >= weapon->meter_cost;
}

bool prediction_can_attack(const lockon_client *c, const outlook *o, uint32_t slot) {
    // A movement timer at 1 has run its last tick.
    return can_act(c) && is_loaded(c, o, slot) && o->movement.dodge_ticks <= 1 &&
           o->movement.stun_ticks <= 1;
}

static void count_down(int32_t *ticks) {
    if (*ticks > 0) --*ticks;
}

// An accepted attack slows the walk, so foreseeing it spares a correction.
static void step_combat(const lockon_client *c, outlook *o, const wire_input *input) {
    uint32_t slot = (uint32_t)input->fields[INPUT_WEAPON];
    if ((input->fields[INPUT_PRESSED] & LOCKON_BUTTON_ATTACK) && is_loaded(c, o, slot) &&
        !movement_is_dodging(&o->movement) && !movement_is_stunned(&o->movement)) {
        const weapon_summary *weapon = weapon_in(c, o, slot);
        slot_status *s = &o->combat.slots[slot];
        if (weapon->needs_lock == NEEDS_LOCK_NEVER || input->claim.lock_target_id) {
            o->combat.busy_ticks = weapon->startup_ticks + weapon->recovery_ticks;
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

static void step(lockon_client *c, const wire_input *input) {
    prediction *p = &c->prediction;
    const class_summary *own_class = client_own_class(c);
    p->previous = p->now.movement.position;
    if (!own_class || !can_act(c)) return;
    if (p->history && c->map) {
        movement_rules rules = {c->map, &own_class->movement, own_class->body,
                                (int32_t)c->welcome.tick_rate};
        lockon_input expanded = input_expand(input);
        movement_step(&p->now.movement, &rules, &expanded);
    } else {
        movement_step_timers(&p->now.movement, &own_class->movement,
                             (uint32_t)input->fields[INPUT_PRESSED]);
    }
    step_combat(c, &p->now, input);
}

static bool is_remembered(const lockon_client *c, int64_t number) {
    return number <= c->inputs.newest && number > c->inputs.newest - INPUT_HISTORY;
}

const outlook *prediction_outlook(lockon_client *c) {
    prediction *p = &c->prediction;
    if (p->through < 0) {
        p->now = (outlook){c->own.movement, c->own.combat};
        p->previous = p->now.movement.position;
        bool usable = is_remembered(c, c->header.input_applied);
        p->through = usable ? c->header.input_applied : c->inputs.newest;
        if (p->history) p->history[p->through % INPUT_HISTORY] = p->now.movement;
    }
    while (p->through < c->inputs.newest) {
        size_t at = (size_t)(++p->through % INPUT_HISTORY);
        step(c, &c->inputs.sent[at].wire);
        if (p->history) p->history[at] = p->now.movement;
    }
    return &p->now;
}

// Counts a snapshot that puts the actor elsewhere than was predicted for the same input.
static void judge(lockon_client *c) {
    int64_t applied = c->header.input_applied;
    if (applied == 0 || !is_remembered(c, applied)) return;
    vec3 foreseen = c->prediction.history[applied % INPUT_HISTORY].position;
    float miss_m = vec3_distance(foreseen, c->own.movement.position);
    if (miss_m == 0) return;
    c->status.corrections++;
    c->status.correction_m = miss_m;
}

void prediction_reconcile(lockon_client *c) {
    prediction *p = &c->prediction;
    bool same_path = c->self.id && c->self.id == p->actor_id && c->self.teleports == p->teleports;
    if (c->self.id && c->self.id != p->actor_id) c->inputs.spawn_aim = c->self.aim;
    p->actor_id = c->self.id;
    p->teleports = c->self.teleports;
    p->through = -1;
    if (!p->history) return;

    vec3 before = p->now.movement.position, previous = p->previous;
    if (same_path) judge(c);
    vec3 shift = vec3_sub(prediction_outlook(c)->movement.position, before);
    p->error = vec3_sub(p->error, shift);
    if (!same_path || vec3_length(p->error) > snap_distance_m) {
        p->error = (vec3){0};
    } else {
        p->previous = vec3_add(previous, shift); // so that what is drawn does not jump
    }
}

void prediction_fade(lockon_client *c, int64_t elapsed_us) {
    prediction *p = &c->prediction;
    if (!p->history) return;
    p->error = vec3_scale(p->error, trig_decay((float)elapsed_us * 1e-6f / error_half_life_s));
    if (vec3_length(p->error) < 1e-4f) p->error = (vec3){0};
}

void prediction_place(lockon_client *c, lockon_actor *self) {
    const prediction *p = &c->prediction;
    if (!p->history || !can_act(c)) return;
    const movement_state *m = &prediction_outlook(c)->movement;
    self->position = vec3_add(vec3_lerp(p->previous, m->position, inputs_phase(c)), p->error);
    self->velocity = m->velocity;
    self->aim = vec3_unit_or(c->inputs.spawn_aim, vec3_unit_or(c->inputs.controls.aim, self->aim));
    self->flags &= ~(uint32_t)LOCKON_FLAG_AIRBORNE;
    if (!(m->flags & MOVEMENT_GROUNDED)) self->flags |= LOCKON_FLAG_AIRBORNE;
    if (movement_is_dodging(m)) {
        self->action = LOCKON_ACTION_DODGE;
    } else if (self->action == LOCKON_ACTION_DODGE) {
        self->action = LOCKON_ACTION_IDLE;
    }
}

const movement_state *client_predicted(const lockon_client *c) {
    return c->prediction.history ? &c->prediction.now.movement : &c->own.movement;
}
