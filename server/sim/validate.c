// What holds of every world between steps. Each check returns what is wrong, or NULL.
#include <stdlib.h>

#include "ai/minds.h"
#include "ai/npcs.h"
#include "base/error.h"
#include "combat/guidance.h"
#include "match/values.h"
#include "objects/objects.h"
#include "projectiles/pool.h"
#include "projectiles/splash.h"
#include "targeting/marks.h"
#include "weapons/fighter.h"
#include "world/effects.h"
#include "world/history.h"

static const char *seat_fault(const world *w, uint32_t slot) {
    const seat *s = &w->seats[slot];
    const actor *a = &w->actors[slot];
    if (a->pub.id != s->pub.actor_id) return "its seat names another actor";
    if (a->alive && !a->pub.id) return "an actor with no id is alive";
    if (a->pub.id && !s->pub.present) return "it has an actor but nobody present";
    if (!s->pub.id) {
        if (s->pub.present) return "an empty seat is present";
        return slot + 1 == w->slot_count ? "the last slot in use is empty" : NULL;
    }
    if (slot >= w->slot_count) return "a seat is taken past the slots in use";
    if (seat_find(w, s->pub.id, 0) != (int)slot) return "its player has two seats";
    if (s->pub.npc != (s->pub.id >= NPC_FIRST_PLAYER_ID) ||
        s->pub.filler != (s->pub.id >= FILLER_FIRST_PLAYER_ID))
        return "its id is of the wrong range";
    if (s->class_index >= w->settings.class_count) return "its next class is unknown";
    if (s->pub.ready && !s->pub.present) return "a held seat is ready";
    if (s->respawn_ticks != NEVER_TICKS && (a->alive || seat_is_enemy(s) || s->respawn_ticks < 0))
        return "it waits for a respawn that it should not have";
    if (s->pub.kills < s->kills_before_round || s->pub.deaths < s->deaths_before_round)
        return "its stats are less than before the round";
    return NULL;
}

static bool is_unit(vec3 v) {
    return fabsf(vec3_length(v) - 1) < 1e-2f;
}

static bool holds_own_weapon(const world *w, const actor *a) {
    if (!a->loadout_count) return a->pub.weapon == NO_WEAPON;
    return a->loadout_count <= MAX_LOADOUT && a->pub.weapon < w->settings.weapon_count &&
           a->loadout[loadout_slot(a, a->pub.weapon)] == a->pub.weapon;
}

static const char *body_fault(const world *w, uint32_t slot) {
    const actor *a = &w->actors[slot];
    const lockon_player *player = &w->seats[slot].pub;
    if (a->slot != slot || actor_find(w, a->pub.id) != a) return "its id does not find it";
    if (a->pub.player_id != player->id || a->pub.team != player->team)
        return "its actor and its seat differ in player or team";
    if (a->pub.class_index >= w->settings.class_count ||
        a->pub.profile >= w->settings.profile_count)
        return "its class or profile is unknown";
    if (!isfinite(a->pub.health) || a->alive != (a->pub.health > 0) ||
        a->alive == (a->pub.action == LOCKON_ACTION_DEAD))
        return "its health, action and life disagree";
    if (!vec3_is_finite(a->pub.position) || !vec3_is_finite(a->pub.velocity))
        return "its motion is not finite";
    if (!is_unit(a->pub.aim) || !is_unit(a->pub.facing)) return "its aim or facing is no direction";
    return holds_own_weapon(w, a) ? NULL : "the weapon in its hand is not in its loadout";
}

static lockon_id hard_target_id(const actor *a) {
    return a->pub.lock.mode == LOCKON_MODE_HARD ? a->pub.lock.target_id : 0;
}

// How many hard locks and marks `hunter` has on `a`.
static uint32_t count_holds(const world *w, const actor *hunter, const actor *a) {
    uint32_t count = hard_target_id(hunter) == a->pub.id;
    const mark *marks = marks_of(w, hunter);
    for (uint32_t i = 0; i < hunter->marker.logged; i++)
        count += mark_is_held(&marks[i]) && marks[i].target_id == a->pub.id;
    return count;
}

