#include "match/spawn.h"

#include <assert.h>

#include "match/standings.h"
#include "math/trig.h"
#include "targeting/aggro.h"
#include "targeting/lock.h"
#include "weapons/attack.h"
#include "weapons/fighter.h"
#include "world/output.h"

enum { SPAWNS_TRIED = 8 };

static const float SAFE_DISTANCE_M = 20; // further from an enemy than this is no safer
static const float CROWDED_M = 1;
static const float SCATTER_M = 2;

static bool serves(const map_spawn *spawn, uint32_t team) {
    return spawn->team == team || spawn->team == LOCKON_NO_TEAM || team == LOCKON_NO_TEAM;
}

typedef struct surroundings {
    float enemy_distance_m;
    bool crowded;
} surroundings;

static surroundings survey(const world *w, vec3 feet, uint32_t team) {
    surroundings found = {.enemy_distance_m = SAFE_DISTANCE_M};
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->alive) continue;
        float distance = capsule_distance(actor_body(a), feet);
        found.crowded |= distance < CROWDED_M;
        if (sides_hostile(team, a->pub.team)) {
            found.enemy_distance_m = float_min(found.enemy_distance_m, distance);
        }
    }
    return found;
}

// A place nearby on the same floor, or `feet` if the first try finds none.
static vec3 scatter(world *w, vec3 feet, float radius) {
    vec3 step = {0};
    step.x = rng_between(&w->random, -SCATTER_M, SCATTER_M);
    step.z = rng_between(&w->random, -SCATTER_M, SCATTER_M);
    vec3 lift = {0, radius + 0.1f, 0}, place = vec3_add(feet, step);
    map_hit hit;
    bool reachable =
        !map_sweep_sphere(w->map, vec3_add(feet, lift), step, radius, MAP_SOLID | MAP_HAZARD, &hit);
    bool floored = map_blocked(w->map, vec3_add(place, lift), vec3_sub(place, lift), MAP_SOLID);
    return reachable && floored ? place : feet;
}

// One of those that serve the team; any, if none does.
static const map_spawn *draw_spawn(world *w, const map_parts *parts, uint32_t team) {
    uint32_t count = (uint32_t)parts->spawn_count, serving = 0;
    for (uint32_t i = 0; i < count; i++) serving += serves(&parts->spawns[i], team);
    uint32_t drawn = rng_below(&w->random, serving ? serving : count);
    for (uint32_t i = 0; serving && i < count; i++) {
        if (serves(&parts->spawns[i], team) && drawn-- == 0) return &parts->spawns[i];
    }
    return &parts->spawns[drawn];
}

// A spawn point for the team, away from its enemies if there is one.
static map_spawn spawn_choose(world *w, uint32_t team, float radius) {
    const map_parts *parts = map_get_parts(w->map);
    map_spawn best = {0};
    float best_safety = -INFINITY;
    bool crowded = false;
    for (int i = 0; parts->spawn_count && i < SPAWNS_TRIED && best_safety < SAFE_DISTANCE_M; i++) {
        const map_spawn *spawn = draw_spawn(w, parts, team);
        surroundings found = survey(w, spawn->position, team);
        float safety = found.enemy_distance_m - (found.crowded ? CROWDED_M : 0);
        if (safety > best_safety) {
            best = *spawn;
            best_safety = safety;
            crowded = found.crowded;
        }
    }
    if (crowded) best.position = scatter(w, best.position, radius);
    return best;
}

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
    a->pub.health = a->pub.full_health = class->health;
    a->pub.tier = class->tier;
    a->given_flags = class->flags;
    a->threat = class->threat;
}

static void enter(world *w, actor *a, const vec3 *feet) {
    map_spawn spawn =
        feet ? (map_spawn){.position = *feet} : spawn_choose(w, a->pub.team, a->pub.radius);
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
