#include "connection/input_queue.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/prefetch.h"

enum {
    MISSED_BITS = 64,
    KEPT_SPARE = 1, // what skipping a backlog leaves
    LOCK_BUTTONS = LOCKON_BUTTON_LOCK | LOCKON_BUTTON_UNLOCK | LOCKON_BUTTON_CYCLE_LEFT |
                   LOCKON_BUTTON_CYCLE_RIGHT,
};

void input_queue_init(input_queue *q, session_counters *counters, uint32_t tick_rate) {
    *q = (input_queue){.counters = counters, .tick_rate = (int32_t)tick_rate};
}

void input_queue_free(input_queue *q) {
    free(q->waiting);
    free(q->presses);
}

void input_queue_prefetch(const input_queue *q) {
    prefetch(q->waiting, (q->waiting_capacity < 2 ? q->waiting_capacity : 2) * sizeof *q->waiting);
}

static bool make_room(queued_input **entries, uint32_t *capacity, uint32_t count) {
    if (count <= *capacity) return true;
    if (!array_grow(entries, *capacity, count, sizeof **entries)) return false;
    *capacity = count;
    return true;
}

static bool has_arrived(const input_queue *q, int64_t number) {
    return number <= q->newest && q->waiting[number - q->applied - 1].number == number;
}

// Presses wait apart from their inputs, so that skipping or missing an input loses no tap.
static void keep_press(input_queue *q, const queued_input *entry) {
    if (!entry->input.fields[INPUT_PRESSED]) return;
    if (q->press_count == MAX_WAITING_PRESSES ||
        !make_room(&q->presses, &q->press_capacity, q->press_count + 1)) {
        q->counters->dropped[DROP_EXPIRED_PRESS]++;
        return;
    }
    uint32_t at = q->press_count++;
    for (; at > 0 && q->presses[at - 1].number > entry->number; at--)
        q->presses[at] = q->presses[at - 1];
    q->presses[at] = *entry;
}

// Moves on by one input, which may not have arrived.
static void advance(input_queue *q) {
    bool arrived = has_arrived(q, q->applied + 1);
    q->missed = q->missed << 1 | !arrived;
    if (arrived) keep_press(q, &q->waiting[0]);
    q->applied++;
    for (int64_t n = 0; n < q->newest - q->applied; n++) q->waiting[n] = q->waiting[n + 1];
}

static void skip_to(input_queue *q, int64_t number) {
    for (int i = 0; i < MAX_WAITING_INPUTS + MISSED_BITS && q->applied < number; i++) {
        q->counters->dropped[DROP_SKIPPED_INPUT] += has_arrived(q, q->applied + 1);
        advance(q);
    }
    q->applied = number;
    q->least_spare[0] = q->least_spare[1] = 0;
}

static void put(input_queue *q, const queued_input *entry) {
    int64_t behind = q->applied - entry->number;
    if (behind < 0) {
        if (behind < -MAX_WAITING_INPUTS) skip_to(q, entry->number - MAX_WAITING_INPUTS);
        if (!make_room(&q->waiting, &q->waiting_capacity, (uint32_t)(entry->number - q->applied)))
            return;
        if (!has_arrived(q, entry->number)) q->waiting[entry->number - q->applied - 1] = *entry;
        if (entry->number > q->newest) q->newest = entry->number;
    } else if (behind < MISSED_BITS && q->missed >> behind & 1) {
        q->missed &= ~(UINT64_C(1) << behind);
        queued_input late = *entry;
        if (late.due_tick > q->next_tick - 1 - behind) late.due_tick = q->next_tick - 1 - behind;
        keep_press(q, &late);
    }
}

void input_queue_put(input_queue *q, const input_message *message) {
    if (message->count == 0) return;
    if (q->newest == 0) q->applied = message->newest - message->count;
    for (uint32_t i = 0; i < message->count; i++) {
        int64_t older_by = message->count - 1 - i;
        put(q, &(queued_input){message->inputs[i], message->newest - older_by,
                               q->next_tick - older_by});
    }
}

int32_t input_queue_slack(const input_queue *q) {
    return q->least_spare[0] < q->least_spare[1] ? q->least_spare[0] : q->least_spare[1];
}

