// The reader of inputs that builds no tree, against the one that does.
#include <criterion/criterion.h>

#include "math/random.h"
#include "rewrite.h"
#include "wire/input.h"

// Of any width up to that many bits.
static int64_t any_number(rng *r, uint32_t bits) {
    return (int64_t)(rng_next(r) >> (63 - rng_below(r, bits)));
}

static wire_input any_input(rng *r) {
    lockon_input input = {.move = rng_direction(r),
                          .aim = rng_direction(r),
                          .camera = vec3_scale(rng_direction(r), 120 * (float)rng_below(r, 2)),
                          .held = (uint32_t)any_number(r, 31),
                          .pressed = (uint32_t)any_number(r, 31),
                          .weapon = rng_below(r, MAX_LOADOUT)};
    lockon_claim claim = {.lock_target_id = (uint32_t)any_number(r, 32),
                          .switch_seq = (uint32_t)any_number(r, 32),
                          .lock_tick = any_number(r, 53),
                          .view_tick = any_number(r, 53),
                          .view_fraction = rng_unit(r),
                          .mark_seq = rng_below(r, 2) * (uint32_t)any_number(r, 32)};
    return rng_below(r, 8) ? input_quantise(&input, &claim) : (wire_input){0};
}

static size_t write_any(rng *r, uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES]) {
    input_message m = {.ack = {any_number(r, 53), (uint32_t)any_number(r, 32), any_number(r, 53)},
                       .count = rng_below(r, 4) ? 1 : rng_below(r, MAX_MESSAGE_INPUTS + 1)};
    m.newest = m.count + any_number(r, 52);
    for (uint32_t i = 0; i < m.count; i++) m.inputs[i] = any_input(r);
    pack_writer w = pack_into(bytes, MAX_CLIENT_MESSAGE_BYTES);
    input_write(&w, &m);
    return w.size;
}

Test(direct_input, takes_all_that_the_library_writes) {
    unpacker *u = unpacker_create();
    rng r = {1};
    for (int i = 0; i < 5000; i++) {
        uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES];
        size_t size = write_any(&r, bytes);
        input_message m;
        if (!input_read_directly((byte_span){bytes, size}, &m) ||
            !input_readers_agree(u, bytes, size))
            cr_assert_fail("message %d", i);
    }
    unpacker_destroy(u);
}

Test(direct_input, takes_no_altered_message_that_the_general_reader_reads_otherwise) {
    unpacker *u = unpacker_create();
    rng r = {2};
    for (int i = 0; i < 60; i++) {
        uint8_t bytes[MAX_CLIENT_MESSAGE_BYTES] = {0};
        size_t size = write_any(&r, bytes);
        for (size_t at = 0; at <= size; at++) {
            bool agree = input_readers_agree(u, bytes, at) && input_readers_agree(u, bytes, at + 1);
            uint8_t original = bytes[at];
            while (++bytes[at] != original) agree &= input_readers_agree(u, bytes, size);
            if (!agree) cr_assert_fail("message %d, byte %zu", i, at);
        }
    }
    unpacker_destroy(u);
}
