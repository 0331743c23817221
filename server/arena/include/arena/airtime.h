// Where each of an arena's matches lies in its feed, and so what a ticket for one may be shown.
#ifndef ARENA_AIRTIME_H
#define ARENA_AIRTIME_H

#include "lockon/types.h"

// Past this, the oldest is forgotten, and a booked one only if all were booked.
enum { MAX_AIRINGS = 1024 };

typedef struct airing {
    char match_id[LOCKON_NAME_BYTES];
    uint64_t number;  // among the arena's matches, from 1; unlike an id, it is never used again
    lockon_tick from; // the first feed_position that shows nothing of an earlier match
    lockon_tick end;  // the position at which it ended; 0 while it is open
    bool booked;
} airing;

// Starts zeroed.
typedef struct airtime {
    airing *ended; // those that the delayed view has yet to finish, oldest first
    size_t count, capacity;
    uint64_t ended_total;
    lockon_tick next_from;
} airtime;

// Call it as a match closes, with feed_present. Without memory the match is forgotten at once.
void airtime_close_match(airtime *t, const char *match_id, bool booked, bool was_shown,
                         lockon_tick end);

// Forgets the matches that the delayed view has finished.
void airtime_expire(airtime *t, lockon_tick shown);

// The newest match of that id that a live or a delayed ticket may watch, or all zero. `open_id` is
// that of the arena's present match, or "".
airing airtime_find(const airtime *t, const char *open_id, const char *match_id, bool live);

// Whether the match that airtime_find gave that number may still be watched.
bool airtime_lasts(const airtime *t, uint64_t number, bool live);

// Whether a copy is out of date.
static inline bool airtime_differs(const airtime *copy, const airtime *t) {
    return copy->ended_total != t->ended_total || copy->count != t->count;
}

// Without memory, the copy has no ended matches.
void airtime_copy(airtime *to, const airtime *from);

void airtime_free(airtime *t);

#endif
