// A seated player's side of a room: its acknowledgements and its inputs.
#include <stdlib.h>

#include "backlog.h"
#include "state.h"

enum {
    LOSS_MEMORY = 128,  // snapshots, roughly
    RESEND_SECONDS = 5, // after a sign of loss
};

viewer *viewer_create(room *r, session *s) {
    viewer *v = calloc(1, sizeof *v);
    if (!v) return NULL;
    v->session = s;
    v->room = r;
    v->player_id = s->player_id;
    v->actor_slot = NO_SLOT;
    v->first_sent = v->last_sent = v->last_seen = -1;
    input_queue_init(&v->inputs, &s->hub->counters, r->plan.tick_rate);
    return v;
}

void viewer_destroy(viewer *v) {
    free(v->actors);
    free(v->projectiles);
    event_queue_free(&v->events);
    free(v);
}

static bool fit(sighting **sightings, uint32_t *capacity, uint32_t needed) {
    if (!array_grow(sightings, *capacity, needed, sizeof **sightings)) return false;
    *capacity = needed;
    return true;
}

bool viewer_fit_tables(viewer *v) {
    return fit(&v->actors, &v->actor_capacity, v->room->actor_capacity) &&
           fit(&v->projectiles, &v->projectile_capacity, v->room->projectile_capacity);
}

void viewer_prefetch(const viewer *v) {
    prefetch(v, offsetof(viewer, loadout));
    prefetch(&v->inputs, offsetof(input_queue, waiting[2]));
}

void viewer_prefetch_view(const viewer *v) {
    const room *r = v->room;
    int64_t baseline = v->last_sent - bits_newest(v->kept);
    prefetch(v->actors, r->actor_table.count * sizeof *v->actors);
    prefetch(v->projectiles, r->projectile_table.count * sizeof *v->projectiles);
    prefetch(v->loadout, v->loadout_count * sizeof *v->loadout);
    prefetch(v->slots, v->loadout_count * sizeof *v->slots);
    prefetch(v->own_rows[r->number % SNAPSHOT_HISTORY], sizeof *v->own_rows);
    prefetch(v->own_rows[(uint64_t)baseline % SNAPSHOT_HISTORY], sizeof *v->own_rows);
    event_queue_prefetch(&v->events);
}

static void start_resending(viewer *v) {
    const room *r = v->room;
    v->resend_until = r->number + RESEND_SECONDS * r->plan.tick_rate / r->snapshot_ticks;
}

// `kept` counts back from `seen`, which is newer than any acknowledged before.
static void measure_loss(viewer *v, int64_t seen, uint32_t kept) {
    int64_t fresh = v->last_seen < 0 ? 1 : seen - v->last_seen;
    for (int64_t age = 0; age < fresh && age < SNAPSHOT_HISTORY; age++) {
        bool lost = !(kept >> age & 1);
        v->loss += ((float)lost - v->loss) / LOSS_MEMORY;
        if (lost) start_resending(v);
    }
    if (v->loss < 1e-6f) v->loss = 0; // before it decays into a denormal
}

static bool acknowledge_snapshots(viewer *v, const acknowledgement *ack, int64_t now_us) {
    const room *r = v->room;
    if (ack->seen_tick == 0) return true;
    int64_t seen = ack->seen_tick / r->snapshot_ticks;
    if (seen * r->snapshot_ticks != ack->seen_tick || seen < v->first_sent || seen > v->last_sent)
        return false;
    // Bits for snapshots that were never sent are harmless: a baseline must also be in `sent`.
    v->kept |= bits_aged(ack->kept, v->last_sent - seen);
    if (seen <= v->last_seen) return true;
    if (ack->kept) measure_loss(v, seen, ack->kept);
    v->last_seen = seen;
    int64_t older_us = (r->number - seen) * r->snapshot_ticks * 1000000 / r->plan.tick_rate;
    rewind_measure(&v->rewind, now_us - r->sent_us + older_us, now_us);
    return true;
}

void viewer_receive(viewer *v, const input_message *message, int64_t now_us) {
    if (!acknowledge_snapshots(v, &message->ack, now_us) ||
        !event_queue_acknowledge(&v->events, message->ack.events))
        session_count_drop(v->session, DROP_BAD_ACK);
    input_queue_put(&v->inputs, message);
}

// On a clean link an event goes out once. Waiting for a timeout at every loss would be slow, so
// after one, every snapshot carries all that is unacknowledged for a while.
bool viewer_check_resending(viewer *v) {
    const room *r = v->room;
    lockon_tick waited = event_queue_wait_ticks(&v->events, r->number * r->snapshot_ticks);
    if (waited && waited > rewind_ticks(&v->rewind, 0, r->plan.tick_rate) + r->snapshot_ticks + 1) {
        start_resending(v);
        event_queue_rewind(&v->events);
    }
    return r->number < v->resend_until;
}

size_t viewer_snapshot_bytes(const viewer *v) {
    size_t setting = v->session->hub->settings.snapshot_bytes;
    size_t limit = v->session->packet_limit_bytes;
    return (setting < limit ? setting : limit) - SEAL_OVERHEAD_BYTES;
}

bool session_take_input(session *s, lockon_tick tick, command *out) {
    viewer *v = s->viewer;
    if (!v || s->state == CLOSED) return false;
    const room *r = v->room;
    int32_t max_rewind_ticks = r->setup.max_rewind_ticks, waited_ticks;
    // Even where the rules rewind nothing, a tap survives the redundancy of one message.
    int32_t press_life_ticks =
        max_rewind_ticks > 2 * MAX_MESSAGE_INPUTS ? max_rewind_ticks : 2 * MAX_MESSAGE_INPUTS;
    input_command input;
    if (!input_queue_take(&v->inputs, tick, press_life_ticks, &input, &waited_ticks)) return false;

    if (input.input.pressed & LOCKON_BUTTON_ATTACK && backlog_holds_fire(v)) {
        session_count_drop(s, DROP_HELD_ATTACK);
        input.input.pressed &= ~(uint32_t)LOCKON_BUTTON_ATTACK;
    }
    if (input.input.pressed & LOCKON_BUTTON_ATTACK) {
        // The newest snapshot may be a whole interval old, and an input waits for its tick.
        int32_t window =
            (int32_t)r->snapshot_ticks + 1 + waited_ticks +
            rewind_ticks(&v->rewind, s->hub->settings.max_interpolation_s, r->plan.tick_rate);
        v->window_ticks = window < max_rewind_ticks ? window : max_rewind_ticks;
        input.window_ticks = v->window_ticks;
    }
    out->type = COMMAND_INPUT;
    out->player_id = v->player_id;
    out->input = input;
    return true;
}

session_link session_read_link(const session *s) {
    const viewer *v = s->viewer;
    if (!v) return (session_link){0};
    return (session_link){
        .round_trip_us = rewind_round_trip_us(&v->rewind),
        .jitter_us = rewind_jitter_us(&v->rewind),
        .loss = v->loss,
        .window_ticks = v->window_ticks,
        .active_tick = v->inputs.active_tick,
    };
}
