// All the arenas of a process, and who may enter them. It knows no socket and no clock: bytes and
// the time come in as arguments, and bytes go out through callbacks. One thread only.
//
// Arenas are numbered from 1. arena/admin.h has what an operator can see and do.
#ifndef ARENA_HOST_H
#define ARENA_HOST_H

#include "arena/bans.h"
#include "arena/result.h"
#include "feed/feed.h"
#include "replication/room.h"

typedef struct host host;
struct recorder;

// No callback may call back into the host.
typedef struct host_network {
    void *context;
    // CHANNEL_CONTROL is reliable, CHANNEL_PLAY is not.
    void (*send)(void *context, uint32_t connection, uint8_t channel, const uint8_t *bytes,
                 size_t size);
    // Ends a connection once what was sent has gone out. No host_disconnected follows.
    void (*close)(void *context, uint32_t connection);
} host_network;

// Any callback may be NULL.
typedef struct host_observer {
    void *context;
    // A line for the log. `event` is a string constant; the text can hold a client's own.
    void (*note)(void *context, bool warning, const char *event, const char *text);
    // Once for each match that was booked or in which play began, as soon as it is decided.
    void (*result)(void *context, const match_result *result);
    // The result that a match is to have should the process die: once play is under way, and every
    // 30 s from then on. Either `result` or `withdrawn` follows.
    void (*standing)(void *context, const match_result *standing);
    void (*withdrawn)(void *context, const match_result *standing); // it has no result after all
} host_observer;

// What can change while the host runs. The pointers are borrowed until the next host_set_policy.
typedef struct host_policy {
    const network_settings *network; // content_server gives the defaults
    const secrets *secrets;          // NULL admits without tickets
    const char *name, *fleet;        // the audiences of tickets; NULL for the default and for none
    const ban_list *bans;            // may be NULL
    bool private_feed;               // spectators too need a ticket
    bool open_cameras;               // spectators without a ticket may direct the overlay
    double join_timeout_s;           // from the welcome to taking the seat; 0 for no limit
    double idle_timeout_s;           // 0 for no limit
} host_policy;

typedef struct arena_plan {
    const char *name; // may be NULL
    uint32_t size;
    uint32_t projectile_capacity; // 0 follows the size
    bool booked_only;
    bool inspect;      // as in feed_plan
    rotation rotation; // at least one setup, which the host retains; one tick rate throughout
    last_ids last_ids; // its own follow on from these
} arena_plan;

typedef struct host_plan {
    host_network network;
    host_observer observer;
    host_policy policy;
    uint32_t connection_capacity; // connections are numbered below this
    uint32_t spectator_capacity;
    const arena_plan *arenas;
    uint32_t arena_count;
    feed_plan feed;            // its tick rate and `inspect` are filled in for each arena
    struct recorder *recorder; // may be NULL
    uint64_t seed;
    lockon_tick first_tick;
} host_plan;

host *host_create(const host_plan *plan, lockon_error *error);

// Tells nobody and gives no results; host_stop does.
void host_destroy(host *h);

// Its bans stop newcomers; host_expel deals with those who are here.
void host_set_policy(host *h, const host_policy *policy);

// `ip` is in host byte order, and serves bans and the log alone.
void host_connected(host *h, uint32_t connection, uint32_t ip, size_t packet_limit_bytes,
                    int64_t now_us);
void host_received(host *h, uint32_t connection, uint8_t channel, const uint8_t *bytes, size_t size,
                   int64_t now_us);
// Only for speed: the connections that the next two messages are likely to be from. Any will do.
void host_expect(const host *h, uint32_t next, uint32_t after_next);
// `reason` is CLOSE_LEFT if the peer hung up on purpose.
void host_disconnected(host *h, uint32_t connection, close_reason reason, const char *cause);

// The wall time serves only dates, and the expiry of tickets and bans. Set it before receiving.
void host_set_wall_time(host *h, int64_t wall_us);

// Runs one tick of every arena, and sends what it gave.
void host_tick(host *h, int64_t now_us);

// The same an arena at a time: call it until it returns false. In between, the host may be told
// what the network brings, but nothing else.
bool host_tick_next_arena(host *h, int64_t now_us);

// Ends every match with its result, and tells every client why.
void host_stop(host *h, close_reason reason, const char *cause);

feed *host_feed(host *h, uint32_t arena_number);

// NULL while the arena is empty.
const world *host_world(const host *h, uint32_t arena_number);

// Since creation.
typedef struct play_counters {
    uint64_t locks[NAME_LIST_COUNT(LOCKON_LOCK_MODES)]; // new targets
    uint64_t breaks[NAME_LIST_COUNT(LOCKON_BREAK_REASONS)];
    uint64_t lock_failures;
    uint64_t attacks[NAME_LIST_COUNT(LOCKON_VERDICTS)];
    uint64_t damage[NAME_LIST_COUNT(LOCKON_VERDICTS)];
    uint64_t projectiles_ended[NAME_LIST_COUNT(LOCKON_END_CAUSES)];
    uint64_t matches[MATCH_ENDING_COUNT];
    uint64_t script_faults;
    uint64_t script_us[MAX_ARENAS];
} play_counters;

const play_counters *host_play_counters(const host *h);
const session_counters *host_session_counters(const host *h);

#endif
