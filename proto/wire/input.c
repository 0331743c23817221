#include "wire/input.h"

#include "math/trig.h"
#include "schema/grid.h"

enum {
    UNIT_STEPS = 100,
    DEGREE_STEPS = 100,
    METRE_STEPS = 100,
    FRACTION_STEPS = 256,
    MAX_CAMERA_STEPS = 100 * METRE_STEPS,
};

static const struct {
    int32_t min, max;
} ranges[INPUT_FIELDS] = {
    [INPUT_HELD] = {0, INT32_MAX},
    [INPUT_PRESSED] = {0, INT32_MAX},
    [INPUT_MOVE_X] = {-UNIT_STEPS, UNIT_STEPS},
    [INPUT_MOVE_Y] = {-UNIT_STEPS, UNIT_STEPS},
    [INPUT_MOVE_Z] = {-UNIT_STEPS, UNIT_STEPS},
    [INPUT_YAW] = {-360 * DEGREE_STEPS, 360 * DEGREE_STEPS},
    [INPUT_PITCH] = {-90 * DEGREE_STEPS, 90 * DEGREE_STEPS},
    [INPUT_WEAPON] = {0, MAX_LOADOUT - 1},
    [INPUT_LOOK] = {0, UNIT_STEPS},
    [INPUT_CAMERA_X] = {-MAX_CAMERA_STEPS, MAX_CAMERA_STEPS},
    [INPUT_CAMERA_Y] = {-MAX_CAMERA_STEPS, MAX_CAMERA_STEPS},
    [INPUT_CAMERA_Z] = {-MAX_CAMERA_STEPS, MAX_CAMERA_STEPS},
};

static vec3 finite_or_zero(vec3 v) {
    return vec3_is_finite(v) ? v : (vec3){0};
}

static vec3 at_most_unit(vec3 v) {
    return vec3_length_squared(v) > 1 ? vec3_unit_or(v, v) : v;
}

static void put(wire_input *input, input_field field, float value, float steps) {
    int32_t count = grid_within(value, steps, ranges[field].max);
    input->fields[field] = count < ranges[field].min ? ranges[field].min : count;
}

static bool has_claim(const wire_input *input) {
    return input->fields[INPUT_PRESSED] & LOCKON_BUTTON_ATTACK;
}

static lockon_claim quantise_claim(lockon_claim claim) {
    // Rounding down keeps the view from passing the lock's tick.
    float steps = float_min(float_max(claim.view_fraction * FRACTION_STEPS, 0), FRACTION_STEPS - 1);
    claim.view_fraction = (float)(int)steps / FRACTION_STEPS;
    if (claim.lock_tick < 0) claim.lock_tick = 0;
    if (claim.view_tick < 0) claim.view_tick = 0;
    return claim;
}

wire_input input_quantise(const lockon_input *input, const lockon_claim *claim) {
    wire_input out = {0};
    vec3 move = at_most_unit(finite_or_zero(input->move));
    vec3 aim = finite_or_zero(input->aim), camera = finite_or_zero(input->camera);
    out.fields[INPUT_HELD] = (int32_t)(input->held & INT32_MAX);
    out.fields[INPUT_PRESSED] = (int32_t)(input->pressed & INT32_MAX);
    put(&out, INPUT_MOVE_X, move.x, UNIT_STEPS);
    put(&out, INPUT_MOVE_Y, move.y, UNIT_STEPS);
    put(&out, INPUT_MOVE_Z, move.z, UNIT_STEPS);
    put(&out, INPUT_YAW, vec3_yaw(aim), DEGREE_STEPS);
    put(&out, INPUT_PITCH, vec3_pitch(aim), DEGREE_STEPS);
    put(&out, INPUT_WEAPON, (float)input->weapon, 1);
    put(&out, INPUT_LOOK, input->look, UNIT_STEPS);
    put(&out, INPUT_CAMERA_X, camera.x, METRE_STEPS);
    put(&out, INPUT_CAMERA_Y, camera.y, METRE_STEPS);
    put(&out, INPUT_CAMERA_Z, camera.z, METRE_STEPS);
    if (claim && has_claim(&out)) out.claim = quantise_claim(*claim);
    return out;
}

