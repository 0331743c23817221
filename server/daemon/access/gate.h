// Who may watch on the HTTP port, and who is watching. The web thread asks, so the gate keeps its
// own copy of all that it needs from the tick thread.
#ifndef DAEMON_GATE_H
#define DAEMON_GATE_H

#include "arena/admin.h"
#include "web/web.h"

typedef struct gate gate;

// NULL without memory.
gate *gate_create(uint32_t arena_count);
void gate_destroy(gate *g); // once the port has stopped

// Starts the HTTP port, with the gate as the judge of its spectators and as the plan's context.
web *gate_open_port(gate *g, web_plan plan, lockon_error *error);

// Spectators whom the new secrets, bans or privacy would not admit are dismissed.
void gate_set_policy(gate *g, const host_policy *policy);

// Call after each tick. Spectators whose tickets were for a match that is now over are dismissed.
void gate_follow_matches(gate *g, const host *h);

// As host_find_player, and failing that among the spectators who have shown a ticket here.
admin_fault gate_find_player(gate *g, const host *h, const char *text, bool loose,
                             player_choice *out, lockon_error *error);

// Dismisses all who watch on that player's tickets.
// False if there was none.
bool gate_kick(gate *g, const player_choice *who, const char *cause);

#endif