static const char *lock_fault(const world *w, const actor *a) {
    const lockon_lock *lock = &a->pub.lock;
    bool has_target = lock->target_id;
    if (has_target != (lock->mode != LOCKON_MODE_NONE) ||
        has_target != (lock->phase != LOCKON_PHASE_NONE))
        return "its lock's target, mode and phase disagree";
    if (has_target && (lock->target_id == a->pub.id || !actor_find(w, lock->target_id)))
        return "its lock is on itself, or on nobody in the world";
    if (!(lock->progress >= 0 && lock->progress <= 1) ||
        (lock->phase == LOCKON_PHASE_LOCKED && lock->progress != 1))
        return "its lock's progress does not suit its phase";
    if (a->lock.rival_count > LOCK_RIVALS || a->lock.soft_ticks > a->lock.held_ticks)
        return "its lock's counts are out of range";
    if (a->overt.target_id != hard_target_id(a))
        return "enemies are shown another lock than its own";
    uint32_t hunters = 0;
    for (const actor *other = w->actors; other < w->actors + w->slot_count; other++)
        hunters += count_holds(w, other, a);
    return hunters == a->pub.locked_by ? NULL
                                       : "its warning does not count the locks and marks on it";
}

static const char *history_fault(const world *w, const actor *a) {
    if (a->born_tick >= w->tick || (a->has_claimed && a->last_claim.lock_tick >= w->tick))
        return "its birth or its last claim is in the future";
    moment last = history_at(w, a, w->tick - 1);
    bool same = vec3_distance(last.position, a->pub.position) == 0 &&
                last.teleports == a->pub.teleports && last.target_id == a->pub.lock.target_id &&
                last.switch_seq == a->pub.lock.switch_seq && last.phase == a->pub.lock.phase;
    return same ? NULL : "its history does not end as it stands";
}

static const char *fighter_fault(const actor *a) {
    const fighter *f = &a->fighter;
    if ((f->phase == ATTACK_NONE) != !f->attack) return "its attack and its phase disagree";
    if (f->carried && f->phase != ATTACK_ACTIVE) return "it is carried by no rush";
    if (!a->alive && (fighter_is_attacking(f) || f->blocking)) return "it fights while dead";
    if (a->combat_flags && f->phase == ATTACK_NONE) return "it has the flags of no attack";
    return f->meter >= 0 ? NULL : "its meter is overdrawn";
}

static const char *slot_fault(const world *w, uint32_t slot) {
    const actor *a = &w->actors[slot];
    const char *fault = seat_fault(w, slot);
    if (!fault) fault = effects_fault(w, a);
    if (fault || !a->pub.id) return fault;
    fault = body_fault(w, slot);
    if (!fault) fault = marks_fault(w, a);
    if (!fault) fault = lock_fault(w, a);
    if (!fault) fault = history_fault(w, a);
    if (!fault) fault = minds_fault(w, slot);
    return fault ? fault : fighter_fault(a);
}

static const char *roster_fault(const world *w) {
    size_t players = 0, fillers = 0, enemies = 0, actors = 0, shown_players, shown_actors;
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        players += s->pub.id && !s->pub.npc;
        fillers += seat_is_filler(s);
        enemies += seat_is_enemy(s);
        actors += s->pub.actor_id != 0;
    }
    uint32_t seats = settings_mode(&w->settings)->seats;
    if (players > w->player_capacity || (seats && players > seats) || fillers > w->fill_capacity ||
        enemies > npcs_seats_needed(&w->settings))
        return "more are seated than there is room for";
    world_players(w, &shown_players);
    world_actors(w, &shown_actors);
    return shown_players == players + fillers + enemies && shown_actors == actors
               ? NULL
               : "hosts are shown other players or actors than it has";
}

static const char *match_fault(const world *w) {
    const lockon_match *m = &w->match.pub;
    lockon_match_phase phase = world_phase_in_progress(w);
    bool over = phase == LOCKON_MATCH_ROUND_OVER || phase == LOCKON_MATCH_ENDED;
    bool to_begin = phase == LOCKON_MATCH_WAITING || phase == LOCKON_MATCH_WARMUP;
    if (!over && !to_begin && phase != LOCKON_MATCH_PLAYING)
        return "the match has no phase to go on with";
    if (phase != LOCKON_MATCH_ENDED && to_begin != (m->round == 0))
        return "the round does not suit the phase";
    if (over != (m->end != LOCKON_ENDED_NOT)) return "the match's end does not suit its phase";
    if ((m->winner_team != 0) + (m->winner_player_id != 0) > over)
        return "the match has a winner too many";
    if (m->ticks_left < NEVER_TICKS) return "the match's clock has run past its end";
    for (uint32_t i = 0; i < w->match.team_count; i++) {
        const lockon_team *team = &w->match.teams[i];
        if (team->id != i + 1) return "the teams are out of order";
        if (team->rounds_won > m->round) return "a team has won more rounds than were played";
    }
    return NULL;
}

