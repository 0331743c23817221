#include "ai/senses.h"

#include "sim/armoury.h"
#include "sim/objects.h"
#include "targeting/acquire.h"
#include "targeting/aggro.h"
#include "weapons/attack.h"
#include "weapons/fighter.h"

static bool is_enemy_npc(const world *w, const actor *a) {
    return seat_is_enemy(&w->seats[a->slot]);
}

// Enemies without a team can hurt each other, but do not set out to.
static const lockon_actor *shown(const senses_source *source, const actor *other) {
    const world *w = source->world;
    const actor *self = source->actor;
    if (!other || !other->pub.id) return NULL;
    bool truce =
        !self->pub.team && !other->pub.team && is_enemy_npc(w, self) && is_enemy_npc(w, other);
    return truce ? NULL : &other->pub;
}

static const lockon_actor *next_actor(void *context, size_t *cursor) {
    const senses_source *source = context;
    while (*cursor < source->world->slot_count) {
        const lockon_actor *other = shown(source, &source->world->actors[(*cursor)++]);
        if (other) return other;
    }
    return NULL;
}

static const lockon_actor *find_actor(void *context, lockon_id id) {
    const senses_source *source = context;
    return shown(source, actor_find(source->world, id));
}

static uint32_t countermeasures_of(const settings *s, uint32_t weapon) {
    bool possible = s->effect_count || s->object_count;
    return possible ? settings_countermeasures(s, &s->weapons[weapon]) : 0;
}

static brain_weapon describe_weapon(void *context, uint32_t index) {
    const settings *s = &((const senses_source *)context)->world->settings;
    if (index >= s->weapon_count) return (brain_weapon){0};
    const weapon_settings *weapon = &s->weapons[index];
    bool salvo = weapon->multi_lock.enabled;
    return (brain_weapon){.kind = weapon->kind,
                          .needs_lock = !salvo && weapon->needs_lock != NEEDS_LOCK_NEVER,
                          .harmless = weapon->damage == 0,
                          .heals = weapon->damage < 0,
                          .range_m = weapon_range_m(weapon, s->tick_rate),
                          .speed_m_s = weapon->speed_m_s,
                          .startup_ticks = weapon->startup_ticks,
                          .max_marks = salvo ? weapon->multi_lock.max : 0,
                          .countermeasures = countermeasures_of(s, index)};
}

static bool clouded(void *context, vec3 from, vec3 to) {
    size_t count;
    const sphere *clouds = world_clouds(((const senses_source *)context)->world, &count);
    for (size_t i = 0; i < count; i++)
        if (sphere_meets(clouds[i], from, vec3_sub(to, from), 0)) return true;
    return false;
}

static brain_marks count_marks(const world *w, const actor *a) {
    brain_marks counted = {0};
    lockon_mark marks[MAX_MARKS];
    size_t count = a->marker.held ? world_marks(w, a->pub.id, marks) : 0;
    for (size_t i = 0; i < count; i++) brain_count_mark(&counted, &marks[i]);
    return counted;
}

static brain_slot describe_slot(const world *w, const actor *a, uint32_t weapon) {
    measurement why;
    if (attack_readiness(w, a, loadout_slot(a, weapon), &why) == LOCKON_VERDICT_OK)
        return (brain_slot){weapon, .ready = true};
    slot_status ammo = ammo_status(w, a, weapon);
    return (brain_slot){weapon, .spent = (ammo.magazine == 0 && ammo.reserve == 0) ||
                                         a->fighter.meter < w->settings.weapons[weapon].meter_cost};
}

// Field by field, since most of the slots need no clearing.
void senses_gather(senses_source *source, brain_senses *s) {
    const world *w = source->world;
    const actor *a = source->actor;
    const class_settings *class = actor_class(w, a);
    movement_rules rules = {.map = w->map,
                            .settings = &class->movement,
                            .body = {a->pub.radius, a->pub.height, .eye = a->pub.eye},
                            .tick_rate = (int32_t)w->settings.tick_rate};
    s->body = (brain_body){&a->movement, rules, .mesh = w->meshes[a->pub.class_index]};
    s->self = &a->pub;
    s->profile = profile_for_weapon(w, a, a->pub.weapon);
    s->slot_count = a->loadout_count;
    s->countermeasures = 0;
    for (uint32_t i = 0; i < a->loadout_count; i++) {
        s->slots[i] = describe_slot(w, a, a->loadout[i]);
        s->countermeasures |= countermeasures_of(&w->settings, a->loadout[i]);
    }
    s->marks = count_marks(w, a);
    s->can_parry = class->defence.parry_ticks > 0 && w->clock >= a->fighter.parry_ready_clock;
    s->can_block = class->defence.block_arc_deg > 0;
    s->interval_ticks = 1;
    s->insight = is_enemy_npc(w, a) ? INSIGHT_FULL : INSIGHT_NONE;
    s->hated_id = 0;
    s->context = source;
    s->next_actor = next_actor;
    s->find_actor = find_actor;
    s->weapon = describe_weapon;
    s->clouded = w->objects ? clouded : NULL;
}

lockon_id senses_hated_id(const senses_source *source) {
    return is_enemy_npc(source->world, source->actor) ? aggro_top(source->world, source->actor) : 0;
}
