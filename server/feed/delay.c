#include "delay.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

// Large enough to hold several states, which resemble each other, and small enough to compress in a
// tenth of a millisecond.
enum { BLOCK_BYTES = 8 << 10, ZSTD_LEVEL = 1 };

typedef struct entry {
    lockon_tick play_tick, tick;
    size_t frames_size;
    uint32_t delta_size, later_size;
} entry;

typedef struct delay_block {
    struct delay_block *next;
    lockon_tick first_tick;
    size_t raw_size, size;
    uint8_t bytes[];
} delay_block;

// All of a thread's queues share these, for as long as it lives. They are too large to have one for
// each arena, or to make for each block.
static _Thread_local ZSTD_CCtx *compressor;
static _Thread_local ZSTD_DCtx *decompressor;

static bool have_contexts(void) {
    if (!compressor) compressor = ZSTD_createCCtx();
    if (!decompressor) decompressor = ZSTD_createDCtx();
    return compressor && decompressor;
}

// Gives back the room that a map needed.
static void empty(byte_buffer *b) {
    if (b->capacity > 8 * BLOCK_BYTES) buffer_free(b);
    b->size = 0;
}

// Without memory the ticks stay where they are, uncompressed.
static void seal(delay_queue *q) {
    size_t bound = ZSTD_compressBound(q->newest.size);
    uint8_t *scratch = have_contexts() ? malloc(bound) : NULL;
    if (!scratch) return;
    size_t size =
        ZSTD_compressCCtx(compressor, scratch, bound, q->newest.data, q->newest.size, ZSTD_LEVEL);
    delay_block *block = ZSTD_isError(size) ? NULL : malloc(sizeof *block + size);
    if (block) {
        entry first;
        memcpy(&first, q->newest.data, sizeof first);
        *block =
            (delay_block){.first_tick = first.play_tick, .raw_size = q->newest.size, .size = size};
        memcpy(block->bytes, scratch, size);
        *(q->first ? &q->last->next : &q->first) = block;
        q->last = block;
        q->block_bytes += size;
        empty(&q->newest);
    }
    free(scratch);
}

bool delay_push(delay_queue *q, delay_entry e) {
    entry header = {e.play_tick, e.tick, e.frames.size, (uint32_t)e.state_delta.size,
                    (uint32_t)e.later_frames.size};
    // A map gets a block of its own, so that it is unpacked when it is due. Otherwise every arena
    // would unpack its map in the same tick, for the sake of the states ahead of it.
    if (e.frames.size >= BLOCK_BYTES && q->newest.size > 0) seal(q);
    if (!buffer_reserve(&q->newest, sizeof header + delay_entry_bytes(&e))) return false;
    buffer_append(&q->newest, &header, sizeof header);
    buffer_append(&q->newest, e.frames.data, e.frames.size);
    buffer_append(&q->newest, e.state_delta.data, e.state_delta.size);
    buffer_append(&q->newest, e.later_frames.data, e.later_frames.size);
    if (q->newest.size >= BLOCK_BYTES) seal(q);
    return true;
}

// Refills `oldest`, once it has been read, if something is due.
static void refill(delay_queue *q, lockon_tick due) {
    empty(&q->oldest);
    q->oldest_read = 0;
    delay_block *block = q->first;
    if (!block) {
        byte_buffer spare = q->oldest;
        q->oldest = q->newest;
        q->newest = spare;
        return;
    }
    uint8_t *raw = block->first_tick <= due ? buffer_reserve(&q->oldest, block->raw_size) : NULL;
    if (!raw || !have_contexts() ||
        ZSTD_isError(
            ZSTD_decompressDCtx(decompressor, raw, block->raw_size, block->bytes, block->size)))
        return;
    q->oldest.size = block->raw_size;
    q->first = block->next;
    q->block_bytes -= block->size;
    free(block);
}

bool delay_pop(delay_queue *q, lockon_tick due, delay_entry *e) {
    if (due < q->next_tick) return false;
    if (q->oldest_read == q->oldest.size) refill(q, due);
    if (q->oldest_read == q->oldest.size) return false;
    entry header;
    memcpy(&header, q->oldest.data + q->oldest_read, sizeof header);
    q->next_tick = header.play_tick;
    if (header.play_tick > due) return false;
    const uint8_t *frames = q->oldest.data + q->oldest_read + sizeof header;
    const uint8_t *delta = frames + header.frames_size;
    *e = (delay_entry){header.play_tick,
                       header.tick,
                       {frames, header.frames_size},
                       {delta, header.delta_size},
                       {delta + header.delta_size, header.later_size}};
    q->oldest_read += sizeof header + delay_entry_bytes(e);
    return true;
}

size_t delay_bytes(const delay_queue *q) {
    return q->newest.size + q->block_bytes + (q->oldest.size - q->oldest_read);
}

void delay_free(delay_queue *q) {
    while (q->first) {
        delay_block *next = q->first->next;
        free(q->first);
        q->first = next;
    }
    buffer_free(&q->newest);
    buffer_free(&q->oldest);
}
