#include "world/output.h"

#include <assert.h>
#include <stdlib.h>

#include "base/prefetch.h"

// Room for the most that a tick can give. A page of it is resident only once a tick has needed it.
enum {
    EVENTS_A_PROJECTILE = 4, // its end in a new round, and all three of the next in its place
    EVENTS_A_SLOT = 18,      // its locks, attack, rays, hazard, death and new lives
    EVENTS_A_COMMAND = 4, // a join and its new life, and the lock and life that a restart changes
    EVIDENCE_A_SLOT = 8,
    MARKS_A_SLOT = 2 * MAX_MARKS + 1, // each completes or ends, one begins, and all are fired
};

struct output {
    size_t event_count, event_capacity;
    size_t evidence_count, evidence_capacity;
    bool dropped_last;
    // These three have a spare at the end, for a host that sends too many commands.
    lockon_event *events;
    event_veil *veils;
    evidence *evidence;
    uint32_t death_count;
    death *deaths; // one a slot
    size_t actor_count, player_count;
    lockon_actor *actors;
    lockon_player *players;
};

output *output_create(uint32_t slot_capacity, uint32_t projectile_capacity, uint32_t hit_capacity,
                      uint32_t extra_events) {
    output *out = calloc(1, sizeof *out);
    if (!out) return NULL;
    size_t slots = slot_capacity + (size_t)1, commands = MAX_COMMANDS_A_SEAT * slots + MAX_ORDERS;
    out->event_capacity = hit_capacity + EVENTS_A_PROJECTILE * (size_t)projectile_capacity +
                          (EVENTS_A_SLOT + MARKS_A_SLOT) * slots + EVENTS_A_COMMAND * commands;
    out->evidence_capacity = hit_capacity + (EVIDENCE_A_SLOT + MARKS_A_SLOT) * slots + commands;
    out->event_capacity += extra_events;
    out->evidence_capacity += extra_events + projectile_capacity; // any projectile may miss
    out->events = malloc((out->event_capacity + 1) * sizeof *out->events);
    out->veils = malloc((out->event_capacity + 1) * sizeof *out->veils);
    out->evidence = malloc((out->evidence_capacity + 1) * sizeof *out->evidence);
    out->deaths = malloc(slot_capacity * sizeof *out->deaths);
    out->actors = malloc(slot_capacity * sizeof *out->actors);
    out->players = malloc(slot_capacity * sizeof *out->players);
    if (out->events && out->veils && out->evidence && out->deaths && out->actors && out->players)
        return out;
    output_destroy(out);
    return NULL;
}

void output_destroy(output *out) {
    if (!out) return;
    free(out->events);
    free(out->veils);
    free(out->evidence);
    free(out->deaths);
    free(out->actors);
    free(out->players);
    free(out);
}

void output_clear_events(output *out) {
    assert(!out->death_count);
    out->event_count = out->evidence_count = 0;
}

void output_prefetch(const world *w) {
    prefetch(w->output->actors, w->slot_count * sizeof *w->output->actors);
    prefetch(w->output->players, w->slot_count * sizeof *w->output->players);
}

static event_veil *last_veil(const output *out) {
    return &out->veils[out->dropped_last ? out->event_capacity : out->event_count - 1];
}

lockon_event *event_add(world *w, lockon_event_type type, const actor *a) {
    output *out = w->output;
    out->dropped_last = out->event_count >= out->event_capacity;
    lockon_event *event =
        &out->events[out->dropped_last ? out->event_capacity : out->event_count++];
    *event = (lockon_event){.type = type, .tick = w->tick};
    *last_veil(out) = (event_veil){0};
    if (a) {
        event->actor_id = a->pub.id;
        event->player_id = a->pub.player_id;
    }
    return event;
}

lockon_event *event_add_for_seat(world *w, lockon_event_type type, const seat *s, const actor *a) {
    lockon_event *event = event_add(w, type, a);
    event->player_id = s->pub.id;
    event->team = s->pub.team;
    memcpy(event->name, s->pub.name, sizeof event->name);
    return event;
}

void event_add_death(world *w, const actor *victim, assailant killer, uint32_t weapon) {
    lockon_event *died = event_add(w, LOCKON_EVENT_DIED, victim);
    died->other_id = killer.actor_id;
    died->weapon = weapon;
    output *out = w->output;
    assert(out->death_count < w->slot_capacity);
    out->deaths[out->death_count++] =
        (death){victim->pub.player_id, killer.player_id, victim->pub.team};
}

const death *output_take_deaths(world *w, uint32_t *count) {
    *count = w->output->death_count;
    w->output->death_count = 0;
    return w->output->deaths;
}

void event_veil_lock(world *w, overt_lock lock) {
    last_veil(w->output)->lock = lock;
}

void event_withhold(world *w) {
    last_veil(w->output)->withheld = true;
}

const event_veil *event_veil_at(const world *w, size_t index) {
    assert(index < w->output->event_count);
    return &w->output->veils[index];
}

evidence *event_explain(world *w, const actor *a, measurement decisive) {
    output *out = w->output;
    bool fits = !out->dropped_last && out->evidence_count < out->evidence_capacity;
    evidence *reasons = &out->evidence[fits ? out->evidence_count++ : out->evidence_capacity];
    *reasons = (evidence){.event_index = (uint32_t)out->event_count - 1,
                          .profile = a ? a->pub.profile : 0,
                          .decisive = decisive};
    return reasons;
}

void publish_stage(world *w) {
    output *out = w->output;
    out->actor_count = out->player_count = 0;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        if (w->seats[slot].pub.id) out->players[out->player_count++] = w->seats[slot].pub;
        if (w->actors[slot].pub.id) out->actors[out->actor_count++] = w->actors[slot].pub;
    }
}

const lockon_event *world_events(const world *w, size_t *count) {
    *count = w->output->event_count;
    return w->output->events;
}

const lockon_actor *world_actors(const world *w, size_t *count) {
    *count = w->output->actor_count;
    return w->output->actors;
}

const lockon_player *world_players(const world *w, size_t *count) {
    *count = w->output->player_count;
    return w->output->players;
}

static int compare_event_index(const void *wanted, const void *entry) {
    size_t index = *(const size_t *)wanted, other = ((const evidence *)entry)->event_index;
    return (index > other) - (index < other);
}

const evidence *world_evidence(const world *w, size_t event_index) {
    const output *out = w->output;
    return bsearch(&event_index, out->evidence, out->evidence_count, sizeof *out->evidence,
                   compare_event_index);
}
