// The WebSockets of the HTTP port, on the web thread.
#ifndef WEB_SPECTATORS_H
#define WEB_SPECTATORS_H

#include "server.h"

extern const struct lws_protocols spectator_protocol;

// Turns the inbox into messages, offers them to the spectators and drops those that lag.
void spectators_deliver(web *w);

// Closes each spectator once it has been sent what is queued.
void spectators_dismiss(web *w);

#endif
