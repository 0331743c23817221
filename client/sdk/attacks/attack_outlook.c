#include "attack_outlook.h"

#include <assert.h>

// A new welcome can take weapons away before the snapshots follow it.
static const weapon_settings *weapon_of(const newest *n, uint32_t weapon) {
    const arena_summary *summary = n->session->summary;
    return summary && weapon < summary->weapon_count ? &summary->attacks[weapon] : NULL;
}

// The first slot that holds the weapon, whose state the others share; or the count of slots.
static uint32_t slot_of(const newest *n, uint32_t weapon) {
    uint32_t slot = 0;
    while (slot < n->own.combat.slot_count && n->own.combat.slots[slot].weapon != weapon) slot++;
    return slot;
}

// A dodge counts as busy, but does not hold every weapon back. Under one, the attack's own time is
// that for which it commits the body.
static lockon_tick find_free_tick(const newest *n, attack_phase phase) {
    const movement_state *m = &n->own.movement;
    int32_t busy_ticks = n->own.combat.busy_ticks;
    if (busy_ticks >= m->dodge_ticks) return n->header.tick + 1 + busy_ticks;
    return n->header.tick + m->commit_ticks - (phase == ATTACK_STARTUP || phase == ATTACK_ACTIVE);
}

void attack_outlook_start(attack_outlook *o, const newest *n) {
    const own_state *own = &n->own;
    o->tick = o->phase_tick = n->header.tick;
    o->self = n->self;
    o->meter = own->combat.meter;
    o->weapon_in_hand = n->self.weapon;
    for (uint32_t slot = 0; slot < own->combat.slot_count; slot++) {
        const slot_status *status = &own->combat.slots[slot];
        const weapon_settings *weapon = weapon_of(n, status->weapon);
        o->states[slot] =
            weapon ? weapon_state_from(weapon, status, o->tick + 1) : (weapon_state){0};
    }

    const attack_status *status = &own->attack;
    const weapon_settings *weapon = weapon_of(n, status->weapon);
    o->phase =
        weapon && status->phase <= ATTACK_RECOVERY ? (attack_phase)status->phase : ATTACK_NONE;
    o->weapon = status->weapon;
    o->began_tick = o->tick - status->age_ticks;
    o->free_tick = find_free_tick(n, o->phase);
    o->claimed = (aimed){status->target_id, status->socket};
    o->carried = o->phase == ATTACK_ACTIVE && weapon_kind_traits(weapon->kind)->rushes &&
                 rush_resume(&o->rush, weapon, status);

    if (o->phase == ATTACK_NONE) weapon = weapon_of(n, n->self.weapon);
    o->dashed =
        weapon && weapon_kind_traits(weapon->kind)->rushes &&
        (n->self.action == LOCKON_ACTION_ACTIVE || n->self.action == LOCKON_ACTION_RECOVERY);
    if (n->self.id) others_mend_body(n->session->summary, &o->self);
}

slot_status attack_outlook_slot(const attack_outlook *o, const newest *n, uint32_t slot) {
    assert(slot < n->own.combat.slot_count);
    const slot_status *sent = &n->own.combat.slots[slot];
    const weapon_settings *weapon = weapon_of(n, sent->weapon);
    if (!weapon) return *sent;
    slot_status status = weapon_status(weapon, &o->states[slot_of(n, sent->weapon)], o->tick + 1);
    status.weapon = sent->weapon;
    if (!n->session->summary->describes_attacks) status.reserve = sent->reserve;
    return status;
}

// In `tick`, by which the body's timers have `spent_ticks` more to count.
static bool is_ready(const attack_outlook *o, const movement_state *body, const newest *n,
                     uint32_t number, int32_t spent_ticks) {
    const weapon_settings *weapon = weapon_of(n, number);
    uint32_t slot = slot_of(n, number);
    lockon_tick tick = o->tick + spent_ticks;
    if (!weapon || slot == n->own.combat.slot_count || o->free_tick > tick ||
        body->stun_ticks > spent_ticks ||
        (body->dodge_ticks > spent_ticks && !weapon->while_dodging))
        return false;
    slot_status status = weapon_status(weapon, &o->states[slot], tick);
    return status.cooldown_ticks == 0 && weapon_is_loaded(&status) &&
           o->meter >= weapon->meter_cost;
}

