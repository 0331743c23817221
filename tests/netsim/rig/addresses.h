// Where a connection's messages come from and go to. It stands in for the transport's part in
// following a client, and for whoever else can see what that client sends.
#ifndef ADDRESSES_H
#define ADDRESSES_H

#include "lane.h"

struct netsim;
struct player;
struct connection;

// Sees every unreliable message as the client sends it, and sends a copy from its own address.
typedef struct copier {
    route at;         // all zero for none
    int64_t delay_us; // until a copy reaches the server, which may be sooner than the original does
    bool answers;     // the server's probes
} copier;

// What the transport knows of a connection.
typedef struct whereabouts {
    route home, target; // its own address, and where it is sent to
    int64_t home_heard_us;
    lane copies;
    uint64_t probes_elsewhere, bytes_elsewhere; // sent to where its client has never been
} whereabouts;

// Gives the player an address that nobody has had. With `same_ip` only the port is new.
void player_move(struct player *p, bool same_ip);

// These put a message on its way, from the client and from the server.
void addresses_send_up(struct player *p, unsigned channel, const uint8_t *bytes, size_t size);
void addresses_send_down(struct netsim *n, struct connection *c, unsigned channel,
                         const uint8_t *bytes, size_t size);

// Hands the host all that is due on the connection.
void addresses_serve(struct netsim *n, struct connection *c);

// The next message for the player's client, to be freed, or NULL. Probes are answered inside.
parcel *addresses_receive(struct player *p);

#endif
