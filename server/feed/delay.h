// The queue behind the spectator delay: each tick's frames, compressed while they wait.
#ifndef FEED_DELAY_H
#define FEED_DELAY_H

#include "stream/stream.h"

// Starts zeroed. Ticks pass from `newest` through the sealed blocks to `oldest`.
typedef struct delay_queue {
    byte_buffer newest, oldest;
    size_t oldest_read;
    lockon_tick next_tick; // nothing is due before it
    struct delay_block *first, *last;
    size_t block_bytes;
} delay_queue;

typedef struct delay_entry {
    lockon_tick play_tick; // by which it falls due; never less than the one before
    lockon_tick tick;      // that its frames carry
    // A state delta, if there is one, belongs between the frames and the later frames.
    stream_bytes frames, state_delta, later_frames;
} delay_entry;

static inline size_t delay_entry_bytes(const delay_entry *e) {
    return e->frames.size + e->state_delta.size + e->later_frames.size;
}

// Returns false without memory, and then holds none of the frames.
bool delay_push(delay_queue *q, delay_entry e);

// Takes the oldest entry, valid until the next call, unless its play tick is later than `due`.
bool delay_pop(delay_queue *q, lockon_tick due, delay_entry *e);

size_t delay_bytes(const delay_queue *q);

void delay_free(delay_queue *q);

#endif
