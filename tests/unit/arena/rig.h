// A host and real clients in one process, joined by a network that loses nothing.
#ifndef TESTS_ARENA_RIG_H
#define TESTS_ARENA_RIG_H

#include <criterion/criterion.h>

#include "arena/admin.h"
#include "sdk/core.h"

enum { RATE = 60, RIG_IP = 0x0a000001, RIG_CONNECTIONS = 32, MAX_RIG_PLAYERS = 8 };

// Red and blue start in sight of each other, and one hit kills.
#define RANGE \
    "weapons: {hornet: {damage: 500}}\n" \
    "map:\n" \
    "  boxes: [{min: [-30, -1, -30], max: [30, 0, 30]}]\n" \
    "  spawns: [{position: [-5, 0, 0], team: 1}, {position: [5, 0, 0], yaw: 180, team: 2}]\n"

// Zero is one arena of 8 seats that plays the built-in settings, with no tickets.
typedef struct rig_plan {
    const char *yaml;
    const char *second_yaml; // a second setup of the rotation
    uint32_t arenas, size, spectator_capacity;
    bool tickets, last_is_booked_only;
    lockon_tick delay_ticks, first_tick;
    int64_t first_us;
    last_ids last_ids;
    double idle_timeout_s;
} rig_plan;

// A copy of the newest result.
typedef struct kept_result {
    char match_id[LOCKON_NAME_BYTES];
    uint64_t serial;
    lockon_match_end ending;
    uint32_t winner_team;
    lockon_id winner_player_id;
    bool started;
    lockon_tick played_ticks;
    player_stats players[MAX_RIG_PLAYERS];
    size_t player_count;
} kept_result;

extern struct rig {
    host *host;
    ban_list bans;
    bool hears_late; // clients are heard only after the first arena has had its tick
    int64_t wall_us;
    size_t result_count;
    kept_result result;
    size_t standing_count, withdrawn_count;
    uint64_t standing_serial;
    size_t sent_bytes[RIG_CONNECTIONS]; // by connection, in the order in which clients were made
} rig;

void rig_start(rig_plan plan);
void rig_stop(void);
void run(int ticks);
int64_t rig_now_us(void);

// The built-in arena with this laid over it.
setup *setup_of(const char *yaml, const char *map_name);

// These run until the client is playing or refused. With tickets, they sign the claims.
lockon_client *join_as(ticket_claims claims);
lockon_client *join(const char *name);
lockon_client *watch_without_ticket(void);

void drop(lockon_client *c);  // its network fails
void leave(lockon_client *c); // on purpose

// Nothing more passes between it and the host, which is not told.
void silence(lockon_client *c);

// The host stands still for that long, while its clients' packets pile up.
void stall(int ticks);

// Why it was sent away, or "" while it is here.
const char *fate(const lockon_client *c);
lockon_id id_of(const lockon_client *c);

// In arena 1.
const lockon_match *match_now(void);
const lockon_actor *actor_of(const lockon_client *c);
player_stats stats_of(const char *identity);
void steer(match_command order);

// Turns to the other and presses the buttons once.
void press_at(lockon_client *c, const lockon_client *other, uint32_t buttons);

// On the RANGE.
void shoot_down(lockon_client *c, const lockon_client *other);

#define RUN_UNTIL(condition) \
    for (int waited = 0; !(condition); run(1)) \
    cr_assert(waited++ < 60 * RATE, "never" \
                                    " " #condition)

#endif
