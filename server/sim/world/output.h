// What a step gives out: events, their evidence, and the actors and players as hosts see them.
#ifndef SIM_OUTPUT_H
#define SIM_OUTPUT_H

#include "world/actor.h"

typedef struct event_veil {
    overt_lock lock;
    bool withheld;
} event_veil;

// A `died` event as the match takes it. The event itself will not do: it names the killer's actor,
// which may be long gone, and a host that sends too many commands can crowd it out.
typedef struct death {
    lockon_id victim_player_id, killer_player_id;
    uint32_t victim_team;
} death;

typedef struct output output;

// `extra_events` are the most that effects and objects can add to a tick.
output *output_create(uint32_t slot_capacity, uint32_t projectile_capacity, uint32_t hit_capacity,
                      uint32_t extra_events);
void output_destroy(output *out);
void output_clear_events(output *out);
void output_prefetch(const world *w);

// Gathers the actors and players into the arrays that hosts read.
void publish_stage(world *w);

// Appends an event with its type, tick and, unless `a` is NULL, actor and player, for the caller
// to fill in. Never NULL: past the capacity, it is one that nobody reads.
lockon_event *event_add(world *w, lockon_event_type type, const actor *a);

// The same, for an event that has the id, team and name of a seat's player.
lockon_event *event_add_for_seat(world *w, lockon_event_type type, const seat *s, const actor *a);

// Sends `died`, and keeps it for output_take_deaths.
void event_add_death(world *w, const actor *victim, assailant killer, uint32_t weapon);

// The deaths since the last call, oldest first. Call it before any of the dead can spawn again.
const death *output_take_deaths(world *w, uint32_t *count);

// Says what enemies are told of the lock in the event that was added last. By default, nothing.
void event_veil_lock(world *w, overt_lock lock);

// Keeps that event from them altogether.
void event_withhold(world *w);

const event_veil *event_veil_at(const world *w, size_t index);

// Attaches evidence to the event that was added last. Never NULL either.
evidence *event_explain(world *w, const actor *a, measurement decisive);

// Evidence holds times in seconds.
static inline measurement measured_ticks(const world *w, measure what, double ticks, double limit) {
    return (measurement){what, ticks / w->settings.tick_rate, limit / w->settings.tick_rate};
}

#endif
