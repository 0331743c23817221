// Lockon's rules inside your own server: acquisition, locks, claims, weapons and the match.
//
// Each tick: give the commands, call lockon_sim_step, then read. A simulation has no clock, does no
// I/O and allocates nothing in a tick, and the same settings, seed and commands give the
// same bits on every platform. Different handles may be used from different threads.
//
// What a call returns by pointer belongs to the simulation, and lasts until its next step, copy or
// retune. Lists are read by index from 0 until NULL. Where a call takes a struct and a size, pass
// its sizeof. A call that fails changes nothing, and says why in `error`, which may be NULL.
#ifndef LOCKON_SIM_H
#define LOCKON_SIM_H

#include "lockon/types.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Settings: the keys of a settings file, in layers. Later ones override earlier ones.

typedef struct lockon_settings lockon_settings;

// Starts from the keys' defaults, with no weapons and no map. A layer that says `extends: arena`
// brings in the built-in ones.
LOCKON_API lockon_settings *lockon_settings_create(lockon_error *error);

// Takes NULL. Simulations keep nothing of the settings that they were made from.
LOCKON_API void lockon_settings_destroy(lockon_settings *layers);

// These check the syntax. Keys and values are checked once all layers are there, by
// lockon_sim_create or lockon_sim_retune. Only a file can name other files.
LOCKON_API bool lockon_settings_add_text(lockon_settings *layers, const char *yaml,
                                         lockon_error *error);
LOCKON_API bool lockon_settings_add_file(lockon_settings *layers, const char *path,
                                         lockon_error *error);

// One key, with its value as a file would have it: ("targeting.default.lockTime", "250 ms").
LOCKON_API bool lockon_settings_set(lockon_settings *layers, const char *key, const char *value,
                                    lockon_error *error);

// Adds to the map. `corners` holds three for each triangle, and is copied.
LOCKON_API bool lockon_settings_add_triangles(lockon_settings *layers, const lockon_vec3 *corners,
                                              size_t triangle_count, lockon_surface kind,
                                              lockon_error *error);

// ---- A simulation

typedef struct lockon_sim lockon_sim;

typedef struct lockon_sim_options {
    uint64_t seed;
    lockon_tick first_tick;
    const char *match_id;
    uint32_t max_players;     // everything that you join, monsters too; 0 for 16, at most 1,024
    uint32_t max_projectiles; // 0 for 1,024, at most 16,384
    bool wait_for_start;      // play begins with LOCKON_SIM_START alone
} lockon_sim_options;

// `options` may be NULL.
LOCKON_API lockon_sim *lockon_sim_create(lockon_settings *layers, const lockon_sim_options *options,
                                         size_t size, lockon_error *error);

// Takes NULL.
LOCKON_API void lockon_sim_destroy(lockon_sim *sim);

// New tuning from the next step on. The map stays. Fails if the tick rate, the mode or a list of
// names differs.
LOCKON_API bool lockon_sim_retune(lockon_sim *sim, lockon_settings *layers, lockon_error *error);

// A second simulation in the same state, to save into or to search with. It shares the map, so
// clone and destroy the members of such a family from one thread at a time.
LOCKON_API lockon_sim *lockon_sim_clone(const lockon_sim *sim, lockon_error *error);

// Saves or restores, without allocating: gives `to` the state and the waiting commands of `from`,
// and no events. Fails unless both are of one family.
LOCKON_API bool lockon_sim_copy(lockon_sim *to, const lockon_sim *from, lockon_error *error);

// Equal on two machines for as long as their simulations agree.
LOCKON_API uint64_t lockon_sim_hash(const lockon_sim *sim);

// ---- Commands. They wait for the next step, which applies them in order; a step has room for
// eight a player. You choose the player ids, from 1 to 2^30 - 1.

typedef struct lockon_sim_join_options {
    const char *name;
    const char *team;       // of match.teams; NULL for the smallest. Only `mode: teams` heeds it
    const char *class_name; // NULL for the first playable one
    bool driven; // the simulation moves it by its input; otherwise you do, with lockon_sim_set
} lockon_sim_join_options;

// Seats a player and spawns its first actor, or brings back one whose seat is held.
LOCKON_API bool lockon_sim_join(lockon_sim *sim, lockon_id player_id,
                                const lockon_sim_join_options *options, size_t size,
                                lockon_error *error);

// With `hold_seat`, its team and score wait for it for match.holdSeat.
LOCKON_API bool lockon_sim_leave(lockon_sim *sim, lockon_id player_id, bool hold_seat,
                                 lockon_error *error);

// Preferences apply at once, and a class at the next spawn; NULL keeps the class.
LOCKON_API bool lockon_sim_choose(lockon_sim *sim, lockon_id player_id,
                                  const lockon_preferences *preferences, size_t size,
                                  const char *class_name, lockon_error *error);

