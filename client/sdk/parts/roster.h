// Who is in the match, and how it stands. All zero is empty.
#ifndef ROSTER_H
#define ROSTER_H

#include "auth/ticket.h"
#include "wire/messages.h"

typedef struct roster_entry {
    lockon_player player;
    char *data;  // its ticket's, or NULL
    bool listed; // false while only its data has come
} roster_entry;

typedef struct roster {
    roster_entry *entries; // the listed ones first
    size_t count, listed_count, capacity;
    lockon_team *teams;
    size_t team_count, team_capacity;
    lockon_match match, match_now; // as sent, and with its clock brought up to date
    lockon_tick match_tick;
    lockon_named_value *values;
    size_t value_count, value_capacity;
} roster;

// Each returns false if the message is malformed, or without memory.
bool roster_take_players(roster *all, pack_reader *r);
bool roster_take_data(roster *all, pack_reader *r);
bool roster_take_match(roster *all, pack_reader *r);
bool roster_take_values(roster *all, pack_reader *r);

// The same changes, from elsewhere.
bool roster_put_player(roster *all, const lockon_player *player);
void roster_unlist_all(roster *all);
bool roster_put_match(roster *all, lockon_tick tick, const lockon_match *match,
                      const lockon_team *teams, size_t team_count);
bool roster_put_values(roster *all, bool complete, const lockon_named_value *values, size_t count);

roster_entry *roster_find(const roster *all, lockon_id id); // or NULL

// The match with its clock run on to `tick`. It lasts until the next call.
const lockon_match *roster_match_at(roster *all, lockon_tick tick);

void client_roster_free(roster *all);

#endif
