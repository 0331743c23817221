#include "wire/input.h"

#include "math/trig.h"
#include "schema/grid.h"

enum {
    UNIT_STEPS = 100,
    DEGREE_STEPS = 100,
    METRE_STEPS = 100,
    FRACTION_STEPS = 256,
    MAX_CAMERA_STEPS = 100 * METRE_STEPS,
    MESSAGE_FIELDS = 5,
    CLAIM_VALUES = 6,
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
    const int64_t claim[CLAIM_VALUES] = {c->lock_target_id,
                                         c->switch_seq,
                                         c->lock_tick,
                                         c->view_tick,
                                         (int64_t)(c->view_fraction * FRACTION_STEPS),
                                         c->mark_seq};
    count = CLAIM_VALUES - (c->mark_seq == 0);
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
    message_begin(w, MESSAGE_INPUT, MESSAGE_FIELDS);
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

// ---- Without a tree
//
// Inputs are nearly all that a server reads, and unpacking one cost more than opening its seal.

enum { FIXARRAY = 0x90, UINT_8 = 0xcc, INT_8 = 0xd0, INT_64 = 0xd3, FIRST_NEGATIVE = 0xe0 };

typedef struct cursor {
    const uint8_t *at, *end;
    bool declined;
} cursor;

static int64_t decline(cursor *c) {
    c->at = c->end;
    c->declined = true;
    return 0;
}

// A uint64 above INT64_MAX reads as INT64_MAX, which is in no range.
static int64_t take_wide_int(cursor *c, uint8_t type) {
    size_t size = (size_t)1 << (type & 3);
    if (type < UINT_8 || type > INT_64 || (size_t)(c->end - c->at) < size) return decline(c);
    uint64_t bits = type >= INT_8 && *c->at >= 0x80 ? UINT64_MAX : 0;
    for (size_t i = 0; i < size; i++) bits = bits << 8 | *c->at++;
    return type < INT_8 && bits > INT64_MAX ? INT64_MAX : (int64_t)bits;
}

static inline int64_t take_int(cursor *c, int64_t min, int64_t max) {
    if (c->at == c->end) return decline(c);
    uint8_t type = *c->at++;
    int64_t value = type < 0x80 || type >= FIRST_NEGATIVE ? (int8_t)type : take_wide_int(c, type);
    return value >= min && value <= max ? value : decline(c);
}

// Returns its length.
static uint32_t take_array(cursor *c, uint32_t min, uint32_t max) {
    if (c->at == c->end || *c->at < FIXARRAY + min || *c->at > FIXARRAY + max)
        return (uint32_t)decline(c);
    return *c->at++ - FIXARRAY;
}

static void take_claim(cursor *c, lockon_claim *claim) {
    bool has_marks = take_array(c, CLAIM_VALUES - 1, CLAIM_VALUES) == CLAIM_VALUES;
    claim->lock_target_id = (uint32_t)take_int(c, 0, UINT32_MAX);
    claim->switch_seq = (uint32_t)take_int(c, 0, UINT32_MAX);
    claim->lock_tick = take_int(c, 0, PACK_MAX_INTEGER);
    claim->view_tick = take_int(c, 0, PACK_MAX_INTEGER);
    claim->view_fraction = (float)take_int(c, 0, FRACTION_STEPS - 1) / FRACTION_STEPS;
    if (has_marks) claim->mark_seq = (uint32_t)take_int(c, 0, UINT32_MAX);
}

static void take_one(cursor *c, wire_input *input) {
    uint32_t count = take_array(c, 0, INPUT_FIELDS + 1);
    *input = (wire_input){0};
    for (uint32_t i = 0; i < INPUT_FIELDS && i < count; i++)
        input->fields[i] = (int32_t)take_int(c, ranges[i].min, ranges[i].max);
    if (has_claim(input) != (count > INPUT_FIELDS)) decline(c);
    if (has_claim(input)) take_claim(c, &input->claim);
}

bool input_read_directly(byte_span bytes, input_message *message) {
    cursor c = {bytes.bytes, bytes.bytes + bytes.size, false};
    take_array(&c, 1 + MESSAGE_FIELDS, 1 + MESSAGE_FIELDS);
    take_int(&c, MESSAGE_INPUT, MESSAGE_INPUT);
    message->ack.seen_tick = take_int(&c, 0, PACK_MAX_INTEGER);
    message->ack.kept = (uint32_t)take_int(&c, 0, UINT32_MAX);
    message->ack.events = take_int(&c, 0, PACK_MAX_INTEGER);
    message->newest = take_int(&c, 0, PACK_MAX_INTEGER);
    message->count = take_array(&c, 0, MAX_MESSAGE_INPUTS);
    for (uint32_t i = 0; i < message->count; i++) take_one(&c, &message->inputs[i]);
    return !c.declined && c.at == c.end && message->count <= message->newest;
}
