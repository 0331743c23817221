// The two views that explain the game to whoever tunes it.
#ifndef PLAY_PANELS_H
#define PLAY_PANELS_H

#include "frame.h"

// Why a lock picks whom it picks, and what the weapon in hand costs in frames.
void training_view_draw(const frame *f);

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

// The state of the link, with a graph of the round trip.
void network_view_draw(const frame *f, const network_history *h);

#endif
