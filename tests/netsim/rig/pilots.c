// Players that know only what their client shows them.
#include "math/vec3.h"
#include "netsim.h"

static const lockon_actor *nearest_enemy(lockon_client *c, const lockon_actor *self) {
    const lockon_actor *best = NULL, *other;
    for (size_t i = 1; (other = lockon_client_actor(c, i)); i++) {
        if (other->action == LOCKON_ACTION_DEAD || (self->team && other->team == self->team))
            continue;
        if (!best || vec3_distance(other->position, self->position) <
                         vec3_distance(best->position, self->position))
            best = other;
    }
    return best;
}

// True about once in that many frames.
static bool now_and_then(player *p, uint32_t frames) {
    return rng_below(&p->rng, frames) == 0;
}

// Drifts towards the middle of the map, so that players meet.
static void steer(netsim *n, player *p, const lockon_actor *self) {
    if (n->now_us < p->turn_due_us) return;
    p->turn_due_us = n->now_us + MS(300 + rng_below(&p->rng, 700));
    vec3 inward = vec3_scale(vec3_horizontal(self->position), -0.1f);
    p->heading = vec3_unit_or(vec3_add(vec3_horizontal(rng_direction(&p->rng)), inward), inward);
}

lockon_input pilot_hunt(netsim *n, player *p) {
    const lockon_actor *self = lockon_client_self(p->client);
    if (!self) return (lockon_input){0};
    steer(n, p, self);
    lockon_input input = {.move = p->heading, .aim = p->heading};
    const lockon_actor *enemy = lockon_client_find_actor(p->client, self->lock.target_id);
    if (!enemy) enemy = nearest_enemy(p->client, self);
    if (enemy) input.aim = vec3_sub(enemy->position, self->position);
    if (enemy && !self->lock.target_id && now_and_then(p, 10)) input.pressed |= LOCKON_BUTTON_LOCK;
    if (now_and_then(p, 90)) input.pressed |= LOCKON_BUTTON_CYCLE_RIGHT;
    if (now_and_then(p, 240)) input.pressed |= LOCKON_BUTTON_DODGE;
    return input;
}

void pilot_fighter(netsim *n, player *p) {
    lockon_input input = pilot_hunt(n, p);
    const lockon_actor *self = lockon_client_self(p->client);
    const lockon_hud_slot *slot = lockon_client_hud_slot(p->client, 0);
    if (self && self->lock.phase == LOCKON_PHASE_LOCKED && slot && slot->ready &&
        n->now_us >= p->tap_due_us) {
        input.pressed |= LOCKON_BUTTON_ATTACK;
        p->tap_due_us = n->now_us + MS(700);
        p->tally.taps++;
    }
    lockon_client_set_input(p->client, &input, sizeof input);
}

static bool can_use(lockon_client *c, const lockon_actor *self, uint32_t slot) {
    const lockon_hud_slot *hud = lockon_client_hud_slot(c, slot);
    if (!hud->ready || self->weapon != hud->weapon) return false;
    const lockon_mark *oldest = lockon_client_mark(c, self->id, 0);
    if (lockon_client_weapon(c, hud->weapon)->max_marks)
        return oldest && oldest->phase == LOCKON_PHASE_LOCKED;
    return !hud->needs_lock || self->lock.phase == LOCKON_PHASE_LOCKED;
}

void pilot_mech(netsim *n, player *p) {
    lockon_input input = pilot_hunt(n, p);
    const lockon_actor *self = lockon_client_self(p->client);
    uint32_t slot_count = client_own_state(p->client)->combat.slot_count;
    if (!self || !slot_count) return;
    // Every other turn is the first weapon's, so that the rest have something to answer.
    uint64_t turn = (uint64_t)(n->now_us / MS(700) + 3 * (p - n->players));
    input.weapon = turn % 2 ? (uint32_t)(turn / 2 % slot_count) : 0;
    bool shown_in_hand = self->weapon == lockon_client_hud_slot(p->client, input.weapon)->weapon;
    p->swap_unseen = shown_in_hand && (p->swap_unseen || input.weapon != p->slot);
    p->slot = input.weapon;
    if (now_and_then(p, 80)) input.pressed |= LOCKON_BUTTON_DODGE;
    if (can_use(p->client, self, input.weapon) && now_and_then(p, 6)) {
        input.pressed |= LOCKON_BUTTON_ATTACK;
        p->tally.taps++;
        p->tally.taps_across_swaps += p->swap_unseen;
    }
    lockon_client_set_input(p->client, &input, sizeof input);
}

void pilot_wanderer(netsim *n, player *p) {
    const lockon_actor *self = lockon_client_self(p->client);
    if (!self) return;
    steer(n, p, self);
    lockon_input input = {.move = p->heading, .aim = p->heading};
    uint32_t spell = (uint32_t)(n->now_us / SECONDS(1) % 5);
    if (spell == 1) input.held = LOCKON_BUTTON_BOOST;
    if (spell == 2) input.held = LOCKON_BUTTON_JUMP;
    if (spell == 3 && n->now_us / MS(250) % 2) input.held = LOCKON_BUTTON_BLOCK;
    if (now_and_then(p, 60)) input.pressed |= LOCKON_BUTTON_JUMP;
    if (now_and_then(p, 200)) input.pressed |= LOCKON_BUTTON_SUPER_JUMP;
    if (now_and_then(p, 90)) input.pressed |= LOCKON_BUTTON_DODGE;
    lockon_client_set_input(p->client, &input, sizeof input);
}

void pilot_drummer(netsim *n, player *p) {
    if (n->now_us < p->tap_due_us) return;
    p->tap_due_us = n->now_us + MS(20 + rng_below(&p->rng, 100));
    p->tally.taps++;
    lockon_input input = {.aim = {0, 1, 0}, .pressed = LOCKON_BUTTON_ATTACK};
    lockon_client_set_input(p->client, &input, sizeof input);
}

void pilot_at_rest(netsim *n, player *p) {
    (void)n;
    lockon_client_set_input(p->client, &(lockon_input){0}, sizeof(lockon_input));
}
