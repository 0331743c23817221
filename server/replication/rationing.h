// How a snapshot is filled on a narrow link, where most records must wait for a later one.
#ifndef REPLICATION_RATIONING_H
#define REPLICATION_RATIONING_H

#include "recipient.h"

// Beside what always goes, every snapshot has room for the longest event. Beside that and the
// events that it takes, it has room for the records' heads and a few incoming missiles.
enum { LEAST_RATION_BYTES = MAX_EVENT_BYTES + 24, URGENT_BYTES = 80 };

static inline bool is_rationed(const recipient *r) {
    return congestion_is_narrow(&r->congestion) ||
           (r->congestion.phase == LINK_STARTING &&
            r->delivery.allowance_bytes < session_snapshot_bytes(r->session));
}

// The size to fill the latest snapshot to, before sealing, if that much of it cannot wait.
size_t ration_bytes(const recipient *r, size_t needed_bytes);

// From 1 to 127, for a record that can wait. `weight` is from 1 to 32, by kind and nearness.
uint8_t ration_priority(const recipient *r, shown_kind kind, const sighting *seen, uint32_t weight);

#endif
