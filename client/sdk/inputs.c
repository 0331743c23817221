// From the game's controls to one numbered input a tick, each sent until the server has it.
#include <math.h>
#include <string.h>

#include "view.h"

// The clock aims to keep one input to spare on the server. With none, a frame that comes a little
// late leaves a tick without an input; with more for a second, the server skips one. Either makes
// the prediction wrong. A shortage is reported for a whole second, so it is made up slowly, and a
// surplus has to go sooner than that.
enum { WANTED_SPARE = 1, SURPLUS_PATIENCE_US = 250000 };
static const float gain_ticks_per_s = 0.5f, shed_ticks_per_s = 3, max_steer = 0.1f;

lockon_claim client_claim(lockon_client *c) {
    double drawn = fmin(view_tick(c), (double)c->header.tick), whole = floor(drawn);
    return (lockon_claim){
        .lock_target_id = c->self.id ? c->self.lock.target_id : 0,
        .switch_seq = c->self.id ? c->self.lock.switch_seq : 0,
        .lock_tick = c->header.tick,
        .view_tick = (lockon_tick)whole,
        .view_fraction = float_min((float)(drawn - whole), 0.999f),
    };
}

static bool is_playing(const lockon_client *c) {
    return !client_is_closed(c) && c->status.snapshots_received > 0 && c->welcome.player_id;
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
static void send_unacknowledged(lockon_client *c) {
    const inputs *in = &c->inputs;
    int64_t missing = in->newest - c->header.input_received;
    input_message message;
    message.ack = snapshot_acknowledgement(c->decoder);
    message.newest = in->newest;
    message.count = missing < 1 ? 1 : (uint32_t)fmin((double)missing, MAX_MESSAGE_INPUTS);
    outgoing out;
    do {
        for (uint32_t i = 0; i < message.count; i++) {
            int64_t number = in->newest - message.count + 1 + i;
            message.inputs[i] = in->sent[number % INPUT_HISTORY].wire;
        }
        input_write(outgoing_begin(&out), &message);
    } while (out.w.size + SEAL_OVERHEAD_BYTES > c->packet_limit_bytes && --message.count > 0);
    outgoing_send(c, &out, CHANNEL_PLAY);
}

static void record(lockon_client *c, lockon_input input, const lockon_claim *claim) {
    inputs *in = &c->inputs;
    // Not the newest snapshot's aim: echoing that sends any two in flight round and round.
    input.aim = aim_or(input.aim, aim_or(in->controls.aim, in->spawn_aim));
    in->sent[++in->newest % INPUT_HISTORY] = (sent_input){input_quantise(&input, claim), c->now_us};
    if (c->prediction.history) prediction_outlook(c);
}

int64_t client_send_input(lockon_client *c, const lockon_input *input, const lockon_claim *claim) {
    if (!is_playing(c)) return 0;
    lockon_claim honest = client_claim(c);
    record(c, *input, claim ? claim : &honest);
    take_aim(&c->inputs, input->aim, c->inputs.controls.aim);
    c->view.current = false;
    send_unacknowledged(c);
    return c->inputs.newest;
}

void lockon_client_set_input(lockon_client *client, const lockon_input *input, size_t size) {
    inputs *in = &client->inputs;
    vec3 last_aim = in->controls.aim;
    copy_sized(&in->controls, sizeof in->controls, input, size);
    take_aim(in, in->controls.aim, last_aim);
    if (in->controls.pressed && is_playing(client) && in->press_count < MAX_WAITING_PRESSES)
        in->presses[in->press_count++] = (press){in->controls, client_claim(client)};
    in->controls.pressed = 0;
}

// Takes the waiting presses that can share a tick: a second press of a button waits for the next.
static void record_controls(lockon_client *c) {
    inputs *in = &c->inputs;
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
    record(c, input, &claim);
}

void inputs_take_feedback(lockon_client *c) {
    inputs *in = &c->inputs;
    if (c->header.input_received - c->header.input_applied <= WANTED_SPARE)
        in->surplus_since_us = c->now_us;
    float shortage = float_clamp(WANTED_SPARE - (float)c->header.input_slack, 0, 2);
    float ticks_per_s = c->now_us - in->surplus_since_us > SURPLUS_PATIENCE_US
                            ? shed_ticks_per_s
                            : -shortage * gain_ticks_per_s;
    in->steer = float_min(ticks_per_s / (float)c->welcome.tick_rate, max_steer);
}

static int64_t period_us(const lockon_client *c) {
    return (int64_t)(1e6f * (1 + c->inputs.steer) / (float)c->welcome.tick_rate + 0.5f);
}

void inputs_run_clock(lockon_client *c) {
    inputs *in = &c->inputs;
    if (c->plan.own_input_clock || !is_playing(c)) return;
    int64_t period = period_us(c);
    // After a stall the server has moved on, and would skip a backlog anyway.
    if (in->newest == 0 || c->now_us - in->due_us >= MAX_MESSAGE_INPUTS * period)
        in->due_us = c->now_us - WANTED_SPARE * period;
    if (c->now_us < in->due_us) return;
    for (; in->due_us <= c->now_us; in->due_us += period) record_controls(c);
    send_unacknowledged(c);
}

float inputs_phase(const lockon_client *c) {
    if (c->plan.own_input_clock) return 1;
    return float_clamp(1 - (float)(c->inputs.due_us - c->now_us) / (float)period_us(c), 0, 1);
}

bool inputs_attack_waits(const lockon_client *c) {
    for (uint32_t i = 0; i < c->inputs.press_count; i++)
        if (c->inputs.presses[i].input.pressed & LOCKON_BUTTON_ATTACK) return true;
    return false;
}
