// Who is playing, the score and the state of the match. They change seldom and can be large, so
// they travel reliably, apart from snapshots.
#ifndef REPLICATION_ROSTER_H
#define REPLICATION_ROSTER_H

#include "recipient.h"

// The players, the match and the published values as they were last sent. Starts zeroed.
typedef struct roster {
    lockon_player *players;
    size_t player_count, player_capacity;
    match_message match;
    lockon_named_value *values;
    size_t value_count, value_capacity;
} roster;

// Sends what has changed, and everything to a newcomer.
void roster_publish(roster *known, recipient_list all, const world *w);

void roster_free(roster *known);

#endif