bool attack_outlook_is_ready(const attack_outlook *o, const movement_state *body, const newest *n,
                             uint32_t slot) {
    return slot < n->own.combat.slot_count &&
           is_ready(o, body, n, n->own.combat.slots[slot].weapon, 1);
}

static void enter_phase(attack_outlook *o, attack_phase phase) {
    o->phase = phase;
    o->phase_tick = o->tick;
    o->carried = false;
}

static outcome move_body(attack_outlook *o, movement_state *body, const dash_scene *scene,
                         const weapon_settings *weapon) {
    dash d = {scene, weapon, &o->self, body, o->began_tick, o->tick};
    o->dashed = true;
    if (weapon_kind_traits(weapon->kind)->teleports) return dash_teleport(&d, o->claimed);
    if (!o->carried) o->rush = dash_set_off(&d, o->claimed);
    o->carried = true;
    return dash_advance(&d, &o->rush);
}

// What only moves time on lasts as long as it was reckoned to at its acceptance.
static outcome act(attack_outlook *o, movement_state *body, const attack_step *step,
                   const weapon_settings *weapon) {
    const weapon_traits *traits = weapon_kind_traits(weapon->kind);
    if (step->scene.rules && (traits->rushes || traits->teleports))
        return move_body(o, body, &step->scene, weapon);
    lockon_tick last_tick = o->free_tick - weapon->recovery_ticks;
    if (traits->rushes)
        return o->tick < last_tick - weapon->whiff_recovery_ticks ? OUTCOME_GOES_ON
                                                                  : OUTCOME_WHIFFED;
    return traits->launches && o->tick < last_tick ? OUTCOME_GOES_ON : OUTCOME_DONE;
}

static void advance(attack_outlook *o, movement_state *body, const attack_step *step) {
    const weapon_settings *weapon = weapon_of(step->snapshot, o->weapon);
    if (!weapon || (o->phase == ATTACK_RECOVERY && o->tick >= o->free_tick)) {
        enter_phase(o, ATTACK_NONE);
        return;
    }
    if (o->phase == ATTACK_STARTUP && o->tick >= o->began_tick + weapon->startup_ticks)
        enter_phase(o, ATTACK_ACTIVE);
    if (o->phase != ATTACK_ACTIVE) return;
    outcome result = act(o, body, step, weapon);
    if (result == OUTCOME_GOES_ON) return;
    int32_t ticks = attack_recover(weapon, result, body);
    o->free_tick = o->tick + ticks;
    enter_phase(o, ticks ? ATTACK_RECOVERY : ATTACK_NONE);
}

static void begin(attack_outlook *o, movement_state *body, const attack_step *step, int32_t shots) {
    const weapon_settings *weapon = weapon_of(step->snapshot, o->weapon_in_hand);
    o->meter -= weapon->meter_cost;
    weapon_spend(weapon, &o->states[slot_of(step->snapshot, o->weapon_in_hand)], o->tick);
    o->weapon = o->weapon_in_hand;
    o->began_tick = o->tick;
    o->free_tick = o->tick + attack_longest_ticks(weapon, shots);
    movement_commit(body, attack_longest_ticks(weapon, shots));
    enter_phase(o, ATTACK_STARTUP);
    advance(o, body, step);
}

// All that is asked of a claim where attacks are only timed.
static bool has_what_it_needs(const newest *n, const weapon_settings *weapon,
                              const lockon_claim *claim) {
    if (!weapon->multi_lock.enabled)
        return weapon->needs_lock == NEEDS_LOCK_NEVER || claim->lock_target_id;
    const lockon_mark *oldest = snapshot_mark(n->decoder, 0);
    return claim->mark_seq && oldest && oldest->phase == LOCKON_PHASE_LOCKED;
}

