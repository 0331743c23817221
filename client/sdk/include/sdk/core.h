// A client with no socket and no clock: bytes and the time go in, and bytes come out through a
// callback. lockon_client_connect puts one on a transport; bots and the network simulator bring
// their own. All of lockon/client.h but connect and wait works on either kind.
#ifndef SDK_CORE_H
#define SDK_CORE_H

#include "lockon/client.h"
#include "wire/snapshot.h"
#include "wire/welcome.h"

// What the clients of one thread have in common: a decoder's memory, and one copy of each map and
// of each arena's settings. It must outlive them.
typedef struct client_shared client_shared;

client_shared *client_shared_create(void); // NULL without memory
void client_shared_destroy(client_shared *shared);

typedef struct client_plan {
    lockon_client_options options; // all but the address
    // CHANNEL_CONTROL is reliable, CHANNEL_PLAY is not. It must not call back into the client.
    void (*send)(void *context, unsigned channel, const uint8_t *bytes, size_t size);
    void *context;
    client_shared *shared; // NULL for one of its own

    // Each saves processor time. Without prediction the own actor is as the server last sent it,
    // and there are no cues. Without interpolation so are the others, and the own projectiles.
    bool no_prediction, no_interpolation;
    bool own_input_clock; // inputs go out only through client_send_input
    bool plain_snapshots; // it does not ask for the compact coding
} client_plan;

// The timeout for the server's answer runs from `now_us`.
lockon_client *client_create(const client_plan *plan, int64_t now_us, lockon_error *error);

// What the transport reports. `packet_limit_bytes` is its largest unreliable message.
void client_connected(lockon_client *c, size_t packet_limit_bytes, int64_t now_us);
void client_received(lockon_client *c, unsigned channel, const uint8_t *bytes, size_t size,
                     int64_t now_us); // safe on any bytes
void client_disconnected(lockon_client *c, const char *reason, const char *cause); // if still open

// The claim that an honest attack would carry now.
lockon_claim client_claim(lockon_client *c);

// Sends one tick's input now, with those not yet acknowledged. A NULL claim is the honest one.
// Returns its number, from 1, or 0 if the client is not playing.
int64_t client_send_input(lockon_client *c, const lockon_input *input, const lockon_claim *claim);

// The newest snapshot's, whose `input_applied` is such a number. All zero before the first.
const snapshot_header *client_snapshot_header(const lockon_client *c);
const own_state *client_own_state(const lockon_client *c);

// NULL before the welcome. All four can change in any call that takes bytes.
const welcome_message *client_welcome(const lockon_client *c);
const snapshot_decoder *client_decoder(const lockon_client *c);
const arena_summary *client_summary(const lockon_client *c);
const map *client_map(const lockon_client *c); // or while it is being fetched

// The own movement after the newest input, unsmoothed; without prediction, as the server sent it.
const movement_state *client_predicted(const lockon_client *c);

// Those that the server left out to fit a narrow link, and so are not in `snapshots_expected`.
uint64_t client_skipped_snapshots(const lockon_client *c);

// The server's id for a projectile of the lists or events; `id` itself while it has no other.
lockon_id client_server_projectile_id(const lockon_client *c, lockon_id id);

// Messages that were forged, replayed or unexpected, and so ignored.
uint64_t client_ignored_messages(const lockon_client *c);

// Hands a spectator's stream to `tap` as it arrives, in whole frames for stream_unpack, instead of
// turning it into a view and events.
typedef void (*client_stream_tap)(void *context, const uint8_t *frames, size_t size);
void client_tap_stream(lockon_client *c, client_stream_tap tap, void *context);

#endif
