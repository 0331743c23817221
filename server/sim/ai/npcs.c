#include "ai/npcs.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "ai/footing.h"
#include "match/seats.h"
#include "match/spawn.h"
#include "math/trig.h"
#include "movement/strafe.h"
#include "targeting/acquire.h"
#include "targeting/aggro.h"
#include "targeting/sight.h"
#include "weapons/attack.h"
#include "weapons/fighter.h"
#include "world/sockets.h"

enum {
    DECISIONS_A_SECOND = 5,
    LOCK_WITHIN_DEG = 15, // of the aim, so that the quarry is the likeliest candidate
    UNLOCK_PAST_DEG = 30, // beyond this it turns afresh, rather than cycle to the quarry
    FEEL_WITHIN_M = 2,    // of its body, where it fights even what it cannot lock
    PVE_ENEMY_TEAM = 2,
};

typedef struct mind {
    uint32_t kind, ordinal; // in the settings, and among its kind
    int32_t slot;           // -1 until it is seated
    bool due;               // a life, at once
    int32_t dead_ticks;
    lockon_id quarry_id;
    float side;                  // 1 circles to the right, -1 to the left
    vec3 detour;                 // the way round what is between it and the quarry, or zero
    lockon_tick side_free_clock; // until then, a detour keeps to the side of the last
    bool stuck;
    lockon_tick attack_clock; // the earliest of its next attack
} mind;

struct npcs {
    uint32_t count;
    mind minds[];
};

uint32_t npcs_seats_needed(const settings *s) {
    uint32_t count = 0;
    for (uint32_t kind = 0; kind < s->npc_count; kind++) count += (uint32_t)s->npcs[kind].count;
    return count;
}

npcs *npcs_create(const settings *s) {
    npcs *n = calloc(1, sizeof *n + npcs_seats_needed(s) * sizeof(mind));
    if (!n) return NULL;
    for (uint32_t kind = 0; kind < s->npc_count; kind++)
        for (uint32_t i = 0; i < (uint32_t)s->npcs[kind].count; i++)
            n->minds[n->count++] = (mind){kind, i, .slot = -1, .due = true};
    return n;
}

void npcs_copy(npcs *to, const npcs *from) {
    memcpy(to->minds, from->minds, from->count * sizeof(mind));
}

uint64_t npcs_hash(uint64_t hash, const npcs *n) {
    for (uint32_t i = 0; i < n->count; i++) {
        const mind *m = &n->minds[i];
        hash = hash_u64(hash, m->slot);
        hash = hash_u64(hash, m->due | m->stuck << 1);
        hash = hash_u64(hash, m->dead_ticks);
        hash = hash_u64(hash, m->quarry_id);
        hash = hash_vec3(hash_float(hash, m->side), m->detour);
        hash = hash_u64(hash_u64(hash, m->attack_clock), m->side_free_clock);
    }
    return hash;
}

void npcs_restart_stage(world *w) {
    if (!w->match.round_began) return;
    for (uint32_t i = 0; i < w->npcs->count; i++) w->npcs->minds[i].due = true;
}

bool npcs_same_roster(const settings *a, const settings *b) {
    if (a->npc_count != b->npc_count) return false;
    for (uint32_t i = 0; i < a->npc_count; i++) {
        const npc_settings *x = &a->npcs[i], *y = &b->npcs[i];
        if (strcmp(x->name, y->name) != 0 || x->count != y->count || x->team != y->team ||
            x->class_index != y->class_index)
            return false;
    }
    return true;
}

static uint32_t team_of(const world *w, const npc_settings *kind) {
    if (kind->team >= 0) return (uint32_t)kind->team;
    return settings_is_pvp(&w->settings) ? LOCKON_NO_TEAM : PVE_ENEMY_TEAM;
}

static void seat_mind(world *w, mind *m, const npc_settings *kind) {
    char name[LOCKON_NAME_BYTES];
    int length = snprintf(name, sizeof name, "%s %u", kind->name, m->ordinal + 1);
    bool numbered = kind->count > 1 && length < (int)sizeof name;
    m->slot =
        seat_npc(w, numbered ? name : kind->name, team_of(w, kind), (uint32_t)kind->class_index);
}

// Seats and spawns the enemy when that is due. Returns its actor while that lives.
static actor *embody(world *w, mind *m, const npc_settings *kind) {
    if (m->slot < 0) seat_mind(w, m, kind);
    if (m->slot < 0) return NULL;
    assert(w->seats[m->slot].pub.npc);
    actor *a = &w->actors[m->slot];
    if (a->alive && !m->due) return a;
    if (!m->due && (kind->respawn_ticks == NEVER_TICKS || m->dead_ticks++ < kind->respawn_ticks))
        return NULL;
    *m = (mind){m->kind, m->ordinal, m->slot, .side = m->ordinal % 2 ? -1.0f : 1.0f};
    const vec3 *post = kind->post_count ? &kind->posts[m->ordinal % kind->post_count] : NULL;
    return seat_spawn(w, (uint32_t)m->slot, post);
}

