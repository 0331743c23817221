// The jitter buffer: inputs arrive in bursts, twice or not at all, and leave one a tick.
#ifndef CONNECTION_INPUT_QUEUE_H
#define CONNECTION_INPUT_QUEUE_H

#include "connection/session.h"
#include "wire/input.h"

enum { MAX_WAITING_INPUTS = 32, MAX_WAITING_PRESSES = 16 };

typedef struct queued_input {
    wire_input input;
    int64_t number;
    lockon_tick due_tick; // the tick that would have run it, had it come at once and not waited
} queued_input;

typedef struct input_queue {
    session_counters *counters;
    int32_t tick_rate;
    lockon_tick next_tick;
    int64_t applied, newest; // input numbers
    uint64_t missed;         // bit n: input applied - n was passed over before it arrived
    wire_input held;         // the latest that was applied
    lockon_input expanded;   // of `held`, without its presses
    lockon_tick active_tick;

    // The fewest inputs that were left waiting after a tick, or -1 if a tick had none, in this
    // half second and in the one before.
    int32_t least_spare[2];
    int32_t period_ticks;

    // Both arrays grow, up to their limits, as a link needs them to: a good one uses one or two.
    uint32_t press_count, press_capacity, waiting_capacity;
    // Input applied + 1 + n is at n, if that has its number. There is room up to `newest`.
    queued_input *waiting;
    queued_input *presses; // oldest first
} input_queue;

void input_queue_init(input_queue *q, session_counters *counters, uint32_t tick_rate);
void input_queue_free(input_queue *q);
void input_queue_prefetch(const input_queue *q);

// Without memory, an input is as good as lost on the way.
void input_queue_put(input_queue *q, const input_message *message);

// Sets the input and claim of `out`, and how long the claim has waited since it was due. A press
// that has waited for longer than `press_life_ticks` is dropped. False before the first input.
bool input_queue_take(input_queue *q, lockon_tick tick, int32_t press_life_ticks,
                      input_command *out, int32_t *waited_ticks);

// As snapshot_header has them.
int64_t input_queue_received(const input_queue *q);
int32_t input_queue_slack(const input_queue *q);

#endif
