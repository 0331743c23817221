#include "rationing.h"

#include <assert.h>

#include "schema/bits.h"

enum {
    // A client forgets an entity after SNAPSHOT_HISTORY without a record. From this age on there is
    // still time to send one, learn that it was lost, and send another.
    FADING_AGE = 14,

    // From the top: actors and objects that are fading or new, projectiles that are fading, and the
    // rest by how long they have waited times their weight.
    FADING_BODY = 127 - (SNAPSHOT_HISTORY - 1),
    NEW_BODY = FADING_BODY + FADING_AGE + 4,
    FADING_PROJECTILE = FADING_BODY + FADING_AGE - SNAPSHOT_HISTORY,
    WAITING = FADING_PROJECTILE + FADING_AGE - 1,
};

size_t ration_bytes(const recipient *r, size_t needed_bytes) {
    size_t allowed = r->delivery.allowance_bytes, most = session_snapshot_bytes(r->session);
    size_t bytes = allowed > needed_bytes ? allowed : needed_bytes;
    return bytes < most ? bytes : most;
}

// The snapshots that the client has, or may yet get.
static uint32_t not_lost(const delivery *d) {
    if (!d->kept) return UINT32_MAX;
    return d->kept | ~bits_aged(UINT32_MAX, d->last_sent - d->last_seen);
}

uint8_t ration_priority(const recipient *r, shown_kind kind, const sighting *seen,
                        uint32_t weight) {
    assert(weight >= 1 && weight <= 32);
    uint32_t age = bits_newest(seen->sent & not_lost(&r->delivery));
    bool body = kind != SHOWN_PROJECTILES;
    if (age == SNAPSHOT_HISTORY && body) return NEW_BODY;
    if (age >= FADING_AGE && age < SNAPSHOT_HISTORY)
        return (uint8_t)((body ? FADING_BODY : FADING_PROJECTILE) + age);
    return (uint8_t)(weight * age < WAITING ? weight * age : WAITING);
}
