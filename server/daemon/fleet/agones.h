// Speaks to the Agones sidecar's REST API, on threads of its own. The tick thread states what is
// true; the link keeps telling the sidecar until it has listened.
#ifndef DAEMON_AGONES_H
#define DAEMON_AGONES_H

#include "lockon/types.h"

// The annotation of an allocation that holds a `book` request.
#define AGONES_BOOKING_KEY "lockon/booking"

typedef struct agones agones;

typedef struct agones_plan {
    uint16_t port; // on loopback
    void *context;
    bool (*healthy)(void *context); // runs on the link's thread
} agones_plan;

typedef struct agones_facts {
    uint32_t players, seats;
    bool in_use;   // from then on the server asks to be Allocated, so that no scale-down takes it
    bool finished; // asks for the shutdown
} agones_facts;

typedef struct agones_reply {
    bool allocated;
    uint64_t failed_calls;
    char *booking; // an annotation not handed out before, for the caller to free; or NULL
} agones_reply;

agones *agones_start(const agones_plan *plan, lockon_error *error);

// A sidecar outlives its game until it hears of the shutdown, so it is told now if it has not been.
void agones_stop(agones *a);

// Never waits for the sidecar.
agones_reply agones_exchange(agones *a, const agones_facts *facts);

// Shows the matchmaker this text, as the annotation agones.dev/sdk-booking. A later one replaces
// it.
void agones_answer_booking(agones *a, const char *text);

#endif
