#include <criterion/criterion.h>

#include "ticker.h"

Test(pacer, an_hour_of_ticks_has_no_drift_at_any_rate) {
    for (int32_t rate = 20; rate <= 128; rate += 9) {
        pacer p = pacer_start(rate, 5);
        int64_t faults = 0;
        for (int32_t i = 0; i < 3600 * rate; i++) {
            int64_t woken_us = pacer_due_us(&p) + 700;
            faults += pacer_begin(&p, woken_us) + pacer_end(&p, woken_us + 1000);
        }
        cr_assert_eq(faults, 0);
        cr_assert_eq(pacer_due_us(&p), 5 + INT64_C(3600000000));
    }
}

Test(pacer, a_short_stall_is_caught_up) {
    pacer p = pacer_start(60, 0);
    int ticks = 0, late = 0;
    for (const int64_t now_us = 205000; pacer_due_us(&p) <= now_us; ticks++) {
        cr_assert_eq(pacer_begin(&p, now_us), 0);
        late += pacer_end(&p, now_us);
    }
    cr_assert_eq(ticks, 13);
    cr_assert_eq(late, 12);
}

Test(pacer, a_long_stall_is_given_up_and_the_beat_is_kept) {
    pacer p = pacer_start(60, 0);
    cr_assert_eq(pacer_begin(&p, 2005000), 120);
    cr_assert_not(pacer_end(&p, 2006000));
    cr_assert_eq(pacer_due_us(&p), 2016666);
}

Test(pacer, ticks_stay_even_as_the_uptime_passes_2_to_the_31_and_32_ms) {
    for (int bits = 31; bits <= 32; bits++) {
        pacer p = pacer_start(60, 0);
        pacer_begin(&p, (INT64_C(1) << bits) * 1000 - 500000);
        for (int i = 0; i < 60; i++) {
            int64_t due_us = pacer_due_us(&p);
            cr_assert_eq(pacer_begin(&p, due_us), 0);
            pacer_end(&p, due_us);
            int64_t gap_us = pacer_due_us(&p) - due_us;
            cr_assert(gap_us == 16666 || gap_us == 16667);
        }
    }
}
