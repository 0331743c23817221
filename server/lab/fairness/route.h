// The ways in which a person tries to get out of an attack, with a person's delay and errors.
#ifndef LAB_ROUTE_H
#define LAB_ROUTE_H

#include "duel.h"
#include "math/random.h"

// clang-format off
// A route's number seeds its trials, so a new one goes last.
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
    X(ROUTE_BAIT_AND_JUKE, "baitAndJuke") \
    X(ROUTE_SIDE_DASH, "sideDash") \
    X(ROUTE_BOOST, "boost") \
    X(ROUTE_FLY, "fly") \
    X(ROUTE_FLARE, "flare") \
    X(ROUTE_SMOKE, "smoke") \
    X(ROUTE_CLOAK, "cloak") \
    X(ROUTE_SHIELD, "shield")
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

enum { MAX_ROUTE_STEPS = 16 };

// What a person does at one moment. It lets go of whatever the step before held.
typedef struct route_step {
    // It comes `seconds` after the step before, or the reaction; or that long before the impact.
    bool at_impact;
    float seconds;
    // The way to go from now on. A yaw of 0 is away from the attacker, and each person adds
    // `side_deg` or takes it away.
    bool turns, walks, climbs;
    float yaw_deg, side_deg;
    control_set buttons;
} route_step;

typedef struct route_script {
    char name[LOCKON_NAME_BYTES];
    uint64_t number; // seeds its trials
    route_step steps[MAX_ROUTE_STEPS];
    size_t step_count;
    bool orbits;  // its yaws are from the attacker's present bearing
    bool repeats; // the last step answers every shot, and its yaw is from that shot's heading
} route_script;

// A built-in route, timed for this bench.
route_script route_script_of(route r, const duel *d);

// A bit for each route that the class has the moves for.
uint32_t routes_of_class(const settings *s, const class_settings *class);

// Whether the route of that name tries to get out of the attack, as a designer's own all do.
bool route_evades(const char *name);

// Plays one trial in `w`, whatever its state. The same seed gives the same person and the same
// luck, whatever the weapon.
duel_tally route_trial(const duel *d, world *w, const route_script *script, const reflexes *person,
                       uint64_t seed);

#endif
