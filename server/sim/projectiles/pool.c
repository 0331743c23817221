#include "projectiles/pool.h"

#include <assert.h>
#include <stdlib.h>

#include "base/prefetch.h"
#include "objects/objects.h"
#include "projectiles/homing.h"
#include "sim/armoury.h"
#include "world/output.h"

static size_t blocks_for(uint32_t count) {
    return (count + (size_t)LANES - 1) / LANES;
}

projectiles *projectiles_create(uint32_t capacity, lockon_id last_id) {
    projectiles *pool = calloc(1, sizeof *pool);
    if (!pool) return NULL;
    pool->capacity = capacity;
    pool->last_id = last_id;
    pool->flights = malloc((blocks_for(capacity) + 1) * sizeof *pool->flights);
    pool->details = malloc((capacity + (size_t)1) * sizeof *pool->details);
    pool->courses = malloc((capacity + (size_t)1) * sizeof *pool->courses);
    if (pool->flights && pool->details && pool->courses) return pool;
    projectiles_destroy(pool);
    return NULL;
}

// Past the first few, the processor sees for itself what is coming.
void projectiles_prefetch(const world *w) {
    enum { MOST = 32 };
    const projectiles *pool = w->projectiles;
    uint32_t count = pool->count < MOST ? pool->count : MOST;
    uint32_t attacks = w->ledger->used < MOST ? w->ledger->used : MOST;
    prefetch(pool->flights, (count + LANES - 1) / LANES * sizeof *pool->flights);
    prefetch(pool->details, count * sizeof *pool->details);
    prefetch(pool->courses, count * sizeof *pool->courses);
    prefetch(ledger_entry(w, 1), attacks * sizeof(attack));
}

void projectiles_destroy(projectiles *pool) {
    if (!pool) return;
    free(pool->flights);
    free(pool->details);
    free(pool->courses);
    free(pool);
}

void projectiles_copy(projectiles *to, const projectiles *from) {
    to->count = from->count;
    to->reserved = from->reserved;
    to->last_id = from->last_id;
    memcpy(to->flights, from->flights, blocks_for(from->count) * sizeof *from->flights);
    memcpy(to->details, from->details, from->count * sizeof *from->details);
}

uint64_t projectiles_hash(uint64_t hash, const world *w) {
    const projectiles *pool = w->projectiles;
    hash = hash_u64(hash_u64(hash, pool->count), pool->last_id);
    for (uint32_t i = 0; i < pool->count; i++) {
        const flight_block *block = &pool->flights[i / LANES];
        hash = hash_vec3(hash, flight_position(block, i % LANES));
        hash = hash_vec3(hash, flight_heading(block, i % LANES));
        hash = hash_float(hash, block->speed_m_s[i % LANES]);
        const projectile *p = &pool->details[i];
        hash = hash_u64(hash, p->id);
        hash = attack_hash(hash, ledger_entry(w, p->attack));
        hash = source_hash(hash, p->owner);
        hash = seeker_hash(hash, &p->seeker);
        hash = hash_u64(hash, p->life_ticks);
        hash = hash_u64(hash, p->durability);
        hash = hash_float(hash, p->travelled_m);
        for (int pass = 0; pass < REMEMBERED_PASSES; pass++) hash = hash_u64(hash, p->passed[pass]);
        hash = hash_u64(hash_u64(hash, p->inside), p->next_pass);
    }
    return hash;
}

void projectile_add(world *w, uint32_t attack_number, seeker s, vec3 position, vec3 velocity,
                    int32_t life_ticks) {
    projectiles *pool = w->projectiles;
    assert(pool->reserved > 0 && pool->count < pool->capacity);
    pool->reserved--;
    uint32_t index = pool->count++, lane = index % LANES;
    flight_block *block = &pool->flights[index / LANES];
    if (lane == 0) *block = (flight_block){0}; // the steering loop reads every lane
    flight_set_position(block, lane, position);
    flight_set_heading(block, lane, vec3_unit_or(velocity, (vec3){0, 1, 0}));
    block->speed_m_s[lane] = vec3_length(velocity);

    ledger_hold(w, attack_number);
    const attack *at = ledger_entry(w, attack_number);
    if (++pool->last_id == 0) pool->last_id = 1;
    projectile *p = &pool->details[index];
    *p = (projectile){
        .id = pool->last_id,
        .attack = attack_number,
        .owner = at->by,
        .seeker = s,
        .life_ticks = life_ticks,
        .durability = attack_weapon(w, at)->clash_durability,
    };
    lockon_event *event = attack_event(w, LOCKON_EVENT_LAUNCHED, at, p->owner);
    event->projectile_id = p->id;
    event->other_id = p->seeker.target_id;
}

static void announce_end(world *w, const projectile *p, vec3 position, lockon_end_cause cause) {
    const attack *at = ledger_entry(w, p->attack);
    lockon_event *event = attack_event(w, LOCKON_EVENT_PROJECTILE_ENDED, at, p->owner);
    event->projectile_id = p->id;
    event->position = position;
    event->cause = cause;
}

void projectile_end(world *w, const projectile *p, vec3 position, lockon_end_cause cause) {
    attack *at = ledger_entry(w, p->attack);
    announce_end(w, p, position, cause);
    if (cause != LOCKON_END_HIT) {
        measurement miss = homing_measure_miss(w, at, &p->seeker, position);
        if (miss.what) event_explain(w, actor_find(w, p->owner.actor_id), miss);
    }
    uint32_t leaves = attack_weapon(w, at)->end_object;
    if (leaves) {
        const seeker *s = &p->seeker;
        object_spawn_for(w, at, leaves, p->owner, position)->betrays_target =
            cause == LOCKON_END_HIT || s->target_id || s->decoy_id || s->lost_by;
    }
    ledger_release(w, p->attack);
}

void projectile_discard(world *w, const projectile *p, vec3 position, lockon_end_cause cause) {
    announce_end(w, p, position, cause);
    ledger_release(w, p->attack);
}

void projectiles_clear(world *w) {
    projectiles *pool = w->projectiles;
    for (uint32_t i = 0; i < pool->count; i++) {
        vec3 position = flight_position(&pool->flights[i / LANES], i % LANES);
        projectile_discard(w, &pool->details[i], position, LOCKON_END_EXPIRED);
    }
    pool->count = 0;
}

size_t world_projectile_count(const world *w) {
    return w->projectiles->count;
}

lockon_projectile world_projectile(const world *w, size_t index) {
    const projectiles *pool = w->projectiles;
    assert(index < pool->count);
    const projectile *p = &pool->details[index];
    const flight_block *block = &pool->flights[index / LANES];
    uint32_t lane = index % LANES;
    return (lockon_projectile){
        .id = p->id,
        .actor_id = p->owner.actor_id,
        .target_id = p->seeker.target_id,
        .weapon = ledger_entry(w, p->attack)->weapon,
        .phase = p->seeker.phase,
        .position = flight_position(block, lane),
        .velocity = vec3_scale(flight_heading(block, lane), block->speed_m_s[lane]),
        .life_ticks = p->life_ticks,
        .decoy_id = p->seeker.decoy_id,
    };
}

bool world_projectile_frozen_point(const world *w, size_t index, lockon_vec3 *point) {
    assert(index < w->projectiles->count);
    const projectile *p = &w->projectiles->details[index];
    const attack *at = ledger_entry(w, p->attack);
    if (!at->snapshot_taken || p->seeker.reflected || p->seeker.decoy_id) return false;
    *point = at->frozen_point;
    return true;
}
