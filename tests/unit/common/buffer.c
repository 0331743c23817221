#include "base/buffer.h"

#include <criterion/criterion.h>

#include "base/token_bucket.h"

Test(buffer, it_keeps_its_bytes_as_it_grows_and_shrinks) {
    byte_buffer b = {0};
    for (int i = 0; i < 1000; i++) buffer_append(&b, &(uint8_t){(uint8_t)i}, 1);
    buffer_shrink(&b, b.size);
    cr_assert(b.size == 1000 && b.capacity == 1000 && b.data[999] == 999 % 256 && !b.failed);
    cr_assert(!buffer_reserve(&b, SIZE_MAX) && b.failed && b.size == 1000);
    buffer_free(&b);
}

Test(buffer, an_array_too_large_to_count_is_refused_and_left_as_it_was) {
    uint32_t *items = NULL;
    cr_assert(array_grow(&items, 0, 4, sizeof *items) && items[3] == 0);
    cr_assert_not(array_grow(&items, 4, SIZE_MAX / 2, sizeof *items));
    cr_assert_eq(items[3], 0);
    free(items);
}

Test(token_bucket, it_gives_its_burst_and_then_its_rate) {
    token_bucket b = {0};
    cr_assert(token_bucket_take(&b, 10, 2, 20, 0) && !token_bucket_take(&b, 10, 2, 1, 99999));
    cr_assert(token_bucket_take(&b, 10, 2, 1, 100000));
    token_bucket_charge(&b, 10, 10, 100000);
    cr_assert(!token_bucket_take(&b, 10, 2, 1, 1199999) &&
              token_bucket_take(&b, 10, 2, 1, 1200000));
    cr_assert_not(token_bucket_take(&(token_bucket){0}, 0, 1, 1, 0));
}
