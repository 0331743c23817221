// A map cut down to what a spectator is sent.
#ifndef FEED_SKETCH_H
#define FEED_SKETCH_H

#include "stream/stream_frame.h"

// Takes longer than a tick on a large map, so make one for each map and share it. False, with the
// sketch zeroed, without memory.
bool sketch_map(const map *m, stream_map *sketch);

// Leaves it zeroed.
void sketch_free(stream_map *sketch);

#endif
