// One view of one arena, as the web thread holds it: a log of WebSocket messages that is made once
// and that every spectator reads from its own offset.
#ifndef WEB_CHANNEL_H
#define WEB_CHANNEL_H

#include "stream/stream_print.h"

// Starts zeroed. Offsets count bytes since then, so trimming does not move them.
typedef struct channel {
    stream_printer *printer;
    byte_buffer log;
    uint64_t log_start;
    byte_buffer latest[STREAM_STATE]; // the map, the arena and the match
    uint64_t state_offset;            // of the latest state
    bool has_state;
} channel;

void channel_clear(channel *c);

// Logs one frame as JSON. False if memory ran out.
bool channel_add(channel *c, const stream_frame *frame);

uint64_t channel_end(const channel *c);

// Appends to `out` what a newcomer is sent before it reads on from `state_offset`.
void channel_introduce(const channel *c, byte_buffer *out);

// Whole messages from `offset` on: about `enough_bytes` if there are that many.
stream_bytes channel_read(const channel *c, uint64_t offset, size_t enough_bytes);

// Forgets what comes before `offset`, except what a newcomer needs.
void channel_trim(channel *c, uint64_t offset);

#endif
