#include "recipient.h"

#include <assert.h>
#include <stdlib.h>

enum {
    LOSS_MEMORY = 128,  // snapshots, roughly
    RESEND_SECONDS = 5, // after a sign of loss
};

recipient *recipient_create(session *s, session_hub *hub, const snapshot_clock *clock,
                            lockon_id player_id) {
    recipient *r = calloc(1, sizeof *r);
    if (!r) return NULL;
    r->session = s;
    r->hub = hub;
    r->clock = clock;
    r->view = (player_view){.player_id = player_id, .actor_slot = NO_SLOT};
    r->delivery = (delivery){.first_sent = -1, .last_sent = -1, .last_seen = -1};
    r->delivery.charged_bytes = session_sent_bytes(s);
    r->delivery.allowance_bytes = session_snapshot_bytes(s);
    congestion_init(&r->congestion, (float)clock->snapshot_ticks / (float)clock->tick_rate);
    r->events.coding = session_features(s) & FEATURE_COMPACT ? CODING_COMPACT : CODING_PLAIN;
    input_queue_init(&r->inputs, &hub->counters, clock->tick_rate);
    return r;
}

void recipient_destroy(recipient *r) {
    player_view_free(&r->view);
    event_queue_free(&r->events);
    input_queue_free(&r->inputs);
    free(r);
}

// It reads nothing, or it would wait for the very memory that it asks for.
void recipient_prefetch(const recipient *r) {
    prefetch(r, offsetof(recipient, own.loadout));
}

void recipient_prefetch_snapshot(const recipient *r, const shown_world *shown) {
    const own_history *own = &r->own;
    int64_t baseline = r->delivery.last_sent - bits_newest(r->delivery.kept);
    view_prefetch(&r->view, shown);
    prefetch(own->loadout, own->loadout_count * sizeof *own->loadout);
    prefetch(own->slots, own->loadout_count * sizeof *own->slots);
    prefetch(own->rows[shown->clock.number % SNAPSHOT_HISTORY], sizeof *own->rows);
    prefetch(own->rows[(uint64_t)baseline % SNAPSHOT_HISTORY], sizeof *own->rows);
    prefetch(own->rows[(uint64_t)(baseline - 1) % SNAPSHOT_HISTORY], sizeof *own->rows);
    prefetch(&own->applied[shown->clock.number % SNAPSHOT_HISTORY], 1);
    event_queue_prefetch(&r->events);
}

static void start_resending(recipient *r) {
    const snapshot_clock *clock = r->clock;
    r->delivery.resend_until =
        clock->number + RESEND_SECONDS * clock->tick_rate / clock->snapshot_ticks;
}

// `kept` counts back from `seen`, which is newer than any acknowledged before.
static void measure_loss(recipient *r, int64_t seen, uint32_t kept) {
    int64_t fresh = r->delivery.last_seen < 0 ? 1 : seen - r->delivery.last_seen;
    for (int64_t age = 0; age < fresh && age < SNAPSHOT_HISTORY; age++) {
        if (congestion_skipped(&r->congestion, seen - age)) continue;
        bool lost = !(kept >> age & 1);
        r->delivery.loss += ((float)lost - r->delivery.loss) / LOSS_MEMORY;
        if (lost) start_resending(r);
    }
    if (r->delivery.loss < 1e-6f) r->delivery.loss = 0; // before it decays into a denormal
}

static bool acknowledge_snapshots(recipient *r, const acknowledgement *ack, int64_t now_us) {
    const snapshot_clock *clock = r->clock;
    if (ack->seen_tick == 0) return true;
    int64_t seen = ack->seen_tick / clock->snapshot_ticks;
    if (seen * clock->snapshot_ticks != ack->seen_tick || seen < r->delivery.first_sent ||
        seen > r->congestion.last_sent || congestion_skipped(&r->congestion, seen))
        return false;
    // Bits for snapshots that were never sent are harmless: a baseline must also be in `sent`.
    r->delivery.kept |= bits_aged(ack->kept, r->delivery.last_sent - seen);
    if (seen <= r->delivery.last_seen) return true;
    if (ack->kept) measure_loss(r, seen, ack->kept);
    r->delivery.last_seen = seen;
    int64_t older_us = (clock->number - seen) * clock->snapshot_ticks * 1000000 / clock->tick_rate;
    int64_t round_trip_us = now_us - clock->sent_us + older_us;
    rewind_measure(&r->rewind, round_trip_us, now_us);
    congestion_acknowledge(&r->congestion, seen, ack->kept, round_trip_us, now_us);
    return true;
}