static const char *pool_fault(const world *w) {
    const projectiles *pool = w->projectiles;
    if ((uint64_t)pool->count + pool->reserved > pool->capacity) return "the pool is overbooked";
    lockon_id older_age = UINT32_MAX;
    for (uint32_t i = 0; i < pool->count; i++) {
        const projectile *p = &pool->details[i];
        lockon_id age = pool->last_id - p->id; // ids wrap round
        if (!p->id || age >= older_age) return "the projectiles' ids are out of order";
        older_age = age;
        if (p->seeker.decoy_id && p->seeker.target_id) return "a diverted projectile has a target";
        if (p->life_ticks <= 0) return "a projectile has outlived its lifetime";
        const flight_block *block = &pool->flights[i / LANES];
        if (!vec3_is_finite(flight_position(block, i % LANES)) ||
            !is_unit(flight_heading(block, i % LANES)))
            return "a projectile has no place or heading";
    }
    return NULL;
}

// What was found to hold the ledger's entries, and the pool's reserved places.
typedef struct census {
    uint32_t *holders; // by the entry's number
    uint32_t reserved;
} census;

// False if that is more than the ledger knows of, which also ends a list that runs in a circle.
static bool count_holder(const world *w, census *c, uint32_t number) {
    return ledger_is_open(w, number) && ++c->holders[number] <= ledger_entry(w, number)->holders;
}

static bool take_census(const world *w, census *c) {
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (a->fighter.attack && !count_holder(w, c, a->fighter.attack)) return false;
        for (uint32_t i = 0; i < MAX_CARRIED_EFFECTS; i++) {
            if (effect_attack(w, a, i) && !count_holder(w, c, effect_attack(w, a, i))) return false;
        }
        for (uint32_t n = a->fighter.volleys; n; n = ledger_entry(w, n)->next_volley) {
            if (!count_holder(w, c, n)) return false;
            c->reserved += (uint32_t)ledger_entry(w, n)->unlaunched;
        }
    }
    for (uint32_t i = 0; i < w->projectiles->count; i++) {
        if (!count_holder(w, c, w->projectiles->details[i].attack)) return false;
    }
    for (uint32_t i = 0; burst_attack(w, i); i++, c->reserved++) {
        if (!count_holder(w, c, burst_attack(w, i))) return false;
    }
    return true;
}

static const char *ledger_fault(const world *w, census *c) {
    const ledger *l = w->ledger;
    if (!take_census(w, c)) return "an attack has a holder that the ledger does not count";
    if (c->reserved != w->projectiles->reserved)
        return "the pool's reserved places are not those of its volleys and bursts";
    uint32_t closed = 0;
    for (uint32_t n = 1; n <= l->used; n++) {
        const attack *at = &l->entries[n];
        if (at->holders != c->holders[n]) return "the ledger counts a holder that is gone";
        if (at->holders &&
            (at->weapon >= w->settings.weapon_count || at->retired > l->retired_count))
            return "an attack's weapon is unknown";
        closed += !at->holders;
    }
    uint32_t n = l->first_free;
    for (; closed && n && n <= l->used && !l->entries[n].holders; closed--)
        n = l->entries[n].next_free;
    return n || closed ? "the ledger's free list is not its closed entries" : NULL;
}

static const char *world_fault(const world *w) {
    const char *fault = roster_fault(w);
    if (!fault) fault = match_fault(w);
    if (!fault) fault = published_fault(w->published);
    if (!fault) fault = pool_fault(w);
    if (!fault) fault = objects_fault(w);
    if (fault) return fault;
    census c = {.holders = calloc(w->ledger->used + (size_t)1, sizeof *c.holders)};
    fault = c.holders ? ledger_fault(w, &c) : "there is no memory to check the ledger";
    free(c.holders);
    return fault;
}

bool world_validate(const world *w, lockon_error *error) {
    long long tick = w->tick;
    for (uint32_t slot = 0; slot < w->slot_capacity; slot++) {
        const char *fault = slot_fault(w, slot);
        if (fault) return error_fail(error, "before tick %lld, slot %u: %s", tick, slot, fault);
    }
    const char *fault = world_fault(w);
    return fault ? error_fail(error, "before tick %lld: %s", tick, fault) : true;
}