static vec3 vector_of(const int32_t *f, input_field x, input_field y, input_field z, float steps) {
    return (vec3){(float)f[x] / steps, (float)f[y] / steps, (float)f[z] / steps};
}

lockon_input input_expand(const wire_input *input) {
    const int32_t *f = input->fields;
    return (lockon_input){
        .move = at_most_unit(vector_of(f, INPUT_MOVE_X, INPUT_MOVE_Y, INPUT_MOVE_Z, UNIT_STEPS)),
        .aim = vec3_from_angles((float)f[INPUT_YAW] / DEGREE_STEPS,
                                (float)f[INPUT_PITCH] / DEGREE_STEPS),
        .camera = vector_of(f, INPUT_CAMERA_X, INPUT_CAMERA_Y, INPUT_CAMERA_Z, METRE_STEPS),
        .look = (float)f[INPUT_LOOK] / UNIT_STEPS,
        .held = (uint32_t)f[INPUT_HELD],
        .pressed = (uint32_t)f[INPUT_PRESSED],
        .weapon = (uint32_t)f[INPUT_WEAPON],
    };
}

static void write_one(pack_writer *w, const wire_input *input) {
    int64_t values[INPUT_FIELDS];
    size_t count = has_claim(input) ? INPUT_FIELDS : 0;
    for (size_t i = 0; i < INPUT_FIELDS; i++) {
        values[i] = input->fields[i];
        if (values[i] && count <= i) count = i + 1;
    }
    pack_array(w, count + has_claim(input));
    pack_ints(w, values, count);
    if (!has_claim(input)) return;
    const lockon_claim *c = &input->claim;
    const int64_t claim[] = {c->lock_target_id,
                             c->switch_seq,
                             c->lock_tick,
                             c->view_tick,
                             (int64_t)(c->view_fraction * FRACTION_STEPS),
                             c->mark_seq};
    count = sizeof claim / sizeof *claim - (c->mark_seq == 0);
    pack_array(w, count);
    pack_ints(w, claim, count);
}

static void read_one(pack_reader *inputs, wire_input *input) {
    pack_reader r = read_array(inputs);
    *input = (wire_input){0};
    for (size_t i = 0; i < INPUT_FIELDS && read_left(&r); i++)
        input->fields[i] = (int32_t)read_int(&r, ranges[i].min, ranges[i].max);
    if (!has_claim(input)) return;
    pack_reader claim = read_array(&r);
    input->claim.lock_target_id = read_u32(&claim);
    input->claim.switch_seq = read_u32(&claim);
    input->claim.lock_tick = read_tick(&claim);
    input->claim.view_tick = read_tick(&claim);
    input->claim.view_fraction = (float)read_int(&claim, 0, FRACTION_STEPS - 1) / FRACTION_STEPS;
    input->claim.mark_seq = read_u32(&claim);
}

void input_write(pack_writer *w, const input_message *message) {
    const int64_t header[] = {message->ack.seen_tick, message->ack.kept, message->ack.events,
                              message->newest};
    message_begin(w, MESSAGE_INPUT, 5);
    pack_ints(w, header, sizeof header / sizeof *header);
    pack_array(w, message->count);
    for (uint32_t i = 0; i < message->count; i++) write_one(w, &message->inputs[i]);
}

bool input_read(pack_reader *r, input_message *message) {
    message->ack.seen_tick = read_tick(r);
    message->ack.kept = read_u32(r);
    message->ack.events = read_int(r, 0, PACK_MAX_INTEGER);
    message->newest = read_int(r, 0, PACK_MAX_INTEGER);
    pack_reader inputs = read_array(r);
    size_t count = read_left(&inputs);
    if (count > MAX_MESSAGE_INPUTS || (int64_t)count > message->newest) read_fail(r);
    message->count = read_ok(r) ? (uint32_t)count : 0;
    for (uint32_t i = 0; i < message->count; i++) read_one(&inputs, &message->inputs[i]);
    return read_ok(r);
}
