// A game's connection to a Lockon server: intent goes in, and the arena to draw comes out.
//
// Each frame: lockon_client_set_input, lockon_client_update, then read. No call blocks but
// lockon_client_connect, which looks up the host, and lockon_client_wait. Use each client from one
// thread at a time.
//
// What a call returns by pointer belongs to the client, and lasts until its next update. Lists are
// read by index from 0 until NULL. Where a call takes a struct and a size, pass its sizeof.
#ifndef LOCKON_CLIENT_H
#define LOCKON_CLIENT_H

#include "lockon/types.h"

#ifdef __cplusplus
extern "C" {
#endif

// The library's release, such as "0.2.0". A binding checks it before any other call, since an older
// library lacks functions and hands out shorter structs. Release 0.1 does not have this function.
LOCKON_API const char *lockon_client_version(void);

typedef struct lockon_client lockon_client;

// All zero, but for the address, joins any arena with no ticket. A ticket's claims take precedence.
typedef struct lockon_client_options {
    const char *address; // "HOST:PORT", or "HOST" for port 7777
    const char *name;
    const char *ticket;     // with its key, as the issuer gave it
    const char *class_name; // ignored if the arena has no such class
    const char *map_cache;  // a directory, which must exist, to keep downloaded maps in
    const char *arena_name; // in place of the number
    uint32_t arena;         // from 1
    uint32_t timeout_ms;    // for the server to answer, and for its silence later; 0 for 5 and 10 s
    bool spectator;
} lockon_client_options;

// Starts to connect. NULL if the options are wrong; a refusal comes later, through the status.
// `now_us` is from any clock that never jumps, the same one in every call.
LOCKON_API lockon_client *lockon_client_connect(const lockon_client_options *options, size_t size,
                                                int64_t now_us, lockon_error *error);

// Leaves the arena and frees the client. Takes NULL.
LOCKON_API void lockon_client_destroy(lockon_client *client);

typedef enum lockon_client_state {
    LOCKON_CLIENT_CONNECTING,
    LOCKON_CLIENT_LOADING, // admitted; fetching the map, or waiting for the first snapshot
    LOCKON_CLIENT_ACTIVE,
    LOCKON_CLIENT_CLOSED, // for good; with a ticket, a new client takes the same seat back
} lockon_client_state;

// Reads what has arrived, sends the inputs that are due, and moves the view to `now_us`.
LOCKON_API lockon_client_state lockon_client_update(lockon_client *client, int64_t now_us);

// For programs with no frames of their own: sleeps until a datagram arrives, or this long.
LOCKON_API void lockon_client_wait(lockon_client *client, uint32_t timeout_ms);

typedef struct lockon_client_status {
    lockon_client_state state;
    // Once closed, why: a word for code, such as "full", "badTicket" or "unreachable", and a line
    // that is safe to show. Until then both are empty.
    const char *reason, *cause;
    float map_progress; // 0 to 1

    uint32_t arena, tick_rate;
    lockon_id player_id; // 0 for a spectator
    lockon_tick tick;    // of the newest snapshot

    float round_trip_ms, jitter_ms;
    float view_delay_ms; // how far behind the newest snapshot the others are drawn
    uint64_t snapshots_expected, snapshots_received;
    uint64_t bytes_sent, bytes_received;       // of messages, without ENet's headers
    uint64_t corrections;                      // snapshots that proved the prediction wrong
    float correction_m;                        // how far off the last of those was
    uint64_t events_dropped, messages_dropped; // because too many were left unread
} lockon_client_status;

LOCKON_API const lockon_client_status *lockon_client_get_status(const lockon_client *client);

// ---- Playing

// The controls as they stand. Call it at any rate: each press goes out once, and the rest holds
// until the next call. An attack gets its claim here, from the view that the last update gave.
LOCKON_API void lockon_client_set_input(lockon_client *client, const lockon_input *input,
                                        size_t size);

// Preferences apply at once, and a class at the next spawn; NULL for either keeps it. False if the
// arena has no such class.
LOCKON_API bool lockon_client_choose(lockon_client *client, const lockon_preferences *preferences,
                                     size_t size, const char *class_name);

// Strafe assist: bends `move` into an orbit of the lock target as far as the server's profile and
// the preferences allow, and away from hazards. `forward` is the camera's heading.
LOCKON_API lockon_vec3 lockon_client_assist_move(lockon_client *client, lockon_vec3 move,
                                                 lockon_vec3 forward);

// ---- The view. The player's own actor is predicted, and has the newest lock that the server sent.
// All others are interpolated, a little in the past. A player gets only what it could see.
//
// An own projectile is listed as soon as it is predicted, and keeps its id to its end, in events
// too. The client makes that id up, so it means nothing to the server or to other clients.

LOCKON_API const lockon_actor *lockon_client_self(lockon_client *client); // NULL without a body
LOCKON_API const lockon_actor *lockon_client_actor(lockon_client *client, size_t index);
LOCKON_API const lockon_actor *lockon_client_find_actor(lockon_client *client, lockon_id id);
LOCKON_API const lockon_projectile *lockon_client_projectile(lockon_client *client, size_t index);
LOCKON_API const lockon_object *lockon_client_object(lockon_client *client, size_t index);

// How long an actor of the view has been in its action, as of the moment at which it is drawn.
LOCKON_API float lockon_client_action_time_s(lockon_client *client, const lockon_actor *actor);

// An actor's marks, in the order of marking, as the server last sent them. A player has only its
// own, and a spectator everybody's.
LOCKON_API const lockon_mark *lockon_client_mark(const lockon_client *client, lockon_id actor_id,
                                                 size_t index);

// The own actor's effects, oldest first, as the server last sent them. Of another actor there are
// only its `effects` and `shield`.
LOCKON_API const lockon_active_effect *lockon_client_active_effect(const lockon_client *client,
                                                                   size_t index);

// The missile warning: each harmful projectile that is aimed at the own actor, from the soonest, as
// of the newest snapshot. Those that are hidden from the player come last, and are not `located`.
LOCKON_API const lockon_missile *lockon_client_missile(lockon_client *client, size_t index);

LOCKON_API const lockon_match *lockon_client_match(lockon_client *client);
LOCKON_API const lockon_team *lockon_client_team(const lockon_client *client, size_t index);
LOCKON_API const lockon_player *lockon_client_player(const lockon_client *client, size_t index);
LOCKON_API const lockon_player *lockon_client_find_player(const lockon_client *client,
                                                          lockon_id id);

// The `data` claim of that player's ticket, or "".
LOCKON_API const char *lockon_client_player_data(const lockon_client *client, lockon_id id);

// What the arena's script has published, in the order in which the keys first came. A `value` event
// tells of a change, but a link that is behind may miss some of those.
LOCKON_API const lockon_named_value *lockon_client_value(const lockon_client *client, size_t index);
LOCKON_API const lockon_value *lockon_client_find_value(const lockon_client *client,
                                                        const char *key);

// By the numbers in actors, projectiles and events. NULL past the last.
LOCKON_API const char *lockon_client_weapon_name(const lockon_client *client, uint32_t weapon);
LOCKON_API const char *lockon_client_class_name(const lockon_client *client, uint32_t class_index);

// By the numbers in objects, actors and events, which count from 1. NULL for 0, and past the last.
LOCKON_API const char *lockon_client_object_name(const lockon_client *client, uint32_t object);
LOCKON_API const lockon_effect *lockon_client_effect(const lockon_client *client, uint32_t effect);

// What a client may know of a weapon. Durations are in ticks of the status's tick_rate.
typedef struct lockon_weapon {
    float damage;  // negative heals
    float range_m; // the farthest that it can hit a still target
    float speed_m_s, radius_m;
    float gravity_m_s2; // above 0 only for a grenade
    int32_t startup_ticks, recovery_ticks, cooldown_ticks, reload_ticks, lifetime_ticks;
    int32_t snapshot_ticks; // into the attack, when its target's position freezes; -1 for never
    float meter_cost;
    int32_t max_marks; // above 0, it fires at its marks, and is refused with none complete
    bool while_dodging;
    uint32_t use_effect, use_object; // what it gives its owner and makes there, or 0
    bool melee;                      // it strikes in person: a swing, lunge, charge or teleport
} lockon_weapon;

// NULL past the last. It lasts until the next call.
LOCKON_API const lockon_weapon *lockon_client_weapon(lockon_client *client, uint32_t weapon);

// What a HUD shows beside the own actor.
typedef struct lockon_hud {
    float meter, full_meter;
    float energy;                                          // the share that is left, 0 to 1
    float cone_horizontal_deg, cone_vertical_deg, range_m; // within which a lock can start
    // The terms of a candidate's score that a client can work out: distance_weight * min(1,
    // near_distance_m / distance) + facing_weight * max(0, aim . direction).
    float distance_weight, facing_weight, near_distance_m;
    float camera_height_m; // above the eye, up to which the server counts lockon_input.camera
} lockon_hud;

// One weapon of the own loadout.
typedef struct lockon_hud_slot {
    uint32_t weapon;
    bool needs_lock;
    bool ready;                 // an attack pressed now should not be refused as busy or noAmmo
    float cooldown_s, reload_s; // left
    int32_t magazine, reserve;  // -1 for unlimited
} lockon_hud_slot;

LOCKON_API const lockon_hud *lockon_client_hud(lockon_client *client);
LOCKON_API const lockon_hud_slot *lockon_client_hud_slot(lockon_client *client, size_t index);

// ---- The map, for a game that has no copy of its own to draw.

typedef struct lockon_triangle {
    lockon_vec3 a, b, c; // those of a box, smoke or hazard run anticlockwise as seen from outside
    lockon_surface kind;
} lockon_triangle;

// Rises with each new map. 0 while there is none.
LOCKON_API uint32_t lockon_client_map_serial(const lockon_client *client);

// A box comes as twelve. It lasts until the next call.
LOCKON_API const lockon_triangle *lockon_client_map_triangle(lockon_client *client, size_t index);

// How far a sphere gets along `motion` before it meets the map or a barrier, 0 to 1. A radius of 0
// casts a ray.
// `surfaces` has the bit 1 << kind for each lockon_surface that stops it.
LOCKON_API float lockon_client_cast(const lockon_client *client, lockon_vec3 from,
                                    lockon_vec3 motion, float radius, uint32_t surfaces);

// ---- Events and messages, each once and in order, as soon as they arrive. These pointers last
// until the next call of the same function. Past 4,096 unread ones the oldest are dropped,
// and the status counts them; but of the last 30 s, up to 131,072 events are kept.

LOCKON_API const lockon_event *lockon_client_next_event(lockon_client *client);

// The own attacks, for their sounds and flashes: each once, and as early as the client knows of it,
// which is at the press if it is predicted. The server's own account still comes as events, so play
// an effect for one or the other. The newest 1,024 unread cues are kept.
//
//   attack, with the verdict ok   An attack begins.
//   attack, with another verdict  One that was cued is taken back, because the server refused it.
//   launched                      A projectile sets off, with the id that it has in the list.
LOCKON_API const lockon_event *lockon_client_next_cue(lockon_client *client);

typedef struct lockon_message {
    lockon_id player_id; // the sender, as the server vouches; 0 for the arena's script
    bool team_only;
    const void *bytes;
    size_t size;
} lockon_message;

LOCKON_API const lockon_message *lockon_client_next_message(lockon_client *client);

// The game's own bytes, to the team or to all. False for a spectator, unless active, or past
// 1,024 bytes. The server drops what is past its own limits on size and rate.
LOCKON_API bool lockon_client_send_message(lockon_client *client, const void *bytes, size_t size,
                                           bool team_only);

// ---- Observing

typedef struct lockon_observer_pose {
    lockon_vec3 position, forward, up;
    float fov_deg;       // vertical
    lockon_id player_id; // whom it follows, or 0
} lockon_observer_pose;

// Tells overlays where a spectator's camera is, so that they line up with its video. Call it each
// frame. Where there are tickets, it takes one with the `observer` claim.
LOCKON_API void lockon_client_set_observer_pose(lockon_client *client,
                                                const lockon_observer_pose *pose, size_t size);

#ifdef __cplusplus
}
#endif

#endif
