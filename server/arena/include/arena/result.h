// How a match went, and each player's part in it.
#ifndef ARENA_RESULT_H
#define ARENA_RESULT_H

#include "arena/setup.h"
#include "wire/messages.h"

enum { MATCH_ENDING_COUNT = NAME_LIST_COUNT(LOCKON_MATCH_ENDS) };

typedef struct player_stats {
    char identity[LOCKON_NAME_BYTES]; // its ticket's player id or, without one, its name
    bool ticketed;
    bool played;            // it has been in this match's world
    bool present;           // it is connected
    close_reason departure; // why its last connection ended
    uint32_t disconnects;
    uint32_t attacks, refused_claims;
    // As the world last had it, but with the kills and deaths of any seat that it gave up earlier
    // in the match. The id and the name are always set.
    lockon_player player;
} player_stats;

// Lent for the length of a call.
typedef struct match_result {
    uint64_t serial;        // with the next, the same in all that is said of one match; from 1
    int64_t opened_wall_us; // when the first of that was said
    const char *match_id;
    uint32_t arena;
    const char *arena_name;
    const setup *setup;
    bool booked;
    lockon_match_end ending;
    const lockon_match *match; // NULL if nobody ever came
    const lockon_team *teams;
    size_t team_count;
    const lockon_named_value *values; // that its script published
    size_t value_count;
    int64_t started_wall_us, ended_wall_us; // the first is 0 if play never began
    lockon_tick played_ticks;               // in rounds, without pauses
    const player_stats *players;            // those with a seat, then those who left theirs
    size_t player_count;
    const lockon_player *seated; // all that the world has now, the server-run included
    size_t seated_count;
    uint32_t unlisted_leavers;   // past MAX_LEAVERS
    struct recording *recording; // or NULL
} match_result;

enum { MAX_LEAVERS = 1024 };

#endif
