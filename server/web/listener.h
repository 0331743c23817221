// The listening socket, and which of its connections gives way when there are too many.
#ifndef WEB_LISTENER_H
#define WEB_LISTENER_H

#include <libwebsockets.h>

#include "lockon/types.h"

// A displaced connection lingers until the library's next turn, so this many more can be open.
enum { LISTENER_OVERSHOOT = 96 };

// Starts zeroed but for its capacity.
typedef struct listener {
    uint32_t capacity;
    lws_dll2_owner_t yielding; // the next to go is first
    lws_dll2_owner_t kept;
} listener;

// Returns a listening socket and its port, or -1.
int listener_open(const char *address, uint16_t *port, lockon_error *error);

// Hands the library some of the connections that wait at `socket`.
void listener_accept(listener *l, struct lws *socket);

// Puts a connection last among those that give way or, if it is `kept`, beyond their reach.
void listener_place(listener *l, struct lws *connection, bool kept);

// Call when the library destroys a connection.
void listener_forget(struct lws *connection);

#endif
