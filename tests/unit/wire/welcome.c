#include <criterion/criterion.h>

#include "wire/welcome.h"

Test(welcome, durations_are_cut_so_that_prediction_can_add_them) {
    static arena_summary sent = {.class_count = 1, .weapon_count = 1}, got;
    static uint8_t summary[MAX_WELCOME_BYTES], message[MAX_WELCOME_BYTES];
    sent.classes[0].movement.dodge_ticks = sent.weapons[0].startup_ticks = INT32_MAX;
    sent.weapons[0].recovery_ticks = 3600 * MAX_TICK_RATE;
    pack_writer inner = pack_into(summary, sizeof summary), w = pack_into(message, sizeof message);
    arena_summary_write(&inner, &sent);
    welcome_message welcome = {.tick_rate = 60, .snapshot_ticks = 1};
    welcome_write(&w, &welcome, (byte_span){summary, inner.size});

    unpacker *u = unpacker_create();
    pack_reader r;
    cr_assert_eq(message_open(u, message, w.size, &r), MESSAGE_WELCOME);
    cr_assert(welcome_read(&r, &welcome, &got));
    cr_assert_lt(got.classes[0].movement.dodge_ticks, INT32_MAX / 4);
    cr_assert_lt(got.weapons[0].startup_ticks, INT32_MAX / 4);
    cr_assert_eq(got.weapons[0].recovery_ticks, 3600 * MAX_TICK_RATE);
    unpacker_destroy(u);
}
