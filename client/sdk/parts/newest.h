// The arena as a player's newest snapshot has it, neither predicted nor interpolated.
#ifndef SDK_NEWEST_H
#define SDK_NEWEST_H

#include "session.h"

// All zero but for the session until the first snapshot.
typedef struct newest {
    const client_session *session;
    snapshot_decoder *decoder; // NULL before the welcome
    snapshot_header header;
    own_state own;
    lockon_actor self;  // id 0 without a body
    uint32_t self_slot; // where it was last found
} newest;

// Takes up the snapshot that the decoder has just applied.
void newest_take(newest *n, const snapshot_header *header);

// What is in one of the decoder's slots. An empty one has the id 0.
lockon_actor newest_actor(const newest *n, uint32_t slot);
lockon_projectile newest_projectile(const newest *n, uint32_t slot);
lockon_object newest_object(const newest *n, uint32_t slot);

// The own actor's, or NULL without one.
const class_summary *newest_own_class(const newest *n);
const targeting_profile *newest_own_profile(const newest *n);

#endif
