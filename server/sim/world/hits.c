#include "world/hits.h"

#include <assert.h>
#include <stdlib.h>

enum { CROWD_HITS_A_TICK = 8192 };

struct hit_queue {
    uint32_t count, capacity;
    hit hits[];
};

uint32_t hits_a_tick(uint32_t slot_capacity, uint32_t projectile_capacity) {
    // An actor can end one attack in a tick and land another. A projectile can pass through a
    // crowd and burst on it.
    uint32_t sources = 2 * slot_capacity + projectile_capacity;
    uint32_t most = 2 * sources * slot_capacity, allowed = CROWD_HITS_A_TICK + slot_capacity;
    return (most < allowed ? most : allowed) + sources;
}

hit_queue *hit_queue_create(uint32_t capacity) {
    hit_queue *queue = malloc(sizeof *queue + capacity * sizeof(hit));
    if (queue) *queue = (hit_queue){.capacity = capacity};
    return queue;
}

void hit_add(world *w, const hit *h) {
    hit_queue *queue = w->hits;
    assert(queue->count < queue->capacity);
    ledger_hold(w, h->attack);
    queue->hits[queue->count++] = *h;
}

const hit *hits_take(world *w, uint32_t *count) {
    *count = w->hits->count;
    w->hits->count = 0;
    return w->hits->hits;
}

bool hits_have_room_for_crowd(const world *w) {
    return w->hits->count < CROWD_HITS_A_TICK;
}
