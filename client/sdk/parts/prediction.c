#include "prediction.h"

#include <assert.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "math/trig.h"

static const float error_half_life_s = 0.03f;
static const float fastest_glide_m_s = 24;

void prediction_free(prediction *p) {
    free(p->history);
    free(p->solid_actors);
    free(p->solids);
}

static bool can_act(const prediction *p) {
    return p->snapshot->self.id && p->snapshot->self.action != LOCKON_ACTION_DEAD &&
           p->roster->match.phase != LOCKON_MATCH_PAUSED;
}

bool prediction_can_attack(const prediction *p, const outlook *o, uint32_t slot) {
    return can_act(p) && attack_outlook_is_ready(&o->attack, &o->movement, p->snapshot, slot);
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

// Returns what began in the tick.
static uint32_t step_body(prediction *p, const movement_rules *rules, const wire_input *input) {
    if (!rules->map || p->now.attack.carried)
        return movement_step_timers(&p->now.movement, rules->settings,
                                    (uint32_t)input->fields[INPUT_PRESSED]);
    movement_settings scaled = movement_at_scale(
        rules->settings, effect_outlook_speed_scale(&p->now.effects, p->session->summary));
    movement_rules walking = *rules;
    walking.settings = &scaled;
    walking.solids = foresee_solids(p);
    lockon_input expanded = input_expand(input);
    return movement_step(&p->now.movement, &walking, &expanded);
}

// Empty unless attacks are predicted.
static dash_scene set_scene(const prediction *p, const movement_rules *rules) {
    const targeting_profile *profile = rules->map ? newest_own_profile(p->snapshot) : NULL;
    if (!profile || !p->session->summary->describes_attacks) return (dash_scene){0};
    return (dash_scene){p->others, rules, profile->assist,
                        1 - p->session->preferences.assist_reduction, 1 / (float)rules->tick_rate};
}

static void step(prediction *p, const wire_input *input) {
    const class_summary *own_class = newest_own_class(p->snapshot);
    outlook *o = &p->now;
    p->previous = o->movement.position;
    if (!own_class || !can_act(p)) return;
    movement_rules rules = {p->history ? walls_map(p->walls) : NULL, &own_class->movement,
                            own_class->body, .tick_rate = (int32_t)p->session->welcome.tick_rate};
    bool dodged = step_body(p, &rules, input) & MOVEMENT_DODGED;
    attack_step attacking = {p->snapshot, p->attempts, p->launches, set_scene(p, &rules),
                             p->through,  input,       dodged};
    uint32_t teleports = o->attack.self.teleports;
    const weapon_summary *accepted = attack_outlook_step(&o->attack, &o->movement, &attacking);
    if (o->attack.self.teleports != teleports) p->previous = o->movement.position;
    if (accepted) effect_outlook_attack(&o->effects, p->session->summary, accepted);
    effect_outlook_end_tick(&o->effects, p->session->summary);
}

static void remember(prediction *p) {
    if (p->history)
        p->history[p->through % INPUT_HISTORY] =
            (foreseen_place){p->now.movement.position, p->now.attack.self.teleports};
}

static void start(prediction *p) {
    const newest *n = p->snapshot;
    p->now.movement = n->own.movement;
    p->now.effects = effect_outlook_from(n);
    attack_outlook_start(&p->now.attack, n);
    p->previous = p->now.movement.position;
    bool usable = inputs_find(p->inputs, n->header.input_applied) != NULL;
    p->through = usable ? n->header.input_applied : p->inputs->last;
    if (!p->history) return;
    gather_solids(p);
    attempts_restart(p->attempts);
    remember(p);
}

const outlook *prediction_outlook(prediction *p) {
    if (p->through < 0) start(p);
    assert(p->through <= p->inputs->last);
    while (p->through < p->inputs->last) {
        step(p, &p->inputs->sent[++p->through % INPUT_HISTORY].wire);
        remember(p);
    }
    return &p->now;
}

// A teleport that the client had no way to foresee is no miss.
static float measure_miss(const prediction *p) {
    int64_t applied = p->snapshot->header.input_applied;
    if (applied == 0 || !inputs_find(p->inputs, applied)) return 0;
    const foreseen_place *foreseen = &p->history[applied % INPUT_HISTORY];
    if ((int32_t)(foreseen->teleports - p->snapshot->self.teleports) < 0) return 0;
    return vec3_distance(foreseen->position, p->snapshot->own.movement.position);
}

float prediction_reconcile(prediction *p) {
    bool same_life = p->snapshot->self.id && p->snapshot->self.id == p->actor_id;
    p->actor_id = p->snapshot->self.id;
    p->through = -1;
    if (!p->history) return 0;

    const vec3 before = p->now.movement.position, previous = p->previous;
    const uint32_t teleports = p->now.attack.self.teleports;
    p->gliding |= p->now.attack.dashed;
    float miss_m = same_life ? measure_miss(p) : 0;
    const outlook *now = prediction_outlook(p);
    p->gliding |= now->attack.dashed;

    uint32_t undone = teleports - now->attack.self.teleports;
    if ((int32_t)undone > 0) p->undone_teleports += undone + 1;
    if (!same_life) p->undone_teleports = 0;
    vec3 shift = vec3_sub(now->movement.position, before);
    p->error = vec3_sub(p->error, shift);
    if (!same_life || undone ||
        !(vec3_length(p->error) <= (p->gliding ? DASH_SNAP_DISTANCE_M : SNAP_DISTANCE_M))) {
        p->error = (vec3){0};
    } else {
        p->previous = vec3_add(previous, shift); // so that what is drawn does not jump
    }
    return miss_m;
}

void prediction_fade(prediction *p, int64_t elapsed_us) {
    if (!p->history) return;
    float elapsed_s = (float)elapsed_us * 1e-6f, error_m = vec3_length(p->error);
    float left_m = error_m * trig_decay(elapsed_s / error_half_life_s);
    if (p->gliding) left_m = float_max(left_m, error_m - fastest_glide_m_s * elapsed_s);
    p->error = left_m < 1e-4f ? (vec3){0} : vec3_scale(p->error, left_m / error_m);
    p->gliding &= left_m >= 1e-4f;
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
    if (!p->history) return;
    const outlook *o = prediction_outlook(p);
    self->teleports = o->attack.self.teleports + p->undone_teleports;
    if (!can_act(p)) return;
    const movement_state *m = &o->movement;
    self->position =
        vec3_add(vec3_lerp(p->previous, m->position, inputs_phase(p->inputs)), p->error);
    self->velocity = m->velocity;
    self->aim =
        vec3_unit_or(p->inputs->spawn_aim, vec3_unit_or(p->inputs->controls.aim, self->aim));
    self->flags &= ~(uint32_t)(LOCKON_FLAG_AIRBORNE | LOCKON_FLAG_BOOSTING);
    if (m->flags & MOVEMENT_BOOSTING) self->flags |= LOCKON_FLAG_BOOSTING;
    if (!(m->flags & MOVEMENT_GROUNDED)) self->flags |= LOCKON_FLAG_AIRBORNE;
    self->action = o->attack.self.action;
    self->action_tick = o->attack.self.action_tick;
    self->facing = o->attack.self.facing;
    self->weapon = o->attack.self.weapon;
}
