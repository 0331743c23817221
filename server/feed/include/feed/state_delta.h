// States as they wait out the spectator delay: each as its difference from the one before. That is
// half the size of a compressed frame and quicker to make, and while nobody watches, the frame is
// never packed at all. The form is private to one process.
#ifndef FEED_STATE_DELTA_H
#define FEED_STATE_DELTA_H

#include "stream/stream_frame.h"

enum { STATE_TABLES = 3 }; // actors, projectiles and objects

// The last state that one end wrote or read. Starts zeroed.
typedef struct state_chain {
    byte_buffer rows[STATE_TABLES], spare_rows[STATE_TABLES];
    float time_left_s;
    uint32_t written; // since the last that needed none before it
    bool has_state;
} state_chain;

// Replaces what `out` holds. False without memory, and for a state that has to go as a frame: one
// with marks, a frozen target point, or a number too large to come back exactly.
bool state_delta_write(state_chain *c, const stream_state *state, byte_buffer *out);

// Call it when a delta that was written will never be read. The next then needs none before it.
void state_chain_restart(state_chain *c);

// Takes the deltas in the order of their writing. False without memory, and then for a few seconds.
bool state_delta_read(state_chain *c, stream_bytes delta);

// Appends the frame of the state that was last read, if any. It reads as the original's would.
void state_chain_pack(const state_chain *c, lockon_tick tick, byte_buffer *out);

void state_chain_free(state_chain *c);

#endif
