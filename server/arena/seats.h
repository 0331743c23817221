// An arena's seats, and the commands that keep its world in step with them.
#ifndef ARENA_SEATS_H
#define ARENA_SEATS_H

#include "guest.h"

typedef enum seat_state {
    SEAT_FREE,
    SEAT_KEPT,    // for a player who is away: held by the rules, or reserved by a booking
    SEAT_OFFERED, // its guest has been welcomed, and may be fetching the map
    SEAT_TAKEN,
} seat_state;

// A seat says what should be so. Each tick, seats_command tells the world the difference.
typedef struct seat {
    seat_state state;
    guest *guest;
    uint32_t last_ip;   // of its guest, or of the one before
    lockon_id world_id; // whom the world has in it, or holds it for
    bool world_present;
    bool evicts; // that player is to be removed; the seat may have changed hands already
    bool rostered;
    bool yields; // its player left on purpose, so a newcomer may have it
    bool choice_changed;
    choose_command choice;
    char team[LOCKON_NAME_BYTES]; // from the roster
    player_stats stats;
    uint32_t earlier_kills, earlier_deaths; // which the world has forgotten
} seat;

typedef struct seating {
    host_context *host;
    const settings *rules;      // as the arena is set up
    const world *world;         // of its match; NULL until somebody has come
    uint32_t withdrawn_classes; // from its map
    seat *seats;
    uint32_t size, used;
    player_stats *leavers; // of this match
    uint32_t leaver_count, unlisted_leavers;
} seating;

// Its size, or less in a mode such as a duel.
uint32_t seats_limit(const seating *t);

enum { COMMANDS_A_SEAT = 3 }; // a leave, a join or a choice, and an input
seat *seats_find(const seating *t, const char *identity, bool ticketed);
// A free seat or, failing that, one that yields. NULL if the arena is full.
seat *seats_find_vacant(const seating *t);
void seat_assign(seating *t, seat *s, const char *identity, bool ticketed);
void seat_vacate(seating *t, seat *s, close_reason reason, bool booked);
void seat_free(seating *t, seat *s);
// Stops holding the seat of a player who is away. False if nothing was held.
bool seat_revoke(seating *t, seat *s, close_reason reason);
player_stats seat_stats(const seating *t, const seat *s);
uint32_t seats_count(const seating *t, seat_state state);

// Writes at most COMMANDS_A_SEAT for each seat. Call seats_follow_world after the step.
size_t seats_command(seating *t, command *out);
void seats_follow_world(seating *t);

// Frees the seats of those who are away, and clears all stats. The world is still needed for it.
void seats_forget_match(seating *t);

#endif
