// One direction of a connection, with the faults of a bad network.
#ifndef LANE_H
#define LANE_H

#include "math/random.h"

// All zero is a perfect link.
typedef struct faults {
    int64_t round_trip_us;
    int64_t jitter_us;       // each way varies over a span this wide, so messages also overtake
    float loss, duplication; // below 1
    float tampering;         // the share of messages that an altered copy precedes
    int64_t dark_until_us;   // until then nothing gets through
    bool sequenced;          // as on ENet: an overtaken unreliable message is lost
} faults;

typedef struct parcel {
    struct parcel *next;
    int64_t due_us;
    uint64_t number;
    unsigned channel;
    size_t size;
    uint8_t bytes[];
} parcel;

// Starts zeroed.
typedef struct lane {
    parcel *first; // by due time
    int64_t reliable_due_us;
    uint64_t sent, newest_delivered;
    uint64_t duplicated, altered;
} lane;

// The reliable channel keeps its order, and pays for each loss with a resend's delay.
void lane_send(lane *l, const faults *f, rng *r, unsigned channel, const uint8_t *bytes,
               size_t size, int64_t now_us);

// The next parcel that is due, for the caller to free, or NULL.
parcel *lane_receive(lane *l, const faults *f, int64_t now_us);

void lane_clear(lane *l);

#endif
