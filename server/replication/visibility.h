// What each player may be shown. Nothing else about the world's positions leaves a room.
#ifndef REPLICATION_VISIBILITY_H
#define REPLICATION_VISIBILITY_H

#include "view.h"

typedef struct culler {
    const shown_world *shown;
    session_hub *hub;
    uint32_t period; // snapshots from one regular test of a pair to the next
    uint32_t opaque; // the MAP_ kinds that hide an enemy

    // Of this snapshot.
    const struct settings *rules;
    uint16_t actor_shown_for;   // after a test that passes: until the next, and the linger
    uint32_t phase;             // which tests are due
    struct actor_sight *actors; // by slot
    struct vantage *vantages;   // likewise
    size_t actor_capacity, vantage_capacity;
} culler;

// It borrows all that it is given, here and below.
void visibility_init(culler *c, const shown_world *shown, session_hub *hub);
void visibility_free(culler *c);
void visibility_set_rules(culler *c, const struct settings *rules);

// For each snapshot: begin, add every view, and then cull each. False without memory.
bool visibility_begin(culler *c, const struct settings *rules);
void visibility_add(culler *c, player_view *v);

// Sets shown_for in all of its sightings.
void visibility_cull(culler *c, player_view *v);

#endif
