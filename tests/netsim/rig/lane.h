// One direction of a connection, with the faults of a bad network.
#ifndef LANE_H
#define LANE_H

#include "connection/roaming.h"
#include "math/random.h"

// All zero is a perfect link.
typedef struct faults {
    int64_t round_trip_us;
    int64_t jitter_us;       // each way varies over a span this wide, so messages also overtake
    float loss, duplication; // below 1
    float tampering;         // the share of messages that an altered copy precedes
    int64_t dark_until_us;   // until then nothing gets through
    bool sequenced;          // as on ENet: an overtaken unreliable message is lost
    // A bottleneck on the way to the client, headers included. What would wait longer is lost.
    uint32_t down_bytes_per_s; // 0 for none
    int64_t queue_us;
} faults;

typedef struct parcel {
    struct parcel *next;
    int64_t due_us;
    uint64_t number;
    route address; // of the client's end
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
    route address;       // for the parcels that are sent next
    bool reliable_waits; // for now, however long it has been due
    bool behind_bottleneck;
    int64_t bottleneck_free_us;
    uint64_t overflowed;
} lane;

// The reliable channel keeps its order, and pays for each loss with a resend's delay.
void lane_send(lane *l, const faults *f, rng *r, unsigned channel, const uint8_t *bytes,
               size_t size, int64_t now_us);

// The next parcel that is due, for the caller to free, or NULL.
parcel *lane_receive(lane *l, const faults *f, int64_t now_us);

void lane_clear(lane *l);

#endif
