// The insides of a host: guests (connections) take seats in arenas.
#ifndef ARENA_STATE_H
#define ARENA_STATE_H

#include "arena/admin.h"
#include "base/error.h"
#include "math/random.h"
#include "replay/recorder.h"
#include "replication/room.h"

typedef struct arena arena;
typedef struct seat seat;

typedef struct guest {
    room_member member; // without a session while the connection is unused
    uint32_t ip;
    uint32_t live_index;
    bool admitted;
    arena *arena; // from its admission until it is withdrawn
    seat *seat;   // NULL for a spectator
    lockon_tick admitted_tick;
    lockon_tick answers_until_tick; // its last packet shows that it is still there until then
    feed_viewer viewer;
    lockon_tick view_end; // where in the feed its ticket's match ended; otherwise 0
} guest;

typedef enum seat_state {
    SEAT_FREE,
    SEAT_KEPT,    // for a player who is away: held by the rules, or reserved by a booking
    SEAT_OFFERED, // its guest has been welcomed, and may be fetching the map
    SEAT_TAKEN,
} seat_state;

// A seat says what should be so. Each tick, seats_command tells the world the difference.
struct seat {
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
};

// What lasts for one match. All zero between matches.
typedef struct match_state {
    char id[LOCKON_NAME_BYTES];
    world *world; // from the first player's arrival
    recording *recording;
    bool booked, has_roster, start_short, start_sent;
    bool opposed; // two sides of a booking have had seats since it stopped waiting
    lockon_tick no_show_tick;
    bool started; // play has begun
    int64_t started_wall_us;
    lockon_tick played_ticks;
    lockon_tick resting_tick; // the last in which no round ran, and so nobody counted as idle
    bool reported;
    uint64_t serial; // 0 until the observer first hears of the match
    int64_t opened_wall_us;
    lockon_tick next_standing_tick;
    bool eventful;                            // it is worth a result and a replay
    lockon_tick attended_ticks, shared_ticks; // until then: with a player in, and with several
    bool order_waits;
    match_command order;
    player_stats *leavers;
    uint32_t leaver_count, unlisted_leavers;
} match_state;

struct arena {
    host *host;
    uint32_t number;
    char name[LOCKON_NAME_BYTES];
    uint32_t size, projectile_capacity;
    bool booked_only;
    rotation rotation;
    uint32_t turn; // in the rotation
    // They differ after a reload, since a match keeps its map but takes new settings.
    setup *terrain, *tuning;
    room *room;
    feed *feed;
    seat *seats;
    uint32_t used_seats, spectators;
    match_state match;
    last_ids last_ids; // of its earlier matches
    // The match that the delayed view may still be showing, and where in the feed it ends.
    char last_match_id[LOCKON_NAME_BYTES];
    lockon_tick last_match_end;
};

struct host {
    host_network network;
    host_observer observer;
    host_policy policy;
    session_hub hub;
    recorder *recorder;
    rng random;
    uint32_t tick_rate;
    lockon_tick tick;
    int64_t wall_us, last_tick_us;
    lockon_tick backlog_until_tick; // packets read before this may have waited out a stall
    bool draining, holds_matches;
    lockon_id last_player_id;
    uint64_t last_match_serial;
    arena *arenas;
    uint32_t arena_count;
    guest *guests; // by connection
    guest **live;  // those in use
    uint32_t guest_capacity, live_count;
    uint32_t spectators, spectator_capacity;
    command *commands; // of the arena that is being stepped
    play_counters counters;
};

#define HOLD_CAUSE "the server starts no match until its results are delivered or collected"

// ---- host.c
void host_note(const host *h, bool warning, const char *event, const char *format, ...)
    PRINTF_LIKE(4, 5);
lockon_tick host_ticks_in(const host *h, double seconds);

// ---- admission.c
void guest_admit(host *h, guest *g);
void guest_join(guest *g, const choose_command *choice);
// Tells it why and frees its seat now. The connection is ended at the end of the tick.
void guest_dismiss(guest *g, close_reason reason, const char *cause);
// Takes a guest whose session has closed out of its arena.
void guest_withdraw(guest *g);
const char *guest_identity(const guest *g);
bool guest_dismiss_if_banned(const host *h, guest *g, const ban_list *bans);

// ---- seats.c
enum { COMMANDS_A_SEAT = 3 }; // a leave, a join or a choice, and an input
seat *seats_find(const arena *a, const char *identity, bool ticketed);
// A free seat or, failing that, one that yields. NULL if the arena is full.
seat *seats_find_vacant(const arena *a);
void seat_assign(arena *a, seat *s, const char *identity, bool ticketed);
void seat_vacate(arena *a, seat *s, close_reason reason);
void seat_free(arena *a, seat *s);
// Stops holding the seat of a player who is away. False if nothing was held.
bool seat_revoke(arena *a, seat *s, close_reason reason);
player_stats seat_stats(const arena *a, const seat *s);
uint32_t seats_count(const arena *a, seat_state state);
size_t seats_command(arena *a, command *out);
void seats_follow_world(arena *a);
void seats_forget_match(arena *a);

// ---- arena.c
bool arena_init(arena *a, const arena_plan *plan, feed_plan feed_base);
void arena_free(arena *a);
bool arena_set_setup(arena *a, setup *terrain, setup *tuning);
// Its size, or less in a mode such as a duel.
uint32_t arena_seat_limit(const arena *a);
void arena_tick(arena *a, int64_t now_us);
void arena_dismiss_players(arena *a, close_reason reason, const char *cause);

// ---- match.c
void match_begin_world(arena *a);
enum { MATCH_COMMANDS = 2 }; // a forfeit and a start
size_t match_command_world(arena *a, command *out);
void match_advance(arena *a);
// Gives the result if it is still owed, and moves the arena on to its next setup.
void match_close(arena *a, match_ending ending);
void match_free(match_state *m);

// ---- tally.c
void tally_events(arena *a);

#endif
