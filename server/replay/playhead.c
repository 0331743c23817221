#include "replay/playhead.h"

#include <assert.h>
#include <stdlib.h>

// The kinds whose latest frame describes the present.
enum { LASTING_KINDS = STREAM_STATE + 1 };

// For a chunk: where the latest frame of each kind before it is.
typedef struct landmark {
    replay_mark chunk;
    replay_mark latest[LASTING_KINDS];
} landmark;

struct playhead {
    replay *replay;
    byte_buffer landmarks;
    lockon_tick tick, last_tick;
    byte_buffer latest[LASTING_KINDS];
    byte_buffer closing; // played with the last tick
};

static void index_chunks(playhead *p) {
    landmark now = {.chunk.offset = 0};
    replay_tick tick;
    while (replay_next(p->replay, &tick)) {
        replay_mark mark = replay_get_mark(p->replay);
        if (mark.offset != now.chunk.offset) {
            now.chunk = mark;
            buffer_append(&p->landmarks, &now, sizeof now);
        }
        stream_bytes frame;
        for (uint32_t kind; stream_split(&tick.frames, &frame, &kind);)
            if (kind < LASTING_KINDS) now.latest[kind] = mark;
    }
    p->last_tick = replay_next_tick(p->replay) - 1;
    stream_bytes closing = replay_closing_frames(p->replay);
    buffer_append(&p->closing, closing.data, closing.size);
}

playhead *playhead_create(replay *r) {
    playhead *p = calloc(1, sizeof *p);
    if (!p) return NULL;
    p->replay = r;
    index_chunks(p);
    p->tick = p->last_tick;
    if (!p->landmarks.failed && !p->closing.failed) return p;
    playhead_destroy(p);
    return NULL;
}

void playhead_destroy(playhead *p) {
    if (!p) return;
    buffer_free(&p->landmarks);
    buffer_free(&p->closing);
    for (size_t kind = 0; kind < LASTING_KINDS; kind++) buffer_free(&p->latest[kind]);
    free(p);
}

lockon_tick playhead_tick(const playhead *p) {
    return p->tick;
}

lockon_tick playhead_last_tick(const playhead *p) {
    return p->last_tick;
}

stream_bytes playhead_latest(const playhead *p, stream_kind kind) {
    assert((int)kind < LASTING_KINDS);
    return (stream_bytes){p->latest[kind].data, p->latest[kind].size};
}

static void remember(playhead *p, stream_bytes frames, uint32_t kinds) {
    stream_bytes frame;
    for (uint32_t kind; stream_split(&frames, &frame, &kind);) {
        if (kind >= LASTING_KINDS || !(kinds >> kind & 1)) continue;
        p->latest[kind].size = 0;
        buffer_append(&p->latest[kind], frame.data, frame.size);
    }
}

static void play(playhead *p, stream_bytes frames, byte_buffer *out) {
    remember(p, frames, UINT32_MAX);
    if (out) buffer_append(out, frames.data, frames.size);
}

bool playhead_step(playhead *p, byte_buffer *out) {
    replay_tick tick;
    if (p->tick >= p->last_tick || !replay_next(p->replay, &tick)) return false;
    p->tick = tick.tick;
    play(p, tick.frames, out);
    if (p->tick == p->last_tick) play(p, (stream_bytes){p->closing.data, p->closing.size}, out);
    return true;
}

static void recall(playhead *p, uint32_t kind, replay_mark chunk) {
    p->latest[kind].size = 0;
    if (chunk.offset == 0) return;
    replay_seek(p->replay, chunk);
    replay_tick tick;
    while (replay_next(p->replay, &tick) && replay_get_mark(p->replay).offset == chunk.offset)
        remember(p, tick.frames, 1u << kind);
}

void playhead_seek(playhead *p, lockon_tick tick, byte_buffer *out) {
    const landmark *at = (const landmark *)p->landmarks.data;
    size_t count = p->landmarks.size / sizeof *at;
    if (count == 0) return;
    for (; count > 1 && at[1].chunk.first_tick <= tick; count--) at++;

    for (uint32_t kind = 0; kind < LASTING_KINDS; kind++) recall(p, kind, at->latest[kind]);
    replay_seek(p->replay, at->chunk);
    p->tick = at->chunk.first_tick - 1;
    while (playhead_step(p, NULL) && p->tick < tick) continue;
    for (size_t kind = 0; kind < LASTING_KINDS; kind++)
        buffer_append(out, p->latest[kind].data, p->latest[kind].size);
}
