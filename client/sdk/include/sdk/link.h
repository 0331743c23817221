// Joins a client to a transport, for programs that stand between the two.
#ifndef SDK_LINK_H
#define SDK_LINK_H

#include "sdk/core.h"
#include "transport/transport.h"

// Tells the client what an event of its transport means.
void client_take_event(lockon_client *c, const transport *t, const transport_event *event,
                       int64_t now_us);

#endif
