// The ids under which the game knows the own projectiles. A predicted one needs an id before the
// server has given it one, so the client makes that up, and renames the server's to match.
#ifndef SDK_ALIASES_H
#define SDK_ALIASES_H

#include "lockon/types.h"

enum { MAX_ALIASES = 16384 };

typedef struct alias {
    lockon_id server_id, id; // the same for one that was not predicted
    lockon_tick until_tick;  // after which nothing will speak of it
    bool is_shot;            // shots.h draws it, and not the view
} alias;

// All zero is empty.
typedef struct aliases {
    alias *items; // by rising server_id
    size_t count, capacity;
    lockon_id last_made, last_seen;
} aliases;

void aliases_free(aliases *all);

// A new id, far from those that the server is giving out.
lockon_id aliases_make_id(aliases *all);

// It lasts until the next change. NULL if there is none.
alias *aliases_find(const aliases *all, lockon_id server_id);

// For a server's id that has none. False if there is no room.
bool aliases_add(aliases *all, alias added);

// The game's id for one of the server's, and the other way round.
lockon_id aliases_rename(const aliases *all, lockon_id server_id);
lockon_id aliases_server_id(const aliases *all, lockon_id id);

// Drops those that are over by `tick`, once all have been given `paused_ticks` more.
void aliases_expire(aliases *all, lockon_tick tick, lockon_tick paused_ticks);

#endif