static bool judge(attack_outlook *o, movement_state *body, const attack_step *step) {
    const newest *n = step->snapshot;
    const weapon_settings *weapon = weapon_of(n, o->weapon_in_hand);
    if (!weapon) return false;
    bool ready = o->phase == ATTACK_NONE && is_ready(o, body, n, o->weapon_in_hand, 0);
    if (!step->scene.rules) {
        if (!ready || !has_what_it_needs(n, weapon, &step->input->claim)) return false;
        begin(o, body, step, weapon_kind_traits(weapon->kind)->launches ? weapon->count : 0);
        return true;
    }
    attempt *it = attempts_open(step->attempts, step->number, o->weapon_in_hand,
                                &step->input->claim, step->scene.rules->map, aim_eye(&o->self));
    if (!it) return false;
    it->tick = o->tick;
    if (!ready || !attempts_claim_stands(step->attempts, it)) return false;
    attempts_expect(step->attempts, it);
    o->claimed = it->targets[0];
    o->self.weapon = it->weapon;
    begin(o, body, step, it->shots);
    return true;
}

static void face(attack_outlook *o, const movement_state *body, const attack_step *step) {
    const dash_scene *scene = &step->scene;
    lockon_actor *self = &o->self, room;
    self->position = body->position;
    aim_take(self, input_expand(step->input).aim);
    if (o->carried) return;
    quarry target = {0};
    if (aim_is_turned(self, body, scene->assist_strength))
        target = others_quarry(scene->others, (aimed){self->lock.target_id, self->lock.socket},
                               o->tick, &room);
    float max_deg = aim_turn_limit_deg(&scene->assist, scene->assist_strength, scene->tick_s);
    vec3 facing = target.actor
                      ? aim_face_target(self, vec3_sub(target.point, aim_eye(self)), max_deg)
                      : aim_heading(self->aim, self->facing);
    if (vec3_is_finite(facing)) self->facing = facing;
}

static bool is_attack(lockon_action action) {
    return action == LOCKON_ACTION_STARTUP || action == LOCKON_ACTION_ACTIVE ||
           action == LOCKON_ACTION_RECOVERY;
}

// A guard is the server's to end, unless a dodge or an attack does.
static void settle_action(attack_outlook *o, const movement_state *body, const attack_step *step,
                          bool has_volleys) {
    const bool predicts = step->scene.rules;
    lockon_action was = o->self.action;
    lockon_action now = attack_action(body, predicts ? o->phase : ATTACK_NONE, has_volleys);
    if (was == LOCKON_ACTION_BLOCK && now == LOCKON_ACTION_STUNNED) return;
    if (now == LOCKON_ACTION_IDLE &&
        (was == LOCKON_ACTION_BLOCK || was == LOCKON_ACTION_PARRY || (!predicts && is_attack(was))))
        return;
    bool again =
        now == LOCKON_ACTION_DODGE ? step->dodged : is_attack(now) && o->phase_tick == o->tick;
    if (now != was || again) o->self.action_tick = (uint32_t)o->tick;
    o->self.action = now;
}

const weapon_summary *attack_outlook_step(attack_outlook *o, movement_state *body,
                                          const attack_step *step) {
    const newest *n = step->snapshot;
    const int32_t *fields = step->input->fields;
    o->tick++;
    if ((uint32_t)fields[INPUT_WEAPON] < n->own.combat.slot_count)
        o->weapon_in_hand = n->own.combat.slots[fields[INPUT_WEAPON]].weapon;
    if (step->scene.rules) face(o, body, step);
    if (o->phase != ATTACK_NONE) advance(o, body, step);
    bool accepted = fields[INPUT_PRESSED] & LOCKON_BUTTON_ATTACK && judge(o, body, step);
    if (fields[INPUT_PRESSED] & LOCKON_BUTTON_RELOAD) {
        const weapon_settings *weapon = weapon_of(n, o->weapon_in_hand);
        uint32_t slot = slot_of(n, o->weapon_in_hand);
        if (weapon && slot < n->own.combat.slot_count)
            weapon_reload(weapon, &o->states[slot], o->tick);
    }
    bool has_volleys = step->scene.rules && launches_advance(step->launches, step->attempts,
                                                             &step->scene, &o->self, o->tick);
    settle_action(o, body, step, has_volleys);
    return accepted ? &n->session->summary->weapons[o->weapon] : NULL;
}
