// A position in a replay's stream that can jump to any tick.
#ifndef REPLAY_PLAYHEAD_H
#define REPLAY_PLAYHEAD_H

#include "replay/reader.h"

typedef struct playhead playhead;

// Reads all of `r` once to index it, and borrows it. replay_get_ending is meaningful until the
// first seek, which must come before playing. Returns NULL without memory.
playhead *playhead_create(replay *r);
void playhead_destroy(playhead *p);

// The last tick that was played, and the last that there is.
lockon_tick playhead_tick(const playhead *p);
lockon_tick playhead_last_tick(const playhead *p);

// Appends the map, the arena, the match and the latest state, as of `tick` or the nearest end.
void playhead_seek(playhead *p, lockon_tick tick, byte_buffer *out);

// Appends the frames of the next tick. False at the end.
bool playhead_step(playhead *p, byte_buffer *out);

// The latest map, arena, match or state frame; empty if there is none.
stream_bytes playhead_latest(const playhead *p, stream_kind kind);

#endif
