// The real host and real clients in one process, on a virtual clock and a seeded faulty network.
//
// While it runs it checks what must always hold, and keeps the first breach in `failure`: each row
// that a client decodes is the server's, a player gets each of its own events once and in order, no
// switchSeq skips, no view runs backwards, and each client passes its validator.
#ifndef NETSIM_H
#define NETSIM_H

#include "addresses.h"
#include "arena/host.h"
#include "base/error.h"
#include "coverage.h"
#include "onlooker.h"
#include "sdk/core.h"

enum { NETSIM_PLAYERS = 16, NETSIM_CONNECTIONS = 64, NETSIM_WALL_START_S = 1800000000 };

#define MS(count) ((int64_t)(count)*1000)
#define SECONDS(count) ((int64_t)(count)*1000000)

typedef struct netsim netsim;
typedef struct player player;

// Called each frame, after the update; it gives the input.
typedef void (*pilot)(netsim *n, player *p);

typedef struct tally {
    uint32_t taps;              // of the attack button, as the pilot counts them
    uint32_t taps_across_swaps; // those that it made with `swap_unseen`
    uint32_t hits, lock_changes;
    uint32_t checked_rows;
} tally;

typedef struct connection {
    player *player;  // NULL once its client has gone
    bool used, open; // open: as the host sees it
    lane up, down;
    whereabouts where;
} connection;

struct player {
    netsim *net;
    lockon_client *client;
    connection *connection;
    char pass[TICKET_PASS_BYTES];
    faults faults;
    route address; // where it is
    route spoofed; // what it gives as its address instead, unless this is all zero
    copier copier;
    int64_t frame_us, frame_spread_us; // a frame takes frame_us and up to that much more
    int64_t next_frame_us;             // set it ahead for a stall
    bool plain;                        // its snapshots are; at first, one player in three
    bool deaf;                         // it goes on sending, and reads nothing
    bool keeps_events;                 // for the test to read; they go unchecked
    pilot pilot;                       // NULL stands still
    struct cheat *cheat;               // NULL for an honest player
    rng rng;
    tally tally;
    onlooker onlooker;

    lockon_id actor_id; // whose switch_seq is being followed
    uint32_t switch_seq;
    int64_t next_event; // of its own, as the truth counts them; -1 until a new client has had one
    lockon_claim last_claim;
    uint32_t slot;    // that the pilot has selected
    bool swap_unseen; // it has swapped away and back, and its view shows neither swap yet
    lockon_vec3 heading;
    int64_t turn_due_us, tap_due_us;
};

typedef struct netsim_plan {
    uint64_t seed;
    const char *settings;      // YAML, as lockond reads it; NULL for the built-in arena
    const char *script;        // Lua, or NULL
    const char *audited_by;    // the settings that audit.h holds the match to, or NULL
    bool open;                 // no secret, so no tickets
    uint32_t seats;            // 0 for NETSIM_PLAYERS; more leave room for fillers
    size_t packet_limit_bytes; // 0 for ENet's usual
    int64_t start_us;
    lockon_tick first_tick;
    coverage *used; // which every tick adds to; or NULL
} netsim_plan;

struct netsim {
    netsim_plan plan;
    host *host;
    network_settings network;
    int64_t tick_rate;
    uint32_t max_projectiles;
    secrets secrets;
    client_shared *shared;
    struct truth *truth;
    struct audit *audit;
    rng rng;
    int64_t now_us;
    int64_t tick_origin_us, ticks;
    player players[NETSIM_PLAYERS];
    size_t player_count;
    connection connections[NETSIM_CONNECTIONS];
    uint64_t digest; // of every tick's world and every datagram's size and time
    lockon_error failure;
};

// A crowded map, where fights start at once; the wall and the smoke keep culling busy.
#define YARD \
    "map:\n" \
    "  boxes:\n" \
    "    - {min: [-90, -1, -90], max: [90, 0, 90]}\n" \
    "    - {min: [-1, 0, -5], max: [1, 4, -1]}\n" \
    "    - {min: [4, 0, 4], max: [8, 4, 8], kind: smoke}\n" \
    "  spawns: [{position: [-9, 0, 0]}, {position: [9, 0, 0]}, {position: [0, 0, 9]},\n" \
    "           {position: [0, 0, -9]}]\n"

// The rig aborts on a mistake in the test.
netsim *netsim_create(const netsim_plan *plan);
void netsim_destroy(netsim *n);

// Changes the settings, as a reload does. Another map waits for the next match.
void netsim_reload(netsim *n, const char *yaml);

// A valid ticket's claims for the next player, to be changed and passed to netsim_add.
ticket_claims netsim_claims(const netsim *n);

// A player that is yet to connect. NULL claims are the valid ones.
player *netsim_add(netsim *n, const ticket_claims *claims);

// Connects a new client. An earlier one vanishes without a word, and its session lingers.
// `plan` may be NULL.
void netsim_connect(netsim *n, player *p, const client_plan *plan);

// netsim_add and netsim_connect.
player *netsim_join(netsim *n, faults f, pilot flown_by);

void netsim_run(netsim *n, int64_t duration_us);

// For this long the server neither reads nor ticks, and it does not make the ticks up.
void netsim_stall_server(netsim *n, int64_t duration_us);

void netsim_fail(netsim *n, const char *format, ...) PRINTF_LIKE(2, 3);

// Puts a message on the player's connection, as its client does.
void player_send(player *p, unsigned channel, const uint8_t *bytes, size_t size);

const lockon_client_status *player_status(const player *p);

// The server's own record of the player's actor, or NULL.
const lockon_actor *player_actor(const player *p);

// What the server did with the player's attacks, whatever the client has heard.
uint32_t player_judged(const player *p, lockon_verdict verdict);
uint32_t player_all_judged(const player *p);

// Ends every fault, lets the players come to rest, and fails unless every client is then active and
// shows the world as it is.
void netsim_heal(netsim *n);

// Pilots. A fighter hunts, locks, fires and dodges; a wanderer uses every kind of movement; a
// drummer stands and taps attack a dozen times a second; a mech hunts, and takes turns with all
// that it carries.
void pilot_fighter(netsim *n, player *p);
void pilot_wanderer(netsim *n, player *p);
void pilot_drummer(netsim *n, player *p);
void pilot_mech(netsim *n, player *p);
void pilot_at_rest(netsim *n, player *p);

// The fighter's input for this frame, without its attack.
lockon_input pilot_hunt(netsim *n, player *p);

#endif