// Bits of lockon_sim_change.fields.
enum {
    LOCKON_CHANGE_POSITION = 1 << 0, // at the start of the tick; the velocity carries it on
    LOCKON_CHANGE_TELEPORT = 1 << 1, // with POSITION: nothing sweeps or rewinds across the jump
    LOCKON_CHANGE_VELOCITY = 1 << 2,
    LOCKON_CHANGE_AIM = 1 << 3,
    LOCKON_CHANGE_FLAGS = 1 << 4,
    LOCKON_CHANGE_THREAT = 1 << 5,
    LOCKON_CHANGE_HEALTH = 1 << 6, // 0 kills
    LOCKON_CHANGE_FULL_HEALTH = 1 << 7,
    LOCKON_CHANGE_BODY = 1 << 8, // radius, height and eye
    LOCKON_CHANGE_TIER = 1 << 9,
    LOCKON_CHANGE_TEAM = 1 << 10,
    LOCKON_CHANGE_CLASS = 1 << 11, // with its body, flags and loadout, and the same share of health
    LOCKON_CHANGE_LOADOUT = 1 << 12,
    LOCKON_CHANGE_AMMO = 1 << 13,
};

typedef struct lockon_sim_change {
    uint32_t fields; // which of the rest to apply
    lockon_vec3 position, velocity, aim;
    uint32_t flags;
    float threat, health, full_health;
    float radius, height, eye;
    lockon_tier tier;
    uint32_t team; // from 1, in the order of match.teams, or LOCKON_NO_TEAM
    const char *class_name;
    const char *const *loadout; // names of weapons, and then NULL; with none, those of its class
    int32_t ammo; // rounds for each weapon that has a magazine: there first, then in its reserve
} lockon_sim_change;

// Replaces parts of the player's living actor. All but the team last only for this life; a posed
// player's next life starts where the last was left, dead or alive.
LOCKON_API bool lockon_sim_set(lockon_sim *sim, lockon_id player_id,
                               const lockon_sim_change *change, size_t size, lockon_error *error);

// Input from somebody whom you trust, such as your own AI: an attack claims the lock as it stands.
// In a step with no input a player keeps what it holds, and presses nothing.
LOCKON_API bool lockon_sim_input(lockon_sim *sim, lockon_id player_id, const lockon_input *input,
                                 size_t size, lockon_error *error);

// Input from a client: an attack is judged by `claim`, which may be `window_ticks` old, and never
// older than rules.maxRewind. An older one, or one that goes back on the actor's last, is judged at
// the oldest tick that is allowed.
LOCKON_API bool lockon_sim_remote_input(lockon_sim *sim, lockon_id player_id,
                                        const lockon_input *input, size_t input_size,
                                        const lockon_claim *claim, size_t claim_size,
                                        int32_t window_ticks, lockon_error *error);

typedef enum lockon_sim_order {
    LOCKON_SIM_START,
    LOCKON_SIM_PAUSE,
    LOCKON_SIM_RESUME,
    LOCKON_SIM_RESTART_ROUND,
    LOCKON_SIM_END,
} lockon_sim_order;

// An order that does not fit the match's phase does nothing.
LOCKON_API bool lockon_sim_control(lockon_sim *sim, lockon_sim_order order, lockon_error *error);

// ---- Your game's rules: the orders that a script of lockond gives. The next step carries them out
// in turn, before its other commands, and has room for 1,024. One about a player, an actor or an
// object that is not there does nothing. Teams count from 1, in the order of match.teams.

// Adds to the round's score of a team or, with LOCKON_NO_TEAM, of a player and its team.
LOCKON_API bool lockon_sim_score(lockon_sim *sim, uint32_t team, lockon_id player_id,
                                 int32_t points, lockon_error *error);

// Ends the round as `script`, won by a team or by a player's side. With neither it is a draw.
LOCKON_API bool lockon_sim_end_round(lockon_sim *sim, uint32_t team, lockon_id player_id,
                                     lockon_error *error);

// Damage with no weapon; a negative amount heals. The actor `source_id`, if any, gets the credit.
LOCKON_API bool lockon_sim_hurt(lockon_sim *sim, lockon_id actor_id, float amount,
                                lockon_id source_id, lockon_error *error);

// Starts one of `effects` on an actor. The actor `source_id`, if any, gets the credit for its harm.
LOCKON_API bool lockon_sim_apply(lockon_sim *sim, lockon_id actor_id, const char *effect,
                                 lockon_id source_id, lockon_error *error);

// Ends that effect before its time, if the actor has it.
LOCKON_API bool lockon_sim_end_effect(lockon_sim *sim, lockon_id actor_id, const char *effect,
                                      lockon_error *error);

