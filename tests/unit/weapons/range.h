// A firing range: one world, set up from YAML as a scenario is, with a log of its events.
//
// Actors are named by player id, which is also the id of their first life.
#ifndef TESTS_RANGE_H
#define TESTS_RANGE_H

#include <criterion/criterion.h>

#include "sim/armoury.h"
#include "sim/settings.h"

enum { RED = 1, BLUE = 2 };
enum { ME = 1, FOE = 2 };
enum { RANGE_SEATS = 32 };

extern world *range_world;

// Nothing is implied: no floor and no weapons. Replaces the range before it.
void range_open(const char *format, ...) __attribute__((format(printf, 1, 2)));
void range_open_with_pool(uint32_t projectile_capacity, const char *yaml);
void range_close(void);

// The caller frees it.
settings *range_settings(const char *yaml);

const map *range_map(void);

// A posed ball of radius 0.5 that looks along +X from its centre.
lockon_id ball(int32_t team, vec3 position);

// A driven actor of the default class.
lockon_id walker(int32_t team, vec3 feet);

// ME, a red ball at the origin, and FOE, a blue one.
void duel(vec3 foe_position);

// These apply in the next tick.
void order(command c);
void place(lockon_id who, vec3 position);
void set_velocity(lockon_id who, vec3 velocity);
void set_aim(lockon_id who, vec3 aim);
void set_flags(lockon_id who, uint32_t flags);
void set_health(lockon_id who, float health);
void leave(lockon_id who);
void press(lockon_id who, uint32_t buttons);
void hold(lockon_id who, uint32_t buttons);
void fire(lockon_id who, uint32_t slot);

// An attack that claims the lock, and the view, of `age_ticks` ago.
void fire_late(lockon_id who, uint32_t slot, int32_t age_ticks);

void run(int32_t ticks);

// Steps any world, and fails the test unless it is then valid.
void step_checked(world *w, const command *given, size_t count);

// Fires and runs that tick.
lockon_verdict attempt(lockon_id who, uint32_t slot);

const lockon_actor *actor_of(lockon_id who);
lockon_projectile shot(size_t index);
combat_status status_of(lockon_id who);

size_t count_events(lockon_event_type type);

// Fails the test if there is none.
const lockon_event *nth_event(lockon_event_type type, size_t index);

// The damage events on a victim with that verdict.
size_t count_hits(lockon_id victim, lockon_verdict verdict);

#define V(x, y, z) ((vec3){x, y, z})

#define assert_near(a, b, metres) \
    do { \
        vec3 got_ = (a), wanted_ = (b); \
        cr_assert_leq(vec3_distance(got_, wanted_), metres, "[%g, %g, %g] is not [%g, %g, %g]", \
                      got_.x, got_.y, got_.z, wanted_.x, wanted_.y, wanted_.z); \
    } while (0)

#define assert_equal(a, b) \
    do { \
        double got_ = (double)(a), wanted_ = (double)(b); \
        cr_assert_leq(fabs(got_ - wanted_), 1e-3, #a " is %g, not %g", got_, wanted_); \
    } while (0)

#endif
