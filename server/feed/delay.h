// The queue behind the spectator delay: each tick's frames, compressed while they wait.
#ifndef FEED_DELAY_H
#define FEED_DELAY_H

#include "proto/stream.h"

// Starts zeroed. Ticks pass from `newest` through the sealed blocks to `oldest`.
typedef struct delay_queue {
    stream_buffer newest, oldest;
    size_t oldest_read;
    lockon_tick next_tick; // nothing is due before it
    struct delay_block *first, *last;
    size_t block_bytes;
} delay_queue;

// Returns false without memory, and then holds none of the frames.
bool delay_push(delay_queue *q, lockon_tick tick, stream_bytes frames);

// Takes the oldest tick's frames, valid until the next call, unless they are newer than `due`.
bool delay_pop(delay_queue *q, lockon_tick due, stream_bytes *frames);

size_t delay_bytes(const delay_queue *q);

void delay_free(delay_queue *q);

#endif
