// Every field of a brain that can affect a later tick.
#include "brain/brain.h"

static uint64_t hash_all(uint64_t h, const int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) h = hash_u64(h, (uint64_t)values[i]);
    return h;
}

#define HASH_ALL(h, ...) \
    hash_all(h, (const int64_t[]){__VA_ARGS__}, sizeof(int64_t[]){__VA_ARGS__} / sizeof(int64_t))

static uint64_t hash_tactics(uint64_t h, const brain_tactics *t) {
    h = hash_float(hash_vec3(h, t->errand_place), t->side);
    return HASH_ALL(h, t->errand, t->errand_until_clock, t->swerve_clock, t->stand_until_clock,
                    t->circles, t->straight, t->besieges);
}

static uint64_t hash_legs(uint64_t h, const brain_legs *l) {
    h = hash_vec3(hash_vec3(hash_vec3(h, l->place.position), l->goal), l->drift);
    h = hash_vec3(hash_vec3(h, l->anchor), l->shove);
    h = HASH_ALL(h, l->place.polygon, l->has_path, l->crosses, l->anchor_clock,
                 l->shove_until_clock);
    if (!l->has_path) return h;
    h = HASH_ALL(hash_vec3(h, l->leg_from), l->path.reaches, l->path.continues, l->search_clock);
    for (uint32_t i = l->next; i < l->path.count; i++)
        h = hash_u64(hash_vec3(h, l->path.waypoints[i].position), l->path.waypoints[i].move);
    if (!l->crosses) return h;
    h = nav_crossing_hash(hash_u64(h, (uint64_t)l->halted_ticks), &l->crossing);
    return movement_hash(h, &l->foreseen);
}

static uint64_t hash_arms(uint64_t h, const brain_arms *a) {
    h = HASH_ALL(h, a->attack_clock, a->lock_clock, a->cycle_clock, a->lockless_clock,
                 a->drawn_clock, a->heal_clock, a->stale_until_clock, a->marked_clock,
                 a->marks_held);
    return hash_all(h, a->used_clock, MAX_LOADOUT);
}

uint64_t brain_hash(uint64_t h, const brain *b) {
    const brain_attention *a = &b->attention;
    const brain_guard *g = &b->guard;
    h = hash_vec3(hash_u64(h, b->random.state), b->input.move);
    h = hash_vec3(hash_vec3(hash_vec3(h, b->input.aim), b->focus), b->focus_velocity);
    h = HASH_ALL(hash_vec3(h, a->last_place), b->clock, b->input.held, b->input.weapon,
                 b->has_focus, a->target_id, a->heals, a->screens);
    h = HASH_ALL(h, g->judged_missile_id, g->saw_wind_up, g->awaits_blow, g->blow_clock,
                 g->until_clock, g->blocks);
    const brain_countermeasures *c = &b->countermeasures;
    h = HASH_ALL(h, c->carried, c->settled_clock, c->hunted_until_clock, c->hidden_until_clock);
    return hash_arms(hash_legs(hash_tactics(h, &b->tactics), &b->legs), &b->arms);
}
