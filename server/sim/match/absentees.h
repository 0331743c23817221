// Players who gave up their seats, which must not cut the wait for a respawn short.
#ifndef SIM_ABSENTEES_H
#define SIM_ABSENTEES_H

#include "world/state.h"

typedef struct absentees absentees;

absentees *absentees_create(void); // free() destroys it
void absentees_copy(absentees *to, const absentees *from);
uint64_t absentees_hash(uint64_t hash, const absentees *list);
void absentees_clear(absentees *list);

// Remembers the wait of a seat that is about to be freed. With no room, the oldest is let off.
void absentee_add(world *w, const seat *s);

// What is left of that wait: 0 for anyone else, and NEVER_TICKS if it lasts for the round.
int32_t absentee_wait_ticks(const world *w, lockon_id player_id);

// The longest that is left of the waits of all who have gone, with or without their seats.
int32_t absentees_longest_wait_ticks(const world *w);

#endif
