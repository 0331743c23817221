// A connection as the host knows it, from its arrival in an arena to its leaving.
#ifndef ARENA_GUEST_H
#define ARENA_GUEST_H

#include "context.h"

typedef struct guest {
    room_member member; // without a session while the connection is unused
    uint32_t ip;
    struct roaming *roaming; // NULL until it has proved its key from another address
    uint32_t live_index;
    uint64_t serial; // rises with each connection
    bool admitted;
    struct arena *arena; // from its admission until it is withdrawn
    struct seat *seat;   // NULL for a spectator
    lockon_tick admitted_tick;
    lockon_tick answers_until_tick; // its last packet shows that it is still there until then
    LIST_ENTRY(guest) link;         // among its arena's spectators
    feed_viewer subscription;
    lockon_tick view_end; // where in the feed its ticket's match ended; otherwise 0
} guest;

const char *guest_identity(const guest *g);

// Takes the seat that it was offered or, if it has it, changes its choices.
void guest_join(guest *g, const choose_command *choice);

// Tells it why and frees its seat now. The connection is ended at the end of the tick.
void guest_dismiss(guest *g, close_reason reason, const char *cause);

// The same with a cause to format. Returns NULL, so that a search can end with it.
void *guest_refuse(guest *g, close_reason reason, const char *format, ...) PRINTF_LIKE(3, 4);

bool guest_dismiss_if_banned(guest *g, const ban_list *bans, int64_t now_s);

// Takes a guest whose session has closed out of its arena.
void guest_withdraw(guest *g);

#endif