// A tick without an input waits for it, which deepens the buffer to suit the jitter. This takes the
// depth back: at once after a burst, and otherwise when a whole second has not needed it.
static void trim_backlog(input_queue *q) {
    int32_t most_spare = 3 + q->tick_rate / 12;
    if (q->newest - q->applied - 1 > most_spare) skip_to(q, q->newest - 1 - KEPT_SPARE);

    int32_t spare = (int32_t)(q->newest - q->applied - 1);
    if (spare < q->least_spare[0]) q->least_spare[0] = spare;
    if (++q->period_ticks < q->tick_rate / 2) return;
    int32_t unneeded = input_queue_slack(q) - KEPT_SPARE;
    if (unneeded > 0) skip_to(q, q->applied + unneeded);
    q->period_ticks = 0;
    q->least_spare[1] = q->least_spare[0];
    q->least_spare[0] = INT16_MAX;
}

static void hold(input_queue *q, const wire_input *input, lockon_tick tick) {
    bool same = memcmp(input->fields, q->held.fields, sizeof input->fields) == 0;
    if (!same || input->fields[INPUT_MOVE_X] || input->fields[INPUT_MOVE_Z]) q->active_tick = tick;
    q->held = *input;
    q->expanded = input_expand(input);
    q->expanded.pressed = 0;
}

// The lock's buttons count as one, since their order matters.
static uint32_t controls_of(uint32_t pressed) {
    return pressed & LOCK_BUTTONS ? pressed | LOCK_BUTTONS : pressed;
}

// Takes the oldest presses that can share a tick. Two taps of one button never do.
static void apply_presses(input_queue *q, lockon_tick tick, int32_t life_ticks, input_command *out,
                          int32_t *waited_ticks) {
    uint32_t taken = 0;
    for (; taken < q->press_count; taken++) {
        const queued_input *press = &q->presses[taken];
        bool late = press->number != q->applied;
        if (late && tick - press->due_tick > life_ticks) {
            q->counters->dropped[DROP_EXPIRED_PRESS]++;
            continue;
        }
        lockon_input input = input_expand(&press->input);
        if (controls_of(input.pressed) & controls_of(out->input.pressed)) break;
        bool attacks = input.pressed & LOCKON_BUTTON_ATTACK;
        bool attacked = out->input.pressed & LOCKON_BUTTON_ATTACK;
        if (attacks || (input.pressed & LOCKON_BUTTON_LOCK && !attacked)) {
            out->input.aim = input.aim;
            out->input.weapon = input.weapon;
        }
        if (attacks) {
            out->claim = press->input.claim;
            *waited_ticks = (int32_t)(tick - press->due_tick);
        }
        out->input.pressed |= input.pressed;
    }
    q->press_count -= taken;
    memmove(q->presses, q->presses + taken, q->press_count * sizeof *q->presses);
}

bool input_queue_take(input_queue *q, lockon_tick tick, int32_t press_life_ticks,
                      input_command *out, int32_t *waited_ticks) {
    if (q->next_tick == 0) { // inputs that came before the first tick did not know its number
        for (uint32_t i = 0; i < q->waiting_capacity; i++) q->waiting[i].due_tick += tick;
        for (uint32_t i = 0; i < q->press_count; i++) q->presses[i].due_tick += tick;
        q->active_tick = tick;
    }
    q->next_tick = tick + 1;
    if (q->newest == 0) return false;

    trim_backlog(q);
    bool fresh = has_arrived(q, q->applied + 1);
    if (fresh) hold(q, &q->waiting[0].input, tick);
    if (q->applied < q->newest) advance(q);
    q->counters->inputs_applied += fresh;
    q->counters->inputs_missing += !fresh;

    *out = (input_command){.input = q->expanded};
    *waited_ticks = 0;
    if (q->press_count) apply_presses(q, tick, press_life_ticks, out, waited_ticks);
    return true;
}

int64_t input_queue_received(const input_queue *q) {
    int64_t number = q->applied;
    while (number < q->newest && has_arrived(q, number + 1)) number++;
    return number;
}
