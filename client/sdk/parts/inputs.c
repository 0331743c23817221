#include "inputs.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// The clock aims to keep one input to spare on the server. With none, a frame that comes a little
// late leaves a tick without an input; with more for a second, the server skips one. Either makes
// the prediction wrong. A shortage is reported for a whole second, so it is made up slowly, and a
// surplus has to go sooner than that.
enum { WANTED_SPARE = 1, SURPLUS_PATIENCE_US = 250000 };
static const float gain_ticks_per_s = 0.5f, shed_ticks_per_s = 3, max_steer = 0.1f;

bool inputs_are_wanted(const inputs *in) {
    return !session_has_ended(in->session) && in->session->status.snapshots_received > 0 &&
           in->session->welcome.player_id;
}

// An aim may have any length, so it is brought near 1 before anything squares it.
static vec3 aim_or(vec3 aim, vec3 fallback) {
    float largest = float_max(fabsf(aim.x), float_max(fabsf(aim.y), fabsf(aim.z)));
    if (!vec3_is_finite(aim) || largest == 0) return fallback;
    return (vec3){aim.x / largest, aim.y / largest, aim.z / largest};
}

static void take_aim(inputs *in, vec3 aim, vec3 last_aim) {
    in->controls.aim = aim_or(aim, last_aim);
    if (vec3_length_squared(aim) > 0) in->spawn_aim = (vec3){0};
}

// Leaves out the oldest inputs if the datagram has no room for them.
static void send_unacknowledged(inputs *in) {
    int64_t missing = in->last - in->snapshot->header.input_received;
    assert(in->last > 0);
    input_message message;
    message.ack = snapshot_acknowledgement(in->snapshot->decoder);
    message.newest = in->last;
    message.count = missing < 1 ? 1 : (uint32_t)fmin((double)missing, MAX_MESSAGE_INPUTS);
    outgoing out;
    do {
        for (uint32_t i = 0; i < message.count; i++) {
            int64_t number = in->last - message.count + 1 + i;
            message.inputs[i] = in->sent[number % INPUT_HISTORY].wire;
        }
        input_write(outgoing_begin(&out), &message);
    } while (out.w.size + SEAL_OVERHEAD_BYTES > in->session->packet_limit_bytes &&
             --message.count > 0);
    outgoing_send(in->session, &out, CHANNEL_PLAY);
}

static bool has_no_use_for_target(const inputs *in, uint32_t slot) {
    const combat_status *own = &in->snapshot->own.combat;
    const arena_summary *summary = in->session->summary;
    if (!summary || slot >= own->slot_count || own->slots[slot].weapon >= summary->weapon_count)
        return false;
    const weapon_summary *weapon = &summary->weapons[own->slots[slot].weapon];
    return weapon->needs_lock == NEEDS_LOCK_NEVER && weapon->range_m == 0;
}

static void add_input(inputs *in, lockon_input input, const lockon_claim *claim) {
    // Not the newest snapshot's aim: echoing that sends any two in flight round and round.
    input.aim = aim_or(input.aim, aim_or(in->controls.aim, in->spawn_aim));
    wire_input wire = input_quantise(&input, claim);
    // Or its flares would be refused because its target has just died, or has just jammed it.
    if (wire.claim.lock_target_id && has_no_use_for_target(in, input.weapon))
        wire.claim.lock_target_id = wire.claim.switch_seq = 0;
    in->sent[++in->last % INPUT_HISTORY] = (sent_input){wire, in->session->now_us};
}

void inputs_send(inputs *in, const lockon_input *input, const lockon_claim *claim) {
    assert(inputs_are_wanted(in));
    add_input(in, *input, claim);
    take_aim(in, input->aim, in->controls.aim);
    send_unacknowledged(in);
}

void inputs_set_controls(inputs *in, const lockon_input *controls, const lockon_claim *claim) {
    vec3 last_aim = in->controls.aim;
    in->controls = *controls;
    take_aim(in, controls->aim, last_aim);
    if (controls->pressed && inputs_are_wanted(in) && in->press_count < MAX_WAITING_PRESSES)
        in->presses[in->press_count++] = (press){in->controls, *claim};
    in->controls.pressed = 0;
}

// Takes the waiting presses that can share a tick: a second press of a button waits for the next.
static void add_controls(inputs *in) {
    lockon_input input = in->controls;
    lockon_claim claim = {0};
    uint32_t taken = 0;
    for (; taken < in->press_count && !(in->presses[taken].input.pressed & input.pressed);
         taken++) {
        const press *p = &in->presses[taken];
        input.pressed |= p->input.pressed;
        input.held |= p->input.held & p->input.pressed; // even if it was let go within the tick
        if (!(p->input.pressed & LOCKON_BUTTON_ATTACK)) continue;
        claim = p->claim;
        input.aim = p->input.aim;
        input.camera = p->input.camera;
        input.weapon = p->input.weapon;
    }
    in->press_count -= taken;
    memmove(in->presses, in->presses + taken, in->press_count * sizeof *in->presses);
    add_input(in, input, &claim);
}

void inputs_take_snapshot(inputs *in) {
    const lockon_actor *self = &in->snapshot->self;
    if (self->id && self->id != in->actor_id) in->spawn_aim = self->aim;
    in->actor_id = self->id;

    if (in->snapshot->header.input_received - in->snapshot->header.input_applied <= WANTED_SPARE)
        in->surplus_since_us = in->session->now_us;
    float shortage = float_clamp(WANTED_SPARE - (float)in->snapshot->header.input_slack, 0, 2);
    float ticks_per_s = in->session->now_us - in->surplus_since_us > SURPLUS_PATIENCE_US
                            ? shed_ticks_per_s
                            : -shortage * gain_ticks_per_s;
    in->steer = float_min(ticks_per_s / (float)in->session->welcome.tick_rate, max_steer);
}

static int64_t period_us(const inputs *in) {
    return (int64_t)(1e6f * (1 + in->steer) / (float)in->session->welcome.tick_rate + 0.5f);
}

bool inputs_run_clock(inputs *in) {
    if (in->no_clock || !inputs_are_wanted(in)) return false;
    int64_t period = period_us(in);
    // After a stall the server has moved on, and would skip a backlog anyway.
    if (in->last == 0 || in->session->now_us - in->due_us >= MAX_MESSAGE_INPUTS * period)
        in->due_us = in->session->now_us - WANTED_SPARE * period;
    if (in->session->now_us < in->due_us) return false;
    for (; in->due_us <= in->session->now_us; in->due_us += period) add_controls(in);
    send_unacknowledged(in);
    return true;
}

float inputs_phase(const inputs *in) {
    if (in->no_clock) return 1;
    return float_clamp(1 - (float)(in->due_us - in->session->now_us) / (float)period_us(in), 0, 1);
}

bool inputs_attack_waits(const inputs *in) {
    for (uint32_t i = 0; i < in->press_count; i++)
        if (in->presses[i].input.pressed & LOCKON_BUTTON_ATTACK) return true;
    return false;
}
