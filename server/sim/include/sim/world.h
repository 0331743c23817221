// The rules of one match, as a pure function of its settings, map, seed and commands.
//
// A world has no clock, does no I/O and allocates nothing after world_create. Pointers that it
// returns stay valid until the next call that changes it.
#ifndef SIM_WORLD_H
#define SIM_WORLD_H

#include "movement/movement.h"
#include "rules/command.h"
#include "rules/evidence.h"

// Rises with any change that gives some settings, seed and commands another world_hash. A replay
// can be simulated again only by the version that recorded it.
enum { SIMULATION_VERSION = 2 };

typedef struct world world;
struct settings;
struct map;
struct navigation;

// The newest ids that have been handed out. A world's own follow on from those in its plan.
typedef struct last_ids {
    lockon_id actor_id, projectile_id;
} last_ids;

typedef struct world_plan {
    const struct settings *settings; // copied
    const struct map *map;           // borrowed for the life of the world
    const char *match_id;
    uint64_t seed;
    lockon_tick first_tick;
    uint32_t player_capacity; // seats; the world adds room for its own NPCs
    uint32_t projectile_capacity;
    bool wait_for_start; // play begins with MATCH_START alone, as in a booked match
    last_ids last_ids;   // of the match before, so that its ids are not used again
    // Of the map, for walkers_needed (sim/walkers.h), and borrowed as it is. With NULL there are
    // no paths, and no spawn points but the map's. A retune leaves each class the mesh that it has.
    const struct navigation *navigation;
} world_plan;

// Whether world_create would take the plan, given the memory. It needs no map.
bool world_check_plan(const world_plan *plan, lockon_error *error);

world *world_create(const world_plan *plan, lockon_error *error);
void world_destroy(world *w);

// Runs one tick, applying the commands in order. A command is ignored if it names no seated
// player, has a command_fault, or joins when every seat is taken or held.
void world_step(world *w, const command *commands, size_t count);

// What is wrong with a command in any world, such as a number that is not finite, or NULL.
const char *command_fault(const command *c);

// Gives a spawn the id that it will have, if the next step begins with these orders and then it.
// False if there will be no room for it.
bool world_prepare_spawn(const world *w, const command *orders, size_t count, command *spawn);

// New tuning from the next tick on. Projectiles in flight finish as they began. Fails, changing
// nothing, on what a running match cannot take, such as another tick rate, mode or list of names.
bool world_retune(world *w, const struct settings *settings, lockon_error *error);

// The tick that the next step will run.
lockon_tick world_next_tick(const world *w);

const struct settings *world_settings(const world *w);

// The phase of the match or, in a pause, the one that a resume returns to.
lockon_match_phase world_phase_in_progress(const world *w);

// Rises each time that play begins in a round, also in one that is restarted.
uint32_t world_rounds_begun(const world *w);

last_ids world_last_ids(const world *w);

// Whether the player would add a death to its record by leaving in the next tick.
bool world_leaving_costs_a_death(const world *w, lockon_id player_id);

// How many people the mode waits for.
uint32_t world_players_needed(const world *w);

// How many sides have a player's seat, held ones included: 0, 1, or 2 for more. If it is one,
// `team` is that side's team.
uint32_t world_count_sides(const world *w, uint32_t *team);

// What the last step gave. Actors include the dead, until they respawn; players include NPCs and
// held seats. Modes without teams have none. No event is left out, provided that the step was given
// at most MAX_COMMANDS_A_SEAT commands for each seat, and MAX_ORDERS more.
const lockon_event *world_events(const world *w, size_t *count);
const lockon_actor *world_actors(const world *w, size_t *count);
const lockon_player *world_players(const world *w, size_t *count);
const lockon_team *world_teams(const world *w, size_t *count);
const lockon_match *world_match(const world *w);
const lockon_named_value *world_values(const world *w, size_t *count);
size_t world_projectile_count(const world *w);
lockon_projectile world_projectile(const world *w, size_t index);

// These return NULL for an id that is not in the world.
// With the barriers that stand. It lasts as long as the world, and changes only in a step or a
// copy.
const map *world_map(const world *w);

const lockon_actor *world_find_actor(const world *w, lockon_id actor_id);
const lockon_player *world_find_player(const world *w, lockon_id player_id);
const movement_state *world_movement(const world *w, lockon_id actor_id);

// The profile in force for an actor, with the cone that precision aim leaves of it.
const targeting_profile *world_profile(const world *w, lockon_id actor_id, cone *narrowed);

// The reasons for the last step's event of that index, or NULL if it needs none.
const evidence *world_evidence(const world *w, size_t event_index);

// How the actor's acquisition sees each of the others now: candidates from the best down, then the
// excluded from the nearest miss. Writes at most `capacity` and returns how many; its lock's
// target is always among them. It casts every ray, so it is for tools; it has no effect on the
// world.
size_t world_inspect(const world *w, lockon_id actor_id, candidate_report *out, size_t capacity);

// Makes `to` the same as `from`, which came from the same plan: a save one way, a restore the
// other. Events are not copied.
void world_copy(world *to, const world *from);

// Starts the world's draws afresh, so that copies of one world can each have their own luck.
void world_reseed(world *w, uint64_t seed);

// Over every field that can affect a later tick; the same on every platform.
uint64_t world_hash(const world *w);

// Checks what holds of every world between steps: that its seats, actors, locks, history, attacks,
// projectiles and match agree with one another. False is a bug in the simulation, which `error`
// describes. It is for tests: it reads the whole world, and allocates.
bool world_validate(const world *w, lockon_error *error);

#endif
