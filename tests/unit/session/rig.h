// A real world, room and sessions, and clients that speak the wire to them with no socket.
//
// The rig aborts if the server sends what a client cannot read or what exceeds its MTU, or if a
// decoded record differs from the world. The fuzzer shares it, so it does not use Criterion.
#ifndef RIG_H
#define RIG_H

#include "math/random.h"
#include "replication/room.h"
#include "sim/settings.h"
#include "wire/snapshot.h"

#ifdef RIG_SMALL // for the fuzzer, which copies the whole of it for each input
enum { RIG_PLAYERS = 4, RIG_EVENTS = 1, RIG_PROJECTILES = 128 };
#else
enum { RIG_PLAYERS = 96, RIG_EVENTS = 4096, RIG_PROJECTILES = 1024 };
#endif
enum { RIG_LAG_TICKS = 64, RIG_FIRST_TICK = 1200 };

typedef struct rig_setup {
    settings settings;
    network_settings network;
    map *map;
    map_package package;
} rig_setup;

typedef struct client {
    // What a test may set at any time.
    lockon_input input; // sent each tick; its presses are sent once
    lockon_claim claim; // likewise; with no lock_tick, the newest snapshot's own lock is claimed
    bool silent;        // the rig sends nothing for it
    bool deaf;          // it gets no snapshot
    bool minimal;       // it keeps no baselines
    int32_t ack_period; // above 0, it owns up to one more event only every so many ticks
    float loss;         // of snapshots
    int32_t lag_ticks;  // of its acknowledgements

    struct rig *rig;
    session *session;
    room_member member;
    lockon_id player_id;
    size_t packet_limit_bytes;
    seal seal;
    snapshot_decoder *decoder;
    int64_t input_number;
    acknowledgement acks[RIG_LAG_TICKS];
    int64_t events_acknowledged;

    command taken; // what its session gave the last tick
    snapshot_header header;
    size_t snapshot_bytes; // of the last, sealed
    lockon_event *events;
    size_t event_count; // of those that are kept: the first RIG_EVENTS
    size_t hits_dealt, hits_taken;
    uint32_t received[MESSAGE_UNKNOWN];
    struct {
        uint8_t bytes[MAP_CHUNK_BYTES + 128];
        size_t size;
    } * latest[MESSAGE_UNKNOWN]; // the last of each type
} client;

typedef struct rig {
    const rig_setup *setup;
    session_hub hub;
    secrets secrets;
    room *room;
    world *world;
    unpacker *unpacker;
    rng random;
    int64_t now_us;
    command commands[4 * RIG_PLAYERS];
    size_t command_count;
    client clients[RIG_PLAYERS];
    uint32_t client_count;
} rig;

// `yaml` is laid over the built-in arena.
rig_setup *rig_setup_load(const char *yaml);
void rig_setup_free(rig_setup *setup);

rig *rig_create(const rig_setup *setup);
void rig_destroy(rig *r);
void rig_restart_world(rig *r, const char *match_id); // with nobody in it
void rig_require_tickets(rig *r);

// A connection that has said nothing.
client *rig_connect(rig *r, size_t packet_limit_bytes);

// Says hello, with a ticket if `claims` is not NULL, and takes up the challenge. False on a
// refusal.
bool client_greet(client *c, const ticket_claims *claims, uint32_t features);

// Proves, is admitted as that player and takes its seat. The world hears nothing of it.
void client_sit(client *c, lockon_id player_id);

// All of the above, and an actor that is posed there from the next tick on.
client *rig_join(rig *r, int32_t team, vec3 position);

void rig_command(rig *r, command c); // for the next tick
void rig_run(rig *r, int ticks);

void client_spawn(client *c, int32_t team, vec3 position, bool posed);
void client_set(client *c, set_command set);
size_t client_seal(client *c, unsigned channel, const pack_writer *body, uint8_t *out);
session_request client_send_raw(client *c, unsigned channel, const uint8_t *bytes, size_t size,
                                int64_t now_us);
session_request client_send(client *c, unsigned channel, const pack_writer *body);
void client_send_inputs(client *c, const input_message *message);
pack_reader client_latest(const client *c, message_type type); // until the rig is used again
const lockon_actor *client_actor(const client *c);             // as the world has it

// From what it has decoded. NULL if the actor is not in its view.
const int32_t *client_row(const client *c, const client *of, lockon_tick *tick);
size_t client_count_rows(const client *c, table_id table);
size_t client_count_events(const client *c, lockon_event_type type);

#endif
