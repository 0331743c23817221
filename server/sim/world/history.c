#include "world/history.h"

#include <assert.h>
#include <stdlib.h>

#include "base/prefetch.h"

struct history {
    uint32_t mask;
    moment moments[]; // mask + 1 a slot
};

history *history_create(uint32_t slot_capacity, const settings *s) {
    // Half a second at least, so that a reload has room to raise maxRewind.
    int32_t rewind_ticks = (int32_t)s->tick_rate / 2;
    if (rewind_ticks < s->rules.max_rewind_ticks) rewind_ticks = s->rules.max_rewind_ticks;
    uint32_t depth = power_of_two_from((uint32_t)rewind_ticks + 1);
    history *h = calloc(1, sizeof *h + (size_t)slot_capacity * depth * sizeof(moment));
    if (h) h->mask = depth - 1;
    return h;
}

void history_copy(world *to, const world *from) {
    assert(to->history->mask == from->history->mask);
    COPY_ROWS(to->history, from->history, moments,
              (size_t)from->slot_count * (from->history->mask + 1));
}

uint32_t history_depth_ticks(const world *w) {
    return w->history->mask;
}

static moment *moment_of(const world *w, const actor *a, lockon_tick tick) {
    history *h = w->history;
    return &h->moments[(size_t)a->slot * (h->mask + 1) + ((uint64_t)tick & h->mask)];
}

static moment present_moment(const actor *a) {
    const lockon_lock *lock = &a->pub.lock;
    return (moment){.position = a->pub.position,
                    .teleports = a->pub.teleports,
                    .target_id = lock->target_id,
                    .switch_seq = lock->switch_seq,
                    .overt_seq = a->overt.target_id ? a->overt.switch_seq : 0,
                    .progress = lock->progress,
                    .phase = (uint8_t)lock->phase,
                    .socket = (uint8_t)lock->socket,
                    .weapon_profile = (uint8_t)a->weapon_profile};
}

static uint64_t hash_moment(uint64_t h, const moment *m) {
    h = hash_float(hash_vec3(h, m->position), m->progress);
    h = hash_u64(h, (uint64_t)m->target_id << 32 | m->switch_seq);
    return hash_u64(h, (uint64_t)m->teleports << 24 | (uint64_t)m->weapon_profile << 16 |
                           (uint64_t)m->phase << 8 | m->socket);
}

void history_prefetch(const world *w) {
    for (const actor *a = w->actors; a < w->actors + w->slot_count; a++)
        prefetch(moment_of(w, a, w->tick), sizeof(moment));
}

void history_stage(world *w) {
    for (actor *a = w->actors; a < w->actors + w->slot_count; a++) {
        if (!a->pub.id) continue;
        moment *m = moment_of(w, a, w->tick);
        *m = present_moment(a);
        if (actor_is_cloaked(a)) a->uncloaked_tick = w->tick + 1;
        a->history_hash = hash_moment(a->history_hash, m);
    }
}

moment history_at(const world *w, const actor *a, lockon_tick tick) {
    if (tick < a->born_tick) return (moment){0};
    if (tick >= w->tick) return present_moment(a);
    assert(w->tick - tick <= w->history->mask);
    return *moment_of(w, a, tick);
}

bool history_position(const world *w, const actor *a, lockon_tick tick, float fraction,
                      vec3 *position) {
    lockon_tick oldest = w->tick - w->settings.rules.max_rewind_ticks;
    if (tick < oldest) {
        tick = oldest;
        fraction = 0;
    }
    if (tick < a->born_tick) return false;

    *position = a->pub.position;
    moment before = history_at(w, a, tick);
    if (tick < w->tick && before.teleports == a->pub.teleports) {
        *position = vec3_lerp(before.position, history_at(w, a, tick + 1).position, fraction);
    }
    return true;
}
