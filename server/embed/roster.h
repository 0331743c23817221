// Who has a seat once the waiting commands have run, so that each call can be checked at once.
#ifndef EMBED_ROSTER_H
#define EMBED_ROSTER_H

#include "sim/world.h"

typedef struct roster_entry {
    lockon_id player_id;
    bool present; // otherwise its seat is held
} roster_entry;

typedef struct roster {
    roster_entry *entries; // in order of id, with room for every seat
    size_t count;
} roster;

// NULL if it has no seat.
roster_entry *roster_find(const roster *r, lockon_id player_id);

// A newcomer, for whom there must be room, or one whose seat is held.
void roster_arrive(roster *r, lockon_id player_id);

void roster_remove(roster *r, roster_entry *m);

// After a step: forgets the held seats that the world has freed.
void roster_expire(roster *r, const world *w);

void roster_copy(roster *to, const roster *from);

#endif