// Makes one of `objects`, with its centre at `position` or, for NULL, at that of the actor
// `owner_id`. Returns the id that it will have, or 0.
LOCKON_API lockon_id lockon_sim_spawn_object(lockon_sim *sim, const char *name,
                                             const lockon_vec3 *position, lockon_id owner_id,
                                             lockon_error *error);

// Adds one life of a kind in `enemies`, with its feet at `position` or, for NULL, at a spawn point.
// It joins the side of the actor `owner_id`, if any. Returns the actor id that it will have, or 0.
// The settings must leave room, with rules.maxSpawnedEnemies.
LOCKON_API lockon_id lockon_sim_spawn_enemy(lockon_sim *sim, const char *name,
                                            const lockon_vec3 *position, lockon_id owner_id,
                                            lockon_error *error);

// Ends any object, or takes away an enemy that was spawned so, with no death.
LOCKON_API bool lockon_sim_remove(lockon_sim *sim, lockon_id id, lockon_error *error);

typedef struct lockon_sim_goal {
    // Whose it is: at most one of these. With none, it is every filler's.
    uint32_t team;
    lockon_id player_id, actor_id;
    lockon_id target_id; // an actor or an object, in place of the position
    lockon_vec3 position;
    float radius_m; // how near is near enough; 0 takes the goal away
} lockon_sim_goal;

// Sends the players that the simulation runs somewhere, for the rest of the round.
LOCKON_API bool lockon_sim_set_goal(lockon_sim *sim, const lockon_sim_goal *goal, size_t size,
                                    lockon_error *error);

// Keeps a value for the rest of the match, under one of up to 64 keys, and sends a `value` event if
// that is a change. NULL withdraws it.
LOCKON_API bool lockon_sim_publish(lockon_sim *sim, const char *key, const lockon_value *value,
                                   lockon_error *error);

// ---- Stepping

// Runs one tick, and returns its number.
LOCKON_API lockon_tick lockon_sim_step(lockon_sim *sim);

// ---- What the last step gave

LOCKON_API const lockon_event *lockon_sim_event(const lockon_sim *sim, size_t index);
LOCKON_API const lockon_actor *lockon_sim_actor(const lockon_sim *sim, size_t index);
LOCKON_API const lockon_projectile *lockon_sim_projectile(lockon_sim *sim, size_t index);
LOCKON_API const lockon_object *lockon_sim_object(const lockon_sim *sim, size_t index);
LOCKON_API const lockon_player *lockon_sim_player(const lockon_sim *sim, size_t index);
LOCKON_API const lockon_team *lockon_sim_team(const lockon_sim *sim, size_t index);
LOCKON_API const lockon_match *lockon_sim_match(const lockon_sim *sim);
LOCKON_API const lockon_named_value *lockon_sim_value(const lockon_sim *sim, size_t index);

// An actor's marks, in the order of marking. It lasts until the next call.
LOCKON_API const lockon_mark *lockon_sim_mark(lockon_sim *sim, lockon_id actor_id, size_t index);

// An actor's missile warning: each harmful projectile that is aimed at it, from the soonest. All
// are `located`, hidden or not. It lasts until a call for another actor, or with an index of 0.
LOCKON_API const lockon_missile *lockon_sim_missile(lockon_sim *sim, lockon_id actor_id,
                                                    size_t index);

// NULL for an id that is not there.
LOCKON_API const lockon_actor *lockon_sim_find_actor(const lockon_sim *sim, lockon_id actor_id);
LOCKON_API const lockon_player *lockon_sim_find_player(const lockon_sim *sim, lockon_id player_id);

// An actor's effects, oldest first.
LOCKON_API const lockon_active_effect *lockon_sim_active_effect(const lockon_sim *sim,
                                                                lockon_id actor_id, size_t index);

LOCKON_API uint32_t lockon_sim_tick_rate(const lockon_sim *sim);

// The name of a weapon that an event or an actor gives by number, or NULL.
LOCKON_API const char *lockon_sim_weapon_name(const lockon_sim *sim, uint32_t weapon);

// By the numbers in objects, actors and events, which count from 1. NULL for 0, and past the last.
LOCKON_API const char *lockon_sim_object_name(const lockon_sim *sim, uint32_t object);
LOCKON_API const lockon_effect *lockon_sim_effect(const lockon_sim *sim, uint32_t effect);

// ---- Why. These write lines for people, whose wording may change, cut to fit `capacity`. Like
// snprintf, they return the length of the whole, which is 0 if there is nothing to say.

// The evidence for the event of that index: the measurement that failed, or the best candidates.
LOCKON_API size_t lockon_sim_explain(const lockon_sim *sim, size_t event_index, char *out,
                                     size_t capacity);

// Each other actor's score terms as this one sees it now, or the filter that excludes it.
LOCKON_API size_t lockon_sim_inspect(lockon_sim *sim, lockon_id actor_id, char *out,
                                     size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
