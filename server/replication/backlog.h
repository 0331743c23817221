// How many unacknowledged events the players of a room may make it hold.
//
// Each has `eventBacklogBytes` of its own. One volley can be far more than that, and takes seconds
// to send, so beyond it they draw on a reserve that the room shares, for as long as they keep
// acknowledging. Before the reserve runs out, the cause is stemmed: a shooter cannot attack
// until more of its hits have been told, and a victim is spared the events of further hits.
#ifndef REPLICATION_BACKLOG_H
#define REPLICATION_BACKLOG_H

#include "recipient.h"

// Starts zeroed.
typedef struct event_reserve {
    bool is_low;
} event_reserve;

// After each snapshot. Closes those who draw on the reserve and have stopped acknowledging and,
// while it is overdrawn, whoever is the furthest behind.
void backlog_enforce(event_reserve *reserve, recipient_list all, const world *w);

// Whether it is so far behind that it is to get no more events of others' fire.
bool backlog_is_swamped(const event_reserve *reserve, const recipient *r);

// Whether it is swamped by events of its own, and must not attack. No enemy can bring that about.
bool backlog_holds_fire(const event_reserve *reserve, const recipient *r);

#endif
