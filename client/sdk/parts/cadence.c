#include "cadence.h"

#include <assert.h>

#include "schema/records.h"

// A view that is too close behind stalls at once, and one that is too far behind only feels late.
static const float rise_gain = 1.0f / 2, fall_gain = 1.0f / 16;

uint64_t cadence_take(cadence *c, uint64_t elapsed, uint64_t counter) {
    assert(elapsed > 0);
    uint64_t sent = counter > c->counter ? counter - c->counter : 1;
    if (sent > elapsed) sent = elapsed; // pongs are counted too
    c->counter = counter;
    c->skipped += elapsed - sent;
    if (elapsed >= SNAPSHOT_HISTORY) return sent; // a break, not a pace
    float gap = (float)(elapsed - sent) / (float)sent;
    c->gap += (gap - c->gap) * (gap > c->gap ? rise_gain : fall_gain);
    if (c->gap < 0.01f) c->gap = 0;
    return sent;
}