void recipient_receive(recipient *r, const input_message *message, int64_t now_us) {
    if (!acknowledge_snapshots(r, &message->ack, now_us) ||
        !event_queue_acknowledge(&r->events, message->ack.events))
        session_count_drop(r->session, DROP_BAD_ACK);
    input_queue_put(&r->inputs, message);
}

// On a clean link an event goes out once. Waiting for a timeout at every loss would be slow, so
// after one, every snapshot carries all that is unacknowledged for a while.
bool recipient_check_resending(recipient *r) {
    const snapshot_clock *clock = r->clock;
    lockon_tick waited = event_queue_wait_ticks(&r->events, snapshot_tick(clock));
    if (waited &&
        waited > rewind_ticks(&r->rewind, 0, clock->tick_rate) + clock->snapshot_ticks + 1) {
        start_resending(r);
        event_queue_rewind(&r->events);
    }
    return clock->number < r->delivery.resend_until;
}

bool recipient_plan_snapshot(recipient *r) {
    size_t allowed = congestion_allow(&r->congestion, r->clock->number);
    r->hub->counters.snapshots_skipped += !allowed;
    if (!allowed) return false;
    r->hub->counters.snapshots_narrowed += congestion_is_narrow(&r->congestion);
    assert(allowed > DATAGRAM_OVERHEAD_BYTES + SEAL_OVERHEAD_BYTES);
    allowed -= DATAGRAM_OVERHEAD_BYTES + SEAL_OVERHEAD_BYTES;
    size_t most = session_snapshot_bytes(r->session);
    r->delivery.allowance_bytes = allowed < most ? allowed : most;
    return true;
}

void recipient_end_snapshot(recipient *r) {
    if (session_is_closed(r->session) || r->delivery.last_sent != r->clock->number) return;
    uint64_t sent_bytes = session_sent_bytes(r->session);
    if (sent_bytes == r->delivery.charged_bytes) return; // there was no memory to compose it
    congestion_note_sent(&r->congestion, r->clock->number, sent_bytes - r->delivery.charged_bytes);
    r->delivery.charged_bytes = sent_bytes;
}

uint32_t recipient_begin_snapshot(recipient *r) {
    delivery *d = &r->delivery;
    int64_t elapsed = r->clock->number - d->last_sent;
    assert(elapsed > 0);
    d->kept = bits_aged(d->kept, elapsed);
    d->last_sent = r->clock->number;
    if (d->first_sent < 0) d->first_sent = d->last_sent;
    return elapsed < SNAPSHOT_HISTORY ? (uint32_t)elapsed : SNAPSHOT_HISTORY;
}

bool recipient_take_input(recipient *r, lockon_tick tick, int32_t max_rewind_ticks, bool holds_fire,
                          command *out) {
    const snapshot_clock *clock = r->clock;
    // Even where the rules rewind nothing, a tap survives the redundancy of one message.
    int32_t press_life_ticks =
        max_rewind_ticks > 2 * MAX_MESSAGE_INPUTS ? max_rewind_ticks : 2 * MAX_MESSAGE_INPUTS;
    input_command input;
    int32_t waited_ticks;
    if (!input_queue_take(&r->inputs, tick, press_life_ticks, &input, &waited_ticks)) return false;
    r->view.camera = r->inputs.expanded.camera;

    if (input.input.pressed & LOCKON_BUTTON_ATTACK && holds_fire) {
        session_count_drop(r->session, DROP_HELD_ATTACK);
        input.input.pressed &= ~(uint32_t)LOCKON_BUTTON_ATTACK;
    }
    if (input.input.pressed & LOCKON_BUTTON_ATTACK) {
        // The newest snapshot may be a whole interval old, and an input waits for its tick.
        int32_t window =
            (int32_t)clock->snapshot_ticks + 1 + waited_ticks +
            rewind_ticks(&r->rewind, r->hub->settings.max_interpolation_s, clock->tick_rate);
        r->window_ticks = window < max_rewind_ticks ? window : max_rewind_ticks;
        input.window_ticks = r->window_ticks;
    }
    out->type = COMMAND_INPUT;
    out->player_id = r->view.player_id;
    out->input = input;
    return true;
}

void recipient_close_without_memory(recipient *r) {
    session_close(r->session, CLOSE_SERVER_FAULT, "the server ran out of memory");
}
