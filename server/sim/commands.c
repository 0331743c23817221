#include "commands.h"

#include "match/match.h"
#include "match/seats.h"
#include "match/spawn.h"
#include "orders.h"
#include "weapons/damage.h"

// Far beyond any game, and small enough that no product of two overflows a float.
static const float MAX_MAGNITUDE = 1e6f;

static bool within(float value, float low, float high) {
    return value >= low && value <= high; // false for NaN
}

static bool is_bounded(vec3 v) {
    return fabsf(v.x) <= MAX_MAGNITUDE && fabsf(v.y) <= MAX_MAGNITUDE &&
           fabsf(v.z) <= MAX_MAGNITUDE;
}

static const char *input_fault(const input_command *c) {
    if (!is_bounded(c->input.move)) return "move must be finite";
    if (!vec3_is_finite(c->input.aim)) return "aim must be finite";
    if (!is_bounded(c->input.camera)) return "camera must be finite";
    if (!isfinite(c->input.look)) return "look must be finite";
    bool claims = (c->input.pressed & LOCKON_BUTTON_ATTACK) && !c->claim_current;
    if (claims && !(c->claim.view_fraction >= 0 && c->claim.view_fraction < 1)) {
        return "the claim's view fraction must be at least 0 and less than 1";
    }
    return NULL;
}

static const char *set_fault(const set_command *c) {
    uint32_t fields = c->fields;
    if ((fields & SET_POSITION) && !is_bounded(c->position)) {
        return "position must be within 1,000 km of the origin";
    }
    if ((fields & SET_VELOCITY) && !is_bounded(c->velocity))
        return "velocity must be under 1,000 km/s";
    if ((fields & SET_AIM) && !vec3_is_finite(c->aim)) return "aim must be finite";
    if ((fields & SET_FLAGS) && c->flags >> actor_flag_names.count)
        return "flags holds an unknown flag";
    if ((fields & SET_THREAT) && !within(c->threat, 0, MAX_MAGNITUDE)) {
        return "threat must be from 0 to 1,000,000";
    }
    if ((fields & SET_HEALTH) && !isfinite(c->health)) return "health must be finite";
    if ((fields & SET_FULL_HEALTH) && !(isfinite(c->full_health) && c->full_health > 0)) {
        return "full health must be finite and above 0";
    }
    if ((fields & SET_BODY) && !(within(c->radius, 0, 1000) && within(c->height, 0, 2000) &&
                                 within(c->eye, -1000, 1000))) {
        return "a body's radius and height must not be negative, nor any measure past 1 km";
    }
    if ((fields & SET_TIER) && (uint32_t)c->tier >= tier_names.count) return "the tier is unknown";
    if ((fields & SET_TEAM) && c->team > MAX_TEAMS) return "the team must be from 0 to 64";
    if (c->loadout_count > MAX_LOADOUT) return "a loadout has at most 16 weapons";
    if ((fields & SET_AMMO) && c->ammo < 0) return "ammo must not be negative";
    return NULL;
}

static const char *preferences_fault(const lockon_preferences *preferences) {
    return isfinite(preferences->assist_reduction) ? NULL : "the assist reduction must be finite";
}

const char *command_fault(const command *c) {
    switch (c->type) {
    case COMMAND_JOIN:
        if (!c->player_id || c->player_id >= NPC_FIRST_PLAYER_ID) {
            return "a player id must be from 1 to 2^30 - 1";
        }
        return preferences_fault(&c->join.preferences);
    case COMMAND_INPUT: return input_fault(&c->input);
    case COMMAND_CHOOSE: return preferences_fault(&c->choose.preferences);
    case COMMAND_SET: return set_fault(&c->set);
    case COMMAND_LEAVE:
    case COMMAND_MATCH: return NULL;
    default: return order_fault(c);
    }
}

// Of several inputs in one tick the last wins, but no press is lost, nor an attack's claim.
static void take_input(world *w, uint32_t slot, const input_command *next) {
    seat *s = &w->seats[slot];
    if ((next->input.pressed & LOCKON_BUTTON_READY) && !s->pub.ready) {
        s->pub.ready = true;
        w->match.changed = true;
    }
    input_command *input = &w->actors[slot].input;
    uint32_t pressed = input->input.pressed;
    if (pressed & ~next->input.pressed & LOCKON_BUTTON_ATTACK) {
        uint32_t weapon = input->input.weapon;
        input->input = next->input;
        input->input.weapon = weapon;
    } else {
        *input = *next;
    }
    input->input.pressed |= pressed;
}

static void take_set(world *w, uint32_t slot, const set_command *set) {
    actor *a = &w->actors[slot];
    if (set->fields & SET_TEAM) {
        w->seats[slot].pub.team = a->pub.team = set->team;
        w->seats[slot].team_chosen = true;
        w->match.changed = true;
    }
    actor_refit(w, a, set);
    actor_set(w, a, set);
    if (a->pub.health <= 0) actor_kill(w, a, (assailant){0}, NO_WEAPON);
}

static void apply_to_seat(world *w, uint32_t slot, const command *c) {
    seat *s = &w->seats[slot];
    if (c->type == COMMAND_LEAVE && !s->pub.npc) seat_leave(w, slot, c->leave.hold_seat);
    if (!s->pub.present) return;
    if (c->type == COMMAND_INPUT && !s->pub.npc) take_input(w, slot, &c->input);
    if (c->type == COMMAND_CHOOSE) seat_choose(w, s, &c->choose.preferences, c->choose.class_index);
    if (c->type == COMMAND_SET) take_set(w, slot, &c->set);
}

static int find_slot(const world *w, const command *c, uint32_t hint) {
    if (c->type != COMMAND_SET || !c->set.actor_id) return seat_find(w, c->player_id, hint);
    const actor *a = actor_find(w, c->set.actor_id);
    return a && a->alive ? (int)a->slot : -1;
}

void commands_stage(world *w, const command *commands, size_t count) {
    for (uint32_t slot = 0; slot < w->slot_count; slot++) w->actors[slot].input.input.pressed = 0;

    uint32_t hint = 0; // hosts tend to list players in the order in which they joined
    for (size_t i = 0; i < count; i++) {
        const command *c = &commands[i];
        if (command_fault(c)) continue;
        if (c->type == COMMAND_MATCH) {
            match_control(w, c->match);
        } else if (command_is_order(c->type)) {
            order_carry_out(w, c);
        } else if (c->type == COMMAND_JOIN) {
            seat_join(w, c->player_id, &c->join);
        } else {
            int slot = find_slot(w, c, hint);
            if (slot < 0) continue;
            hint = (uint32_t)slot;
            apply_to_seat(w, hint, c);
            // The next command may end the match, or move the killer to another team.
            if (c->type == COMMAND_LEAVE || c->type == COMMAND_SET) deaths_stage(w);
        }
    }
}
