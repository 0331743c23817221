#include "connection/rewind.h"

#include <math.h>

enum {
    PERIOD_US = 2000000,
    MAX_ROUND_TRIP_US = 10000000,
    // A client can make its own jitter by holding packets back, so only this much of it counts.
    MAX_JITTER_US = 100000,
};

void rewind_measure(rewind_window *window, int64_t round_trip_us, int64_t now_us) {
    int32_t sample = round_trip_us < 0                   ? 0
                     : round_trip_us > MAX_ROUND_TRIP_US ? MAX_ROUND_TRIP_US
                                                         : (int32_t)round_trip_us;
    if (!window->measured || now_us >= window->period_end_us) {
        window->least_us[1] = window->measured ? window->least_us[0] : sample;
        window->most_us[1] = window->measured ? window->most_us[0] : sample;
        window->least_us[0] = window->most_us[0] = sample;
        window->period_end_us = now_us + PERIOD_US;
        window->measured = true;
    }
    if (sample < window->least_us[0]) window->least_us[0] = sample;
    if (sample > window->most_us[0]) window->most_us[0] = sample;
}

int32_t rewind_round_trip_us(const rewind_window *window) {
    return window->least_us[window->least_us[1] < window->least_us[0]];
}

int32_t rewind_jitter_us(const rewind_window *window) {
    return window->most_us[window->most_us[1] > window->most_us[0]] - rewind_round_trip_us(window);
}

int32_t rewind_ticks(const rewind_window *window, float interpolation_s, uint32_t tick_rate) {
    int32_t jitter_us = rewind_jitter_us(window);
    if (jitter_us > MAX_JITTER_US) jitter_us = MAX_JITTER_US;
    float delay_s = (float)(rewind_round_trip_us(window) + jitter_us) * 1e-6f + interpolation_s;
    return (int32_t)ceilf(delay_s * (float)tick_rate);
}
