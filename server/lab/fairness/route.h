// The ways in which a person tries to get out of an attack, with a person's delay and errors.
#ifndef LAB_ROUTE_H
#define LAB_ROUTE_H

#include "duel.h"
#include "math/random.h"

// clang-format off
#define ROUTES(X) \
    X(ROUTE_STAND, "stand") \
    X(ROUTE_STRAFE, "strafe") \
    X(ROUTE_CIRCLE, "circle") \
    X(ROUTE_REVERSE, "reverse") \
    X(ROUTE_BACKDASH, "backdash") \
    X(ROUTE_JUMP, "jump") \
    X(ROUTE_EMPTY_JUMP, "emptyJump") \
    X(ROUTE_DOUBLE_JUMP, "doubleJump") \
    X(ROUTE_SUPER_JUMP, "superJump") \
    X(ROUTE_BAIT_AND_JUKE, "baitAndJuke")
typedef enum route { ROUTES(LOCKON_ENUMERATOR) ROUTE_COUNT } route;
// clang-format on

extern const name_list route_names;

// Each spread is a standard deviation.
typedef struct reflexes {
    double reaction_s, reaction_spread_s; // from the attack's first frame to the first input
    double timing_spread_s;               // of a move that is timed to the attack's arrival
} reflexes;

// A mean of 250 ms, give or take 50, and moves timed to within 60.
extern const reflexes human_reflexes;

// Close to normal, with a deviation of 1, and the same on every machine.
float draw_error(rng *r);

int32_t draw_reaction_ticks(const reflexes *person, uint32_t tick_rate, rng *r);

// Whether a class has the moves that the route needs.
bool route_is_possible(route r, const movement_settings *m);

// Plays one trial in `w`, whatever its state, and returns whether the attack hit. The same seed
// gives the same person, whatever the weapon.
bool route_trial(const duel *d, world *w, route r, const reflexes *person, uint64_t seed);

#endif
