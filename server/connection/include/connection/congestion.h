// What a player's link carries, as its acknowledgements show, and so when it is sent a snapshot and
// how large a one.
//
// A link is *wide*, and is sent everything, until its delay keeps rising or it loses most of what
// is sent. Then it is sent less than it was delivering. If that helps, the link is *narrow*, and
// its limit creeps up until the queue comes back or the limit no longer matters. If it does not
// help, the delay or the loss was not of the server's making, and the limit is taken back.
//
// By the time that shows, a crowded arena has sent a narrow link a second's worth. So a new link is
// *starting*: it gets every snapshot, but their size grows only as they arrive without delay.
#ifndef CONNECTION_CONGESTION_H
#define CONNECTION_CONGESTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    CONGESTION_HISTORY = 128,     // snapshots
    DATAGRAM_OVERHEAD_BYTES = 38, // IP, UDP and ENet. All sizes and rates here include it
};

typedef enum congestion_phase {
    LINK_STARTING,
    LINK_WIDE,
    LINK_DRAINING,
    LINK_PROBING
} congestion_phase;

// What the acknowledgements of some stretch of time reported.
typedef struct delivery_sum {
    float seconds, bytes, snapshots, lost;
} delivery_sum;

// The round trip, and the part of it that is spent in a queue.
typedef struct delay_gauge {
    int32_t last_us, least_us; // the latest sample, and the least of this period
    int32_t noise_us;          // by how much a sample falls, on average; a filling queue adds none
    int32_t samples;           // that the noise is a mean of
    int32_t base_us[2];        // the least of this few seconds, and of those before
    int32_t base_periods;
    int32_t raised_periods, first_raised_us; // how long it has stood above the base, and from where
    float raised_snapshots;                  // that have arrived in that time
} delay_gauge;

// A lower limit on trial.
typedef struct congestion_cut {
    int64_t from_number;   // the first snapshot under it
    float earlier_limit;   // to go back to; 0 for none
    int32_t count;         // of cuts in a row
    bool deep;             // enough to empty any queue that is the server's own
    float loss;            // that led to it, or 0 if only the delay did
    int32_t last_delay_us; // when its progress was last judged
    delivery_sum since;    // then
} congestion_cut;

typedef struct congestion {
    congestion_phase phase;
    float interval_s; // between snapshots
    int64_t last_sent, last_seen, period_began_us;
    bool tells_losses; // a client that keeps no baselines, or only its newest, does not
    delivery_sum period;
    delay_gauge delay;

    delivery_sum lately, last_second; // fading sums, for the rate and for the loss
    delivery_sum calm;                // likewise, of when it was sent no more than it carries
    float capacity, limit;            // in bytes a second
    congestion_cut cut;
    bool has_long_queue; // it has shown one since it was last wide
    float probed_s, unpinched_s;
    float starting_s; // for so long at most
    bool delayed;     // the latest acknowledgement of a starting link was

    float credit_bytes;
    int64_t credited; // the last snapshot whose time is in the credit
    uint16_t last_bytes;
    bool pinched;                       // the limit has held something back in this period
    uint16_t sizes[CONGESTION_HISTORY]; // by snapshot number; 0 for one that was skipped
} congestion;

void congestion_init(congestion *c, float interval_s);

// How large that snapshot may be: 0 to skip it, and SIZE_MAX on a wide link. Call it once for each.
size_t congestion_allow(congestion *c, int64_t number);

// `bytes` is all that has been sent since the last snapshot, this one included. It may be more than
// was allowed, which later snapshots then pay for.
void congestion_note_sent(congestion *c, int64_t number, size_t bytes);

// Of a snapshot no later than the last that was sent.
bool congestion_skipped(const congestion *c, int64_t number);

// `seen` is newer than any acknowledged before, and `kept` counts back from it.
void congestion_acknowledge(congestion *c, int64_t seen, uint32_t kept, int64_t round_trip_us,
                            int64_t now_us);

static inline bool congestion_is_narrow(const congestion *c) {
    return c->phase == LINK_DRAINING || c->phase == LINK_PROBING;
}

// In bytes a second; 0 unless the link is narrow.
static inline uint32_t congestion_limit(const congestion *c) {
    return congestion_is_narrow(c) ? (uint32_t)c->limit : 0;
}

#endif
