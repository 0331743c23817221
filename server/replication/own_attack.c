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

static bool moves_its_owner(const weapon_settings *weapon) {
    const weapon_traits *traits = weapon_kind_traits(weapon->kind);
    return traits->rushes || traits->teleports;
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
    uint32_t number = own->attack.phase ? own->attack.weapon : self->weapon;
    const weapon_settings *weapon = &s->weapons[number];
    const lockon_actor *target = shown_actor_of(v, shown, own->attack.target_id);
    if (own->attack.target_id && !target) hide_target(own, weapon);

    if (number >= s->weapon_count || !moves_its_owner(weapon)) return;
    if (!target) target = shown_actor_of(v, shown, self->lock.target_id);
    if (!target) target = straight_ahead(v, shown, self, weapon_range_m(weapon, s->tick_rate));
    if (!target || vec3_length_squared(target->velocity) > 0) return;
    own->anchor_id = target->id;
    own->anchor_offset = anchor_offset_of(target->position);
}
