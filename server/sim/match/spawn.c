#include "match/spawn.h"

#include <assert.h>

#include "match/spawn_point.h"
#include "match/standings.h"
#include "math/trig.h"
#include "targeting/aggro.h"
#include "targeting/lock.h"
#include "weapons/attack.h"
#include "weapons/fighter.h"
#include "world/effects.h"
#include "world/output.h"

static void equip(const world *w, const seat *s, actor *a) {
    const class_settings *class = actor_class(w, a);
    a->loadout_count = s->loadout_count ? s->loadout_count : class->loadout_count;
    memcpy(a->loadout, s->loadout_count ? s->loadout : class->loadout, a->loadout_count);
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
    equip(w, s, a);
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
