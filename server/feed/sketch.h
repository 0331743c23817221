// A map cut down to what a picture of it needs.
#ifndef FEED_SKETCH_H
#define FEED_SKETCH_H

#include "proto/stream_frame.h"

// Keeps the largest STREAM_MAX_SHAPES boxes and triangles. Returns false without memory.
// Call sketch_free in either case.
bool sketch_map(const map *m, stream_map *sketch);
void sketch_free(stream_map *sketch);

#endif
