// The inside of a client, and what its files ask of each other.
#ifndef STATE_H
#define STATE_H

#include "auth/ticket.h"
#include "base/error.h"
#include "inbox.h"
#include "roster.h"
#include "sdk/core.h"
#include "sized.h"
#include "timeline.h"

enum {
    INPUT_HISTORY = 128, // a second at the highest tick rate
    MAX_WAITING_PRESSES = 8,
    MAX_PLAIN_BYTES = MAX_CLIENT_MESSAGE_BYTES - SEAL_OVERHEAD_BYTES,
};

typedef enum handshake_step {
    AWAIT_CONNECTION,
    AWAIT_CHALLENGE,
    AWAIT_WELCOME,
    WELCOMED,
} handshake_step;

typedef struct handshake {
    handshake_step step;
    hello_message hello; // its ticket is the one below
    char ticket[TICKET_BYTES];
    uint8_t key[SEAL_KEY_BYTES];
} handshake;

typedef struct download {
    uint8_t *bytes;               // NULL unless one is under way
    uint32_t requested, received; // chunks
} download;

// An input with presses, as the game gave it, that waits for the input clock.
typedef struct press {
    lockon_input input;
    lockon_claim claim;
} press;

typedef struct sent_input {
    wire_input wire;
    int64_t sent_us;
} sent_input;

typedef struct inputs {
    lockon_input controls;
    vec3 spawn_aim; // shown in place of the last life's aim, and sent by a game that has none
    press presses[MAX_WAITING_PRESSES];
    uint32_t press_count;
    int64_t newest; // number; input n is at sent[n % INPUT_HISTORY]
    sent_input sent[INPUT_HISTORY];
    int64_t due_us; // of the next
    float steer;    // how much longer than a tick the clock takes between two
    int64_t surplus_since_us;
} inputs;

// The own player after some input.
typedef struct outlook {
    movement_state movement;
    combat_status combat;
} outlook;

typedef struct prediction {
    outlook now;
    int64_t through; // the last input that `now` includes; -1 when it must be worked out afresh
    vec3 previous;   // the position one input earlier
    vec3 error;      // drawn less predicted; a correction lands here, and fades
    uint32_t teleports;
    lockon_id actor_id;
    movement_state *history; // after input n, at n % INPUT_HISTORY; NULL without prediction
} prediction;

typedef struct view {
    bool current;
    lockon_actor *actors;
    lockon_projectile *projectiles;
    size_t actor_count, actor_capacity, projectile_count, projectile_capacity;
    lockon_hud hud;
    lockon_hud_slot slots[MAX_LOADOUT];
    lockon_weapon weapon;
    lockon_triangle triangle;
} view;

struct lockon_client {
    client_plan plan; // without its options' text, which was the caller's
    bool owns_shared;
    char *map_cache;
    struct transport *transport; // only from lockon_client_connect
    char address[128];
    bool updated;

    lockon_client_status status;
    char reason[LOCKON_NAME_BYTES];
    lockon_error cause;
    int64_t created_us, now_us, heard_us, spoke_us;
    size_t packet_limit_bytes;
    uint64_t ignored;

    handshake handshake;
    seal seal;
    welcome_message welcome;
    const arena_summary *summary; // these two are held in plan.shared
    const map *map;
    uint32_t map_serial;
    download download;
    bool joined;
    lockon_preferences preferences;
    char class_name[LOCKON_NAME_BYTES];

    snapshot_decoder *decoder;
    snapshot_header header;
    own_state own;
    lockon_actor self; // as the newest snapshot has it; id 0 without a body
    inputs inputs;
    prediction prediction;
    timeline timeline;
    view view;
    roster roster;
    inbox events, messages;

    client_stream_tap tap;
    void *tap_context;
    int64_t pose_due_us;
    uint32_t state_ticks; // from one of a spectator's states to the next
};

// ---- client.c

// A message on its way out: write its body into `w`.
typedef struct outgoing {
    pack_writer w;
    uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
} outgoing;

pack_writer *outgoing_begin(outgoing *out);
void outgoing_send(lockon_client *c, outgoing *out, unsigned channel); // sealed
void client_send_raw(lockon_client *c, unsigned channel, const uint8_t *bytes, size_t size);

// Ends the connection from this side, and tells the server. Only the first ending counts.
void client_fail(lockon_client *c, close_reason reason, const char *format, ...) PRINTF_LIKE(3, 4);

// Works out whether an open client is loading or active.
void client_note_state(lockon_client *c);

// The parts of lockon_client_update and lockon_client_destroy that know no transport.
void client_advance(lockon_client *c, int64_t now_us);
void client_leave(lockon_client *c);
void client_free(lockon_client *c);

static inline bool client_is_closed(const lockon_client *c) {
    return c->status.state == LOCKON_CLIENT_CLOSED;
}

// ---- handshake.c

bool handshake_prepare(lockon_client *c, const lockon_client_options *options, lockon_error *error);
void handshake_take_unsealed(lockon_client *c, const uint8_t *bytes, size_t size);
bool handshake_take_welcome(lockon_client *c, pack_reader *r);
void handshake_send_join(lockon_client *c); // once the map is there

// ---- receive.c

bool client_keep_event(lockon_client *c, const lockon_event *event); // false without memory

// ---- download.c

void download_start(lockon_client *c); // of the welcome's map, unless a cache has it
bool download_take_chunk(lockon_client *c, pack_reader *r);

// ---- inputs.c

void inputs_take_feedback(lockon_client *c); // after a snapshot
void inputs_run_clock(lockon_client *c);
bool inputs_attack_waits(const lockon_client *c); // pressed, and not yet sent

// How far the input clock is from the last input to the next, 0 to 1.
float inputs_phase(const lockon_client *c);

// ---- prediction.c

void prediction_reconcile(lockon_client *c); // after a snapshot
const outlook *prediction_outlook(lockon_client *c);
void prediction_fade(lockon_client *c, int64_t elapsed_us);
void prediction_place(lockon_client *c, lockon_actor *self);

// Whether the server should find nothing busy or empty in an attack with the next input.
bool prediction_can_attack(const lockon_client *c, const outlook *o, uint32_t slot);

// The class of the own actor, or NULL without one.
const class_summary *client_own_class(const lockon_client *c);

// ---- spectator.c

bool spectator_take_frames(lockon_client *c, pack_reader *r);

#endif
