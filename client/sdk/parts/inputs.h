// From the game's controls to one numbered input a tick, each sent until the server has it.
#ifndef SDK_INPUTS_H
#define SDK_INPUTS_H

#include "newest.h"

enum {
    INPUT_HISTORY = 128, // a second at the highest tick rate
    MAX_WAITING_PRESSES = 8,
};

// An input with presses, as the game gave it, that waits for the input clock.
typedef struct press {
    lockon_input input;
    lockon_claim claim;
} press;

typedef struct sent_input {
    wire_input wire;
    int64_t sent_us;
} sent_input;

typedef struct inputs {
    client_session *session;
    const newest *snapshot;
    bool no_clock; // inputs go out only through inputs_send

    lockon_input controls;
    lockon_id actor_id; // whose life `spawn_aim` began
    vec3 spawn_aim;     // shown in place of the last life's aim, and sent by a game that has none
    press presses[MAX_WAITING_PRESSES];
    uint32_t press_count;
    int64_t last; // number; input n is at sent[n % INPUT_HISTORY]
    sent_input sent[INPUT_HISTORY];
    int64_t due_us; // of the next
    float steer;    // how much longer than a tick the clock takes between two
    int64_t surplus_since_us;
} inputs;

// Whether there is a seat and a snapshot, without which no input is sent.
bool inputs_are_wanted(const inputs *in);

// The controls as they stand. Their presses wait for the clock, with `claim`, which is read only if
// there are any.
void inputs_set_controls(inputs *in, const lockon_input *controls, const lockon_claim *claim);

// Sends the inputs that are due, and returns whether there were any.
bool inputs_run_clock(inputs *in);

// Sends one now, whatever the clock says.
void inputs_send(inputs *in, const lockon_input *input, const lockon_claim *claim);

// Steers the clock by the newest snapshot, and notices a new life.
void inputs_take_snapshot(inputs *in);

// The input with this number, or NULL if it is too old or yet to come.
static inline const sent_input *inputs_find(const inputs *in, int64_t number) {
    bool kept = number >= 0 && number <= in->last && number > in->last - INPUT_HISTORY;
    return kept ? &in->sent[number % INPUT_HISTORY] : NULL;
}

bool inputs_attack_waits(const inputs *in); // pressed, and not yet sent

// How far the clock is from the last input to the next, 0 to 1.
float inputs_phase(const inputs *in);

#endif
