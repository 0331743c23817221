#include "own_attack.h"

#include "combat/dash.h"
#include "sim/armoury.h"
#include "sim/settings.h"

static const lockon_actor *shown_actor_of(const player_view *v, const shown_world *shown,
                                          lockon_id id) {
    int32_t slot = shown_slot(shown, SHOWN_ACTORS, id);
    return view_shows(v, SHOWN_ACTORS, slot) ? shown_actors(shown)[slot].actor : NULL;
}

// A rush's heading would point at its target, so the way that the body has gone stands in.
static void hide_target(own_state *own, const weapon_settings *weapon) {
    own->attack.target_id = own->attack.socket = 0;
    rush r;
    bool rushes = rush_resume(&r, weapon, &own->attack);
    attack_status *status = &own->attack;
    status->steered_ticks = 0;
    status->heading_x = status->heading_y = status->heading_z = 0;
    if (!rushes) return;
    r.heading = vec3_unit_or(own->movement.velocity, (vec3){0});
    r.seeker.steered_ticks = 0;
    rush_describe(&r, status);
}

static bool dashes(const settings *s, uint32_t weapon) {
    if (weapon >= s->weapon_count) return false;
    const weapon_traits *traits = weapon_kind_traits(s->weapons[weapon].kind);
    return traits->rushes || traits->teleports;
}

// A player can swap weapons and attack in one input.
static bool carries_dash(const settings *s, const combat_status *combat) {
    for (uint32_t slot = 0; slot < combat->slot_count; slot++)
        if (dashes(s, combat->slots[slot].weapon)) return true;
    return false;
}

// With no target, a rush stops at the first body in its way.
static const lockon_actor *straight_ahead(const player_view *v, const shown_world *shown,
                                          const lockon_actor *self, float range_m) {
    const lockon_actor *best = NULL;
    float best_alignment = 0;
    for (int32_t slot = 0; slot < (int32_t)shown->tables[SHOWN_ACTORS].count; slot++) {
        if (slot == v->actor_slot || !view_shows(v, SHOWN_ACTORS, slot)) continue;
        const lockon_actor *other = shown_actors(shown)[slot].actor;
        vec3 offset = vec3_sub(other->position, self->position);
        float alignment = vec3_dot(vec3_unit_or(offset, self->facing), self->facing);
        if (other->action == LOCKON_ACTION_DEAD || alignment <= best_alignment ||
            vec3_length(offset) > range_m + self->radius + other->radius)
            continue;
        best = other;
        best_alignment = alignment;
    }
    return best;
}

void own_attack_describe(own_state *own, const player_view *v, const shown_world *shown,
                         const world *w) {
    const settings *s = world_settings(w);
    const lockon_actor *self = shown_actors(shown)[v->actor_slot].actor;
    own->attack = world_attack_status(w, self->id);
    const lockon_actor *target = shown_actor_of(v, shown, own->attack.target_id);
    if (own->attack.target_id && !target) hide_target(own, &s->weapons[own->attack.weapon]);

    if (!carries_dash(s, &own->combat)) return;
    uint32_t weapon =
        own->attack.phase && dashes(s, own->attack.weapon) ? own->attack.weapon : self->weapon;
    if (!target) target = shown_actor_of(v, shown, self->lock.target_id);
    if (!target && dashes(s, weapon))
        target = straight_ahead(v, shown, self, weapon_range_m(&s->weapons[weapon], s->tick_rate));
    if (!target || vec3_length_squared(target->velocity) > 0) return;
    own->anchor_id = target->id;
    own->anchor_offset = anchor_offset_of(target->position);
}
