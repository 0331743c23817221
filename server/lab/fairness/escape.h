// The search for inputs that get a target out of an attack.
//
// A change is a new direction (one of eight, or stopping) or a press of a button, in any tick. The
// search covers every plan with no change, then one, then two and so on, latest start first.
#ifndef LAB_ESCAPE_H
#define LAB_ESCAPE_H

#include "duel.h"
#include "jobs.h"

enum { MAX_CHANGES = 6, ESCAPE_DIRECTIONS = 8 };

#define ESCAPE_BUTTONS (LOCKON_BUTTON_JUMP | LOCKON_BUTTON_SUPER_JUMP | LOCKON_BUTTON_DODGE)

typedef struct escape_plan {
    size_t max_changes;
    uint32_t buttons;   // those of ESCAPE_BUTTONS that may be pressed
    int32_t first_tick; // the earliest change
    int32_t step_ticks; // changes come only in multiples of this
    uint64_t budget;    // ticks of simulation
    size_t threads;     // has no effect on the result
    progress *progress; // optional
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

// "back", "left", "stop" and so on, as the target sees it while it faces the attacker.
const char *escape_direction_name(vec3 move);

#endif
