// What the replay viewer's page, or anyone who reaches its port, asks of `replay serve`.
#ifndef FUZZ_VIEWING_H
#define FUZZ_VIEWING_H

#include "replay/reader.h"

// Indexes the replay from where it is. `query` is a URL's, such as "kinds=kill&step=1", and each
// answer must be JSON whose page is within its total.
void view_replay(replay *r, const char *query);

// A spectator's message, which must leave the course within the replay and its limits.
void steer_replay(const char *text, size_t size);

#endif
