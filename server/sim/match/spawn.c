#include "match/spawn.h"

#include <assert.h>
#include <float.h>

#include "map/barriers.h"
#include "match/spawn_point.h"
#include "match/standings.h"
#include "math/trig.h"
#include "targeting/aggro.h"
#include "targeting/lock.h"
#include "weapons/attack.h"
#include "weapons/fighter.h"
#include "world/effects.h"
#include "world/output.h"

// With no weapons given, it takes those of its class.
static void equip(const world *w, actor *a, const uint8_t *weapons, uint32_t count) {
    const class_settings *class = actor_class(w, a);
    a->loadout_count = count ? count : class->loadout_count;
    memcpy(a->loadout, count ? weapons : class->loadout, a->loadout_count);
    if (!a->loadout_count) {
        for (; a->loadout_count < w->settings.weapon_count && a->loadout_count < MAX_LOADOUT;
             a->loadout_count++) {
            a->loadout[a->loadout_count] = (uint8_t)a->loadout_count;
        }
    }
    a->pub.weapon = a->loadout_count ? a->loadout[0] : NO_WEAPON;
}

static void embody(const world *w, actor *a) {
    const class_settings *class = actor_class(w, a);
    a->pub.radius = class->body.radius;
    a->pub.height = class->body.height;
    a->pub.eye = class->body.eye;
    a->solid = class->body.solid;
    a->pub.health = a->pub.full_health = class->health;
    a->pub.tier = class->tier;
    a->given_flags = class->flags;
    a->threat = class->threat;
}

static void enter(world *w, actor *a, const vec3 *feet) {
    map_spawn spawn = spawn_point_for(w, a, feet);
    a->pub.aim = a->pub.facing = vec3_from_angles(spawn.yaw_deg, 0);
    spawn.position.y += a->pub.height / 2;
    actor_teleport(w, a, spawn.position);
    a->pub.teleports = 0;
}

// Any `teleports` so soon are the host's, which then has chosen the place.
void spawn_clear_of_barriers(world *w, actor *a) {
    const map *barriers = map_barriers(w->map);
    if (barriers && a->alive && a->born_tick == w->tick && !a->posed && !a->pub.teleports &&
        map_overlaps(barriers, actor_body(a), MAP_SOLID))
        enter(w, a, NULL);
}

// The host owns a posed body, so a new life takes up where the last one was.
static void inherit_pose(actor *a, const lockon_actor *last) {
    a->previous_position = a->pub.position = last->position;
    a->pub.velocity = last->velocity;
    a->pub.aim = last->aim;
    a->pub.facing = last->facing;
}

actor *seat_spawn(world *w, uint32_t slot, const vec3 *feet) {
    seat *s = &w->seats[slot];
    actor *a = &w->actors[slot];
    assert(slot < w->slot_count && s->pub.present);
    if (a->pub.id) {
        lock_retire(w, a);
        fighter_retire(w, a);
        effects_retire(w, a);
        uint32_t team = team_after_balance(w, s);
        w->match.changed |= team != s->pub.team;
        s->pub.team = team;
    }
    lockon_actor last = a->pub;
    // The player's hands are where they were, and a press in this tick is owed its answer.
    input_command input = a->input;
    if (s->pub.npc) input = (input_command){0};
    if (last.id) input.input.aim = (vec3){0}; // it was meant for where the last life stood
    *a =
        (actor){.pub = {.player_id = s->pub.id, .team = s->pub.team, .class_index = s->class_index},
                .slot = slot,
                .previous_life_id = last.id,
                .posed = s->posed,
                .input = input,
                .born_tick = w->tick,
                .protected_ticks = w->settings.match.spawn_protection_ticks};
    embody(w, a);
    equip(w, a, s->loadout, s->loadout_count);
    if (a->posed && last.id) {
        inherit_pose(a, &last);
    } else {
        enter(w, a, feet);
    }
    s->pub.actor_id = a->pub.id = actor_next_id(w, slot);
    s->respawn_ticks = NEVER_TICKS;
    a->alive = true;
    fighter_spawn(w, a);
    aggro_forget(w, a);
    actor_refresh_flags(a);
    event_add_for_seat(w, LOCKON_EVENT_SPAWNED, s, a);
    return a;
}

// Its feet stay where they are.
static void change_class(world *w, actor *a, uint32_t class_index) {
    lockon_actor before = a->pub;
    a->pub.class_index = class_index;
    embody(w, a);
    float share = float_min(before.health / before.full_health, 1);
    bool as_hardy = a->pub.full_health == before.full_health;
    a->pub.health = as_hardy ? before.health : float_max(share * a->pub.full_health, FLT_MIN);
    a->pub.broken_weak_points = 0;
    memset(a->weak_point_damage, 0, sizeof a->weak_point_damage);
    a->fighter.meter = float_min(a->fighter.meter, actor_class(w, a)->defence.full_meter);
    if (a->pub.height == before.height && a->pub.radius == before.radius) return;
    before.position.y += (a->pub.height - before.height) / 2;
    actor_teleport(w, a, before.position);
}

static bool names_only_weapons(const world *w, const set_command *set) {
    for (uint32_t i = 0; i < set->loadout_count; i++) {
        if (set->loadout[i] >= w->settings.weapon_count) return false;
    }
    return true;
}

void actor_refit(world *w, actor *a, const set_command *set) {
    if (!a->alive) return;
    bool new_class = set->fields & SET_CLASS && set->class_index < w->settings.class_count &&
                     set->class_index != a->pub.class_index;
    bool new_loadout = set->fields & SET_LOADOUT && names_only_weapons(w, set);
    if (new_class) change_class(w, a, set->class_index);
    if (new_class || new_loadout) {
        attack_cancel(w, a);
        equip(w, a, set->loadout, new_loadout ? set->loadout_count : 0);
        memset(a->fighter.weapons, 0, sizeof a->fighter.weapons);
    }
    if (set->fields & SET_AMMO) ammo_set(w, a, set->ammo);
}
