// One player's snapshot: which records are due, which of those fit, and the message.
#ifndef REPLICATION_COMPOSE_H
#define REPLICATION_COMPOSE_H

#include "recipient.h"

// Room to work in, which a room's recipients use in turn. Starts zeroed; its owner frees `items`.
typedef struct candidate_list {
    struct candidate *items;
    size_t capacity;
} candidate_list;

// Sends it the latest snapshot. Its view must have been culled, and its events routed.
void compose_snapshot(recipient *r, shown_world *shown, const world *w, candidate_list *scratch);

#endif
