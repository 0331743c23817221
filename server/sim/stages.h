// The stages of a tick that concern actors, locks and the match, and what they share. The stages of
// combat are in combat.h.
#ifndef SIM_STAGES_H
#define SIM_STAGES_H

#include "world/state.h"

// ---- events.c

typedef struct event_veil {
    overt_lock lock;
    bool withheld;
} event_veil;

struct output {
    size_t event_count, event_capacity;
    size_t evidence_count, evidence_capacity;
    bool dropped_last;
    // These three have a spare at the end, for a host that sends too many commands.
    lockon_event *events;
    event_veil *veils;
    evidence *evidence;
    size_t actor_count, player_count;
    lockon_actor *actors;
    lockon_player *players;
};

struct output *output_create(uint32_t slot_capacity, uint32_t projectile_capacity);
void output_destroy(struct output *out);
void output_clear_events(struct output *out);

// Gathers the actors and players into the arrays that hosts read.
void output_publish(world *w);

// ---- commands.c

void commands_stage(world *w, const command *commands, size_t count);

// ---- seats.c

// The slot of a player, or -1. The search starts at `hint`.
int seat_find(const world *w, lockon_id player_id, uint32_t hint);

void seat_join(world *w, lockon_id player_id, const join_command *join);
void seat_leave(world *w, uint32_t slot, bool hold);
void seat_choose(world *w, seat *s, const lockon_preferences *preferences, int32_t class_index);

// Respawns those who are due, and frees the seats that have been held long enough.
void seats_stage(world *w);

// ---- teams.c

uint32_t team_for_newcomer(const world *w, int32_t wanted);

// The team for a seat's next life: a smaller one, if its own has grown too large.
uint32_t team_after_balance(const world *w, const seat *s);

// ---- spawn.c

// A spawn point for the team, away from its enemies if there is one.
map_spawn spawn_choose(world *w, uint32_t team, float radius);

// ---- actors.c

void actor_set_aim(actor *a, vec3 aim);
void actor_set(world *w, actor *a, const set_command *set);
void actors_move_stage(world *w);

// Brings each actor's action up to date, once the tick's damage is done.
void actors_settle_stage(world *w);

// ---- aggro.c

typedef struct grudge {
    float damage, aggro;
} grudge;

// What `a` holds against another now.
grudge aggro_against(const world *w, const actor *a, lockon_id other_id);

// ---- assist.c

// Turns each driven actor to its aim, or towards the target of its hard lock.
void facing_stage(world *w);

// ---- lock.c

// Sight and locks. In a pause, it only ends the locks whose target or owner is no more.
void locks_stage(world *w);

// Ends the lock of an actor that a new life is about to replace.
void lock_retire(world *w, actor *a);

// ---- history.c

void history_record(world *w);
void history_prefetch(const world *w, const actor *a); // for this tick's record

// The actor once `tick` had run, which must be within the rewind; as it stands for this tick.
// All zero before it spawned.
moment history_at(const world *w, const actor *a, lockon_tick tick);

// ---- match.c

void match_create(world *w, const world_plan *plan);
void match_control(world *w, match_command control);

// Moves to the next phase when the one that is running is over. Before movement, so that a new
// round's first tick is a whole one.
void match_begin_tick(world *w);

// Judges the limits, runs the clock and sends the match event.
void match_end_tick(world *w);

void match_score_kill(world *w, const actor *victim, lockon_id killer_player_id);

static inline bool match_is_paused(const world *w) {
    return w->match.pub.phase == LOCKON_MATCH_PAUSED;
}

// Whether a new life may start now, rather than with the next round.
bool match_admits_spawn(const world *w);

#endif
