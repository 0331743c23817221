// Saving and restoring a world, and the hash that tells whether two are the same.
#include "stages.h"

#define COPY_ROWS(to, from, array, count) \
    memcpy((to)->array, (from)->array, (count) * sizeof *(to)->array)

// Searches copy small worlds by the thousand, so only the rows that are in use are copied.
static void copy_settings(settings *to, const settings *from) {
    memcpy(to, from, offsetof(settings, profiles));
    COPY_ROWS(to, from, profiles, from->profile_count);
    COPY_ROWS(to, from, weapons, from->weapon_count);
    COPY_ROWS(to, from, classes, from->class_count);
    COPY_ROWS(to, from, npcs, from->npc_count);
}

static void copy_slots(world *to, const world *from) {
    uint32_t count = to->slot_count > from->slot_count ? to->slot_count : from->slot_count;
    COPY_ROWS(to, from, seats, count);
    COPY_ROWS(to, from, actors, count);
    COPY_ROWS(to, from, history, (size_t)from->slot_count * (from->history_mask + 1));
    COPY_ROWS(to, from, slot_by_id, (size_t)from->id_mask + 1);
    to->slot_count = from->slot_count;
    to->last_actor_id = from->last_actor_id;
    COPY_ROWS(to, from, absentees, from->absentee_count);
    to->absentee_count = from->absentee_count;
}

void world_copy(world *to, const world *from) {
    if (to == from) return;
    to->tick = from->tick;
    to->clock = from->clock;
    to->random = from->random;
    memcpy(&to->match, &from->match, offsetof(match_state, teams));
    COPY_ROWS(&to->match, &from->match, teams, from->match.team_count);
    copy_settings(&to->settings, &from->settings);
    copy_slots(to, from);
    combat_copy(to, from);
    output_clear_events(to->output);
    output_publish(to);
}

#define HASH_INTEGERS(hash, ...) \
    hash_integers(hash, (const int64_t[]){__VA_ARGS__}, \
                  sizeof(int64_t[]){__VA_ARGS__} / sizeof(int64_t))
#define HASH_FLOATS(hash, ...) \
    hash_floats(hash, (const float[]){__VA_ARGS__}, sizeof(float[]){__VA_ARGS__} / sizeof(float))

static uint64_t hash_integers(uint64_t h, const int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) h = hash_u64(h, (uint64_t)values[i]);
    return h;
}

static uint64_t hash_floats(uint64_t h, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) h = hash_float(h, values[i]);
    return h;
}

static uint64_t hash_match(uint64_t h, const match_state *m) {
    h = HASH_INTEGERS(h, m->pub.phase, m->pub.round, m->pub.ticks_left, m->pub.end,
                      m->pub.winner_team, m->pub.winner_player_id, m->paused_phase, m->booked,
                      m->started, m->attended, m->contested, m->fought, m->changed);
    for (uint32_t i = 0; i < m->team_count; i++) {
        h = HASH_INTEGERS(h, m->teams[i].score, m->teams[i].rounds_won);
    }
    return h;
}

static uint64_t hash_seat(uint64_t h, const seat *s) {
    const lockon_player *p = &s->pub;
    h = HASH_INTEGERS(h, p->id, p->actor_id, p->team, p->score, p->kills, p->deaths, p->present,
                      p->ready, p->npc, p->rounds_won, s->preferences.device,
                      s->preferences.hard_lock_off, s->preferences.hold_to_lock, s->class_index,
                      s->posed, s->team_chosen, s->respawn_ticks, s->hold_ticks,
                      s->kills_before_round, s->deaths_before_round);
    h = hash_float(h, s->preferences.assist_reduction);
    return hash_bytes(h, s->loadout, s->loadout_count);
}

static uint64_t hash_body(uint64_t h, const actor *a) {
    const lockon_actor *p = &a->pub;
    h = HASH_INTEGERS(h, p->id, p->team, p->class_index, p->weapon, p->flags, p->tier, p->action,
                      p->teleports, p->profile, p->broken_weak_points, a->previous_life_id,
                      a->alive, a->posed, a->given_flags, a->combat_flags, a->born_tick,
                      a->uncloaked_tick, a->protected_ticks, a->hitstun_taken_ticks);
    h = hash_vec3(hash_vec3(h, p->position), p->velocity);
    h = hash_vec3(hash_vec3(h, p->aim), p->facing);
    h = HASH_FLOATS(h, p->radius, p->height, p->eye, p->health, p->full_health, a->threat);
    h = hash_floats(h, a->weak_point_damage, MAX_WEAK_POINTS);
    h = hash_bytes(h, a->loadout, a->loadout_count);
    return movement_hash(h, &a->movement);
}

// Only what carries over to a tick without an input.
static uint64_t hash_held_input(uint64_t h, const lockon_input *input) {
    h = hash_vec3(hash_vec3(hash_vec3(h, input->move), input->aim), input->camera);
    return HASH_INTEGERS(hash_float(h, input->look), input->held, input->weapon);
}

static uint64_t hash_targeting(uint64_t h, const actor *a) {
    const lockon_lock *lock = &a->pub.lock;
    h = HASH_INTEGERS(hash_float(h, lock->progress), lock->target_id, lock->switch_seq,
                      lock->break_reason, lock->mode, lock->phase, lock->socket, a->lock.held_ticks,
                      a->lock.occluded_ticks, a->lock.smoke_ticks, a->lock.soft_ticks,
                      a->lock.soft_discounted, a->lock.on_trial, a->weapon_profile,
                      a->overt.switch_seq, a->overt.break_reason);
    h = HASH_INTEGERS(hash_float(h, a->last_claim.view_fraction), a->has_claimed,
                      a->last_claim.lock_tick, a->last_claim.view_tick);
    for (uint32_t i = 0; i < a->lock.rival_count; i++) {
        h = HASH_INTEGERS(h, a->lock.rivals[i].actor_id, a->lock.rivals[i].ticks);
    }
    for (const aggro_entry *e = a->aggro; e < a->aggro + a->aggro_count; e++) {
        h = HASH_FLOATS(HASH_INTEGERS(h, e->actor_id, e->clock), e->damage, e->aggro);
    }
    return h;
}

uint64_t world_hash(const world *w) {
    uint64_t h = HASH_INTEGERS(HASH_START, w->tick, w->clock, w->last_actor_id);
    h = hash_match(hash_u64(h, w->random.state), &w->match);
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        const actor *a = &w->actors[slot];
        h = hash_seat(h, &w->seats[slot]);
        if (!a->pub.id) continue;
        h = hash_held_input(hash_body(h, a), &a->input.input);
        h = hash_u64(hash_targeting(h, a), a->history_hash);
    }
    for (const absentee *a = w->absentees; a < w->absentees + w->absentee_count; a++)
        h = HASH_INTEGERS(h, a->player_id, a->due_clock);
    return hash_mix(combat_hash(h, w));
}
