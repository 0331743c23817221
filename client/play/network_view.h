// The state of the link, with a graph of the round trip.
#ifndef PLAY_NETWORK_VIEW_H
#define PLAY_NETWORK_VIEW_H

#include "frame.h"

enum { NETWORK_SAMPLES = 64 };

typedef struct network_sample {
    lockon_client_status status;
    int64_t at_us;
    uint64_t frames;
} network_sample;

// All zero has seen nothing.
typedef struct network_history {
    network_sample samples[NETWORK_SAMPLES];
    size_t count;
    uint64_t frames;
} network_history;

// Call it each frame of a game that is active.
void network_history_note(network_history *h, const lockon_client_status *status, int64_t now_us);

void network_view_draw(const frame *f, const network_history *h);

#endif
