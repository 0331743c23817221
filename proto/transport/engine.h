// Stock ENet, kept away from the socket: it is handed one datagram at a time, and what it would
// send is taken from it and sent for it.
//
// Left to itself, ENet stops reading at an empty datagram, skips or fails on a long one according
// to its version, ends every later peer's turn at a failed send, answers from whichever address the
// system likes, and visits every peer twice in each call.
#ifndef ENGINE_H
#define ENGINE_H

#include "udp.h"

typedef struct engine {
    ENetHost *host;
    udp *udp;
    size_t peer_count;      // of the host, which is shown fewer during a call
    enet_uint32 local_host; // to send from, during a call
    udp_arrival *arrival;   // likewise
    bool sent;              // during a call
} engine;

// The host's socket now belongs to `u`, and the engine must stay where it is.
void engine_start(engine *e, ENetHost *host, udp *u);

// Has ENet handle the datagram that was just received. True if that gave an event; the host's queue
// may have more.
bool engine_receive(engine *e, udp_arrival *arrival, int64_t now_us, ENetEvent *event);

// Sends all that ENet has for the peer, resends included. A timeout goes to the host's queue.
void engine_send(engine *e, ENetPeer *peer, enet_uint32 local_host, int64_t now_us);

// Tells the peer once that the connection is over, and resets it with no event.
void engine_disconnect(engine *e, ENetPeer *peer, enet_uint32 local_host, enet_uint32 word);

#endif
