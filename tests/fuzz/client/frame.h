// What the client's game does in each frame. The seeds are recorded with the same, so that the
// server in them answers the very inputs that the target sends.
#ifndef FUZZ_FRAME_H
#define FUZZ_FRAME_H

#include "sdk/core.h"

enum { PACKET_LIMIT_BYTES = 548, FRAME_US = 16667 };

// Updates, reads and checks all that it is shown, and gives an input.
void play_frame(lockon_client *c, int64_t frame);

#endif