static bool is_fair_game(const world *w, const actor *a, const actor *other) {
    if (actor_is_gone(other) || !actors_hostile(a, other)) return false;
    // Enemies without a team can hurt each other, but do not set out to.
    return a->pub.team || other->pub.team || !w->seats[other->slot].pub.npc;
}

// The most hated; else whoever it has locked; else the nearest that it notices.
static lockon_id choose_quarry(const world *w, const actor *a, const npc_settings *kind) {
    lockon_id hated = aggro_top(w, a);
    if (is_fair_game(w, a, actor_find(w, hated))) return hated;
    if (is_fair_game(w, a, actor_find(w, a->pub.lock.target_id))) return a->pub.lock.target_id;
    lockon_id nearest = 0;
    float nearest_m = kind->notice_range_m;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        const actor *other = &w->actors[slot];
        if (!is_fair_game(w, a, other)) continue;
        float distance_m = vec3_distance(a->pub.position, other->pub.position);
        if (distance_m > nearest_m) continue;
        nearest = other->pub.id;
        nearest_m = distance_m;
    }
    return nearest;
}

// The button that brings its hard lock onto the quarry, or none.
static uint32_t lock_button(const world *w, const actor *a, const actor *quarry, vec3 towards) {
    const lockon_lock *lock = &a->pub.lock;
    bool hard = lock->mode == LOCKON_MODE_HARD;
    if (hard && lock->target_id == quarry->pub.id) return 0;
    const targeting_profile *profile = profile_for_weapon(w, a, a->pub.weapon);
    if (!profile->hard_lock || !acquire_admits(w, a, profile, quarry)) return 0;
    float off_deg = vec3_angle(a->pub.aim, towards);
    if (!hard) return off_deg <= LOCK_WITHIN_DEG ? LOCKON_BUTTON_LOCK : 0;
    if (off_deg > UNLOCK_PAST_DEG) return LOCKON_BUTTON_UNLOCK;
    return vec3_dot(vec3_right_of(a->pub.aim), towards) > 0 ? LOCKON_BUTTON_CYCLE_RIGHT
                                                            : LOCKON_BUTTON_CYCLE_LEFT;
}

// The first harmful weapon of its loadout that is ready and in range, or -1.
static int choose_weapon(const world *w, const actor *a, const actor *quarry, bool locked) {
    float centre_m = vec3_distance(actor_eye(a), quarry->pub.position);
    float gap_m = capsule_distance(actor_body(quarry), actor_eye(a));
    for (uint32_t slot = 0; slot < a->loadout_count; slot++) {
        const weapon_settings *weapon = &w->settings.weapons[a->loadout[slot]];
        if (!locked && weapon->needs_lock != NEEDS_LOCK_NEVER) continue;
        float distance_m = weapon_kind_traits(weapon->kind)->swings ? gap_m : centre_m;
        measurement why;
        if (weapon->damage >= 0 && distance_m <= weapon_range_m(weapon, w->settings.tick_rate) &&
            attack_readiness(w, a, loadout_slot(a, a->loadout[slot]), &why) == LOCKON_VERDICT_OK)
            return (int)slot;
    }
    return -1;
}

static bool has_line_of_fire(const world *w, const actor *a, const actor *quarry) {
    vec3 centre = quarry->pub.position;
    return !map_blocked(w->map, actor_eye(a), centre, MAP_SOLID) ||
           socket_in_sight(w, a, quarry, centre) == SOCKET_EYE;
}

static void fight(const world *w, mind *m, const npc_settings *kind, actor *a,
                  const actor *quarry) {
    const lockon_lock *lock = &a->pub.lock;
    bool locked = lock->target_id == quarry->pub.id && lock->phase == LOCKON_PHASE_LOCKED;
    bool busy = fighter_is_attacking(&a->fighter);
    bool felt = capsule_distance(actor_body(a), quarry->pub.position) <= FEEL_WITHIN_M;
    if (!(locked || felt) || busy) {
        lockon_tick earliest = w->clock + (busy ? kind->attack_pause_ticks : kind->reaction_ticks);
        if (earliest > m->attack_clock) m->attack_clock = earliest;
        return;
    }
    int slot = w->clock >= m->attack_clock ? choose_weapon(w, a, quarry, locked) : -1;
    if (slot < 0 || !has_line_of_fire(w, a, quarry)) return;
    a->input.input.weapon = (uint32_t)slot;
    a->input.input.pressed |= LOCKON_BUTTON_ATTACK;
    m->attack_clock = w->clock + kind->attack_pause_ticks;
}

static vec3 ground_offset(const actor *a, const actor *quarry) {
    return vec3_horizontal(vec3_sub(quarry->pub.position, a->pub.position));
}

