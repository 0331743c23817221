// The search for inputs that get a target out of an attack.
//
// A change is one of the target's controls, in any tick: a new direction or a button. The
// search covers every plan with no change, then one, then two and so on, latest start first.
#ifndef LAB_ESCAPE_H
#define LAB_ESCAPE_H

#include "duel.h"
#include "jobs.h"

enum { MAX_CHANGES = 6 };

// The buttons that get a body out of the way. A parry or a block only answers a hit.
#define ESCAPE_BUTTONS (CONTROL_BIT(CONTROL_PARRY) - CONTROL_BIT(FIRST_BUTTON))

typedef struct escape_plan {
    size_t max_changes;
    control_set buttons; // those of ESCAPE_BUTTONS that may be pressed
    int32_t first_tick;  // the earliest change
    int32_t step_ticks;  // changes come only in multiples of this
    uint64_t budget;     // ticks of simulation
    size_t threads;      // has no effect on the result
    progress *progress;  // optional
} escape_plan;

// clang-format off
#define ESCAPE_ANSWERS(X) \
    X(ESCAPE_FOUND, "dodgeable") X(ESCAPE_NONE, "noneWithin") X(ESCAPE_UNKNOWN, "unknown")
typedef enum escape_answer { ESCAPE_ANSWERS(LOCKON_ENUMERATOR) } escape_answer;
// clang-format on

extern const name_list escape_answer_names;

typedef struct escape {
    escape_answer answer;
    size_t covered_changes; // every plan with this many changes or fewer is hit
    uint64_t spent;         // of the budget

    // For ESCAPE_FOUND: the fewest changes, starting as late as that many can.
    input_change changes[MAX_CHANGES];
    size_t change_count;
    int32_t last_tick; // in which the attack is beaten
    float clearance_m; // between a projectile and the body at their nearest; INFINITY without one
    bool through;      // the attack met the body while it was invulnerable
} escape;

bool escape_search(const duel *d, const escape_plan *plan, escape *out, lockon_error *error);

// Those of the plan's buttons that the search tries on this bench.
control_set escape_buttons(const duel *d, const escape_plan *plan);

#endif
