// Who may watch on the HTTP port. The web thread asks, so the gate keeps its own copy of all that
// it needs from the tick thread.
#ifndef DAEMON_GATE_H
#define DAEMON_GATE_H

#include "arena/admin.h"
#include "web/web.h"

typedef struct gate gate;

// NULL without memory.
gate *gate_create(uint32_t arena_count);
void gate_destroy(gate *g);

void gate_set_policy(gate *g, const host_policy *policy);

// Call after each tick. Viewers whose tickets were for a match that is now over are dismissed.
void gate_follow_matches(gate *g, const host *h, web *w);

// Dismisses those who watch on the ticket of a player that these bans name.
void gate_expel(web *w, const ban_list *bans);

// web_plan.admit, with the gate as its context.
bool gate_admit(void *context, uint32_t arena, const char *pass, feed_view *view, uint64_t *tag,
                lockon_error *refusal);

#endif
