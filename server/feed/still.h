// What the delayed view shows while it stands still: its last picture, marked as paused. That is
// how a pause looks in the live view too, so a viewer needs to know only one kind.
#ifndef FEED_STILL_H
#define FEED_STILL_H

#include "stream/stream.h"

// Packed frames. Starts zeroed.
typedef struct still {
    byte_buffer paused_match, state, resumed_match;
} still;

// Makes it from the last `match` and `state` frames that were shown. They are dated `tick`, the
// newest that was, so that the stream never goes back. False without memory or without a state.
bool still_take(still *s, stream_bytes match, stream_bytes state, lockon_tick tick);

// Leaves it zeroed.
void still_free(still *s);

// Appends the match frame as ended at that tick, with no winner, if it is of that match.
void still_end(stream_bytes match, lockon_tick tick, const char *match_id, lockon_match_end end,
               byte_buffer *out);

#endif