// From -0.5, to back away, to 1.
static float urge_to_close(const npc_settings *kind, const actor *a, const actor *quarry) {
    float keep_m = a->pub.lock.target_id == quarry->pub.id ? kind->keep_distance_m : 1;
    return float_clamp(vec3_length(ground_offset(a, quarry)) - keep_m, -0.5f, 1);
}

// Closes to its distance and circles there.
static vec3 approach(const world *w, const mind *m, const npc_settings *kind, const actor *a,
                     const actor *quarry) {
    vec3 forward = vec3_unit_or(ground_offset(a, quarry), a->pub.facing);
    float across = m->stuck ? 2 : kind->strafe;
    vec3 move = vec3_add_scaled(vec3_scale(forward, urge_to_close(kind, a, quarry)),
                                vec3_right_of(forward), m->side * across);
    strafe_request request = {
        .move = vec3_scale(move, 1 / float_max(vec3_length(move), 1)),
        .position = a->pub.position,
        .target = quarry->pub.position,
        .forward = forward,
        .strength = 1,
        .step_m = actor_class(w, a)->movement.speed * w->tick_s,
        .radius = a->pub.radius,
        .height = a->pub.height,
    };
    return strafe_assist(&request, w->map);
}

static vec3 walk(const world *w, mind *m, const npc_settings *kind, const actor *a,
                 const actor *quarry) {
    bool detours = vec3_length_squared(m->detour) > 0;
    vec3 move = detours ? m->detour : approach(w, m, kind, a, quarry);
    if (footing_is_safe(w, a, move)) return move;
    if (w->clock >= m->side_free_clock) m->side = -m->side;
    return (vec3){0};
}

// It sets off on the side that turns it less, and then keeps to that side, or it would dither at
// the nearest point of a wall.
static void plan_detour(const world *w, mind *m, const actor *a, vec3 offset) {
    m->detour = footing_detour(w, a, offset, m->side);
    if (vec3_length_squared(m->detour) == 0) return;
    if (w->clock >= m->side_free_clock) {
        vec3 other = footing_detour(w, a, offset, -m->side);
        if (vec3_dot(other, offset) > vec3_dot(m->detour, offset)) {
            m->detour = other;
            m->side = -m->side;
        }
    }
    m->side_free_clock = w->clock + w->settings.tick_rate;
}

static void decide(world *w, mind *m, const npc_settings *kind, const actor *a) {
    m->quarry_id = choose_quarry(w, a, kind);
    const actor *quarry = actor_find(w, m->quarry_id);
    m->detour = (vec3){0};
    if (quarry && urge_to_close(kind, a, quarry) > 0)
        plan_detour(w, m, a, ground_offset(a, quarry));
    float wanted_m_s = vec3_length(a->input.input.move) * actor_class(w, a)->movement.speed;
    bool was_stuck = m->stuck;
    m->stuck = a->fighter.phase == ATTACK_NONE && !movement_is_stunned(&a->movement) &&
               vec3_length(vec3_horizontal(a->pub.velocity)) < wanted_m_s / 3;
    uint32_t side_lasts_s = w->clock < m->side_free_clock ? 30 : 4;
    if ((m->stuck && was_stuck) || rng_below(&w->random, side_lasts_s * DECISIONS_A_SECOND) == 0)
        m->side = -m->side;
}

static void steer(world *w, mind *m, const npc_settings *kind, actor *a) {
    // Each decides on its own tick, which spreads their sight rays.
    bool decides = (w->clock + m->slot) % (w->settings.tick_rate / DECISIONS_A_SECOND) == 0;
    if (decides) decide(w, m, kind, a);
    a->input = (input_command){.input.weapon = a->input.input.weapon, .claim_current = true};
    const actor *quarry = actor_find(w, m->quarry_id);
    if (!is_fair_game(w, a, quarry)) return;

    lockon_input *input = &a->input.input;
    vec3 towards = vec3_unit_or(vec3_sub(quarry->pub.position, actor_eye(a)), a->pub.aim);
    input->aim = vec3_turn_towards(a->pub.aim, towards, kind->turn_rate_deg_s * w->tick_s);
    input->move = walk(w, m, kind, a, quarry);
    if (decides) input->pressed = lock_button(w, a, quarry, towards);
    if (decides && m->stuck) input->pressed |= LOCKON_BUTTON_JUMP;
    fight(w, m, kind, a, quarry);
}

static bool has_players(const world *w) {
    for (uint32_t slot = 0; slot < w->slot_count; slot++)
        if (w->seats[slot].pub.id && !w->seats[slot].pub.npc) return true;
    return false;
}

void npcs_stage(world *w) {
    npcs *n = w->npcs;
    if (!n->count) return;
    bool watched = has_players(w);
    for (uint32_t i = 0; i < n->count; i++) {
        mind *m = &n->minds[i];
        if (m->slot < 0 && !watched) continue;
        const npc_settings *kind = &w->settings.npcs[m->kind];
        actor *a = embody(w, m, kind);
        if (a) steer(w, m, kind, a);
    }
}
