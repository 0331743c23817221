// Faults on purpose, in tests whose assertions hold, so that only a sanitizer can fail them.
#include <criterion/criterion.h>
#include <limits.h>
#include <stdlib.h>

static void *volatile only_pointer;

Test(canary, leak) {
    // Several, since a stale copy in a register or on the stack can hide one.
    for (int i = 0; i < 64; i++) only_pointer = malloc(64);
    cr_assert_not_null(only_pointer);
}

Test(canary, overflow) {
    volatile int largest = INT_MAX;
    volatile int past = largest + 1;
    cr_assert_neq(past, 0);
}
