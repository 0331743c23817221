// How far back a player's claims may reach, as measured from its connection.
#ifndef CONNECTION_REWIND_H
#define CONNECTION_REWIND_H

#include "lockon/types.h"

typedef struct rewind_window {
    // The extremes of the round trip, in this period and in the one before.
    int32_t least_us[2], most_us[2];
    int64_t period_end_us;
    bool measured;
} rewind_window;

void rewind_measure(rewind_window *window, int64_t round_trip_us, int64_t now_us);

// Both are 0 until the first measurement.
int32_t rewind_round_trip_us(const rewind_window *window);
int32_t rewind_jitter_us(const rewind_window *window);

// The age that an honest claim can have on arrival, from a client that draws `interpolation_s`
// late.
int32_t rewind_ticks(const rewind_window *window, float interpolation_s, uint32_t tick_rate);

#endif
