// What an operator or a matchmaker can see and do. A call that fails changes nothing.
#ifndef ARENA_ADMIN_H
#define ARENA_ADMIN_H

#include "arena/airtime.h"
#include "arena/host.h"

// clang-format off
#define ADMIN_FAULTS(X) \
    X(ADMIN_OK, "ok") \
    X(ADMIN_MALFORMED, "malformed") \
    X(ADMIN_UNKNOWN_VERB, "unknownVerb") \
    X(ADMIN_INVALID, "invalid") \
    X(ADMIN_UNKNOWN_ARENA, "unknownArena") \
    X(ADMIN_UNKNOWN_MATCH, "unknownMatch") \
    X(ADMIN_UNKNOWN_MAP, "unknownMap") \
    X(ADMIN_UNKNOWN_MODE, "unknownMode") \
    X(ADMIN_UNKNOWN_PLAYER, "unknownPlayer") \
    X(ADMIN_UNKNOWN_BAN, "unknownBan") \
    X(ADMIN_AMBIGUOUS, "ambiguous") \
    X(ADMIN_DUPLICATE_MATCH, "duplicateMatch") \
    X(ADMIN_WRONG_PHASE, "wrongPhase") \
    X(ADMIN_FULL, "full") \
    X(ADMIN_DRAINING, "draining") \
    X(ADMIN_SPOOL_FULL, "spoolFull") \
    X(ADMIN_NO_SECRET, "noSecret") \
    X(ADMIN_BAD_SETTINGS, "badSettings") \
    X(ADMIN_BUSY, "busy") \
    X(ADMIN_FAILED, "failed")
typedef enum admin_fault { ADMIN_FAULTS(LOCKON_ENUMERATOR) ADMIN_FAULT_COUNT } admin_fault;
// clang-format on
extern const name_list admin_fault_names;

// ---- Looking. Pointers last until the host's next call.

typedef struct host_census {
    uint32_t connections, players, spectators;
    uint32_t narrow_links;      // of players
    uint32_t seats, used_seats; // used: by a player, or kept for one
    uint32_t arenas, matches, bookings;
    uint32_t projectiles;
    uint64_t feed_held_bytes, feed_skipped_ticks;
} host_census;

host_census host_take_census(const host *h);

// Whether the connection has been given a seat or a spectator's place.
bool host_is_admitted(const host *h, uint32_t connection);

typedef struct arena_status {
    const char *name;
    const char *match_id; // "" if there is none
    const airtime *airtime;
    lockon_tick tick; // the next to run
    uint32_t size, spectators;
    bool booked;
    const setup *setup;
    const world *world; // NULL while nobody plays
} arena_status;

arena_status host_arena_status(const host *h, uint32_t arena_number);

typedef struct seat_status {
    player_stats stats;
    uint32_t ip;       // while it is present
    session_link link; // likewise
} seat_status;

// `index` is below the arena's size. False for a free seat.
bool host_seat_status(const host *h, uint32_t arena_number, uint32_t index, seat_status *out);

// These give an arena's number, or 0. A name is tried before the text is read as a number.
uint32_t host_find_arena(const host *h, const char *name_or_number);
uint32_t host_find_match(const host *h, const char *match_id);

// ---- Booking

typedef struct roster_entry {
    char player[LOCKON_NAME_BYTES];
    char team[LOCKON_NAME_BYTES]; // may be empty
} roster_entry;

typedef struct booking {
    char match_id[LOCKON_NAME_BYTES];
    uint32_t arena; // 0 for any that is free
    // With none, every ticket for the match is admitted, and the mode's own rules start it.
    uint32_t roster_count;
    roster_entry roster[MAX_PLAYERS];
    double no_show_timeout_s;
    bool start_short; // at the timeout, start with those who came rather than cancel
} booking;

// Where the booking would go now.
admin_fault host_place_booking(const host *h, const booking *b, uint32_t *arena_number,
                               lockon_error *error);

// Books the arena that host_place_booking names. It retains `s`; with NULL, the match is played on
// the arena's own next setup.
admin_fault host_book(host *h, const booking *b, setup *s, lockon_error *error);

// Shows `use` the result that the arena's match would have if the process died now.
void host_lend_standing(host *h, uint32_t arena_number,
                        void (*use)(void *context, const match_result *standing), void *context);

// Takes back the booking with that serial, unless it has had its result, and gives it none.
void host_unbook(host *h, uint32_t arena_number, uint64_t serial);

// ---- Steering

// Takes effect in the next tick.
admin_fault host_steer_match(host *h, uint32_t arena_number, match_command order,
                             lockon_error *error);

typedef struct player_choice {
    char identity[LOCKON_NAME_BYTES];
    lockon_id player_id; // 0 for all of that identity
} player_choice;

// Looks among players and spectators for that identity. Failing that, a `loose` search reads `text`
// as a name, and then as a playerId.
admin_fault host_find_player(const host *h, const char *text, bool loose, player_choice *out,
                             lockon_error *error);

// Their seats are not held. False if none of them was connected or had a seat held.
bool host_kick(host *h, const player_choice *who, const char *cause);

// Throws out whoever these bans name, and holds no seat for them.
void host_expel(host *h, const ban_list *bans);

// The arena plays `next` from its next match on. A running match takes the settings of `tuning`
// (for NULL, of the setup in `next` that has its map's name) at once. If some of that has to wait
// for the next match, the result is false and `deferred` says what.
bool host_set_rotation(host *h, uint32_t arena_number, const rotation *next, setup *tuning,
                       lockon_error *deferred);

// While it is on, no match is booked or begun. Those that are open go on, and can be joined.
void host_hold_matches(host *h, bool on);

// No new match starts and no new player enters. Running and booked matches go on to their ends.
void host_drain(host *h);
bool host_is_draining(const host *h);

// Ends every match now, as LOCKON_ENDED_SHUTDOWN. Spectators stay for the rest of the delayed feed.
void host_abort_matches(host *h);

// No match runs, and every spectator has been sent the last of them.
bool host_is_quiet(const host *h);

#endif
