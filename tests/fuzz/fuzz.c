// This file is compiled without instrumentation, and its wrappers must end in tail calls, since
// libFuzzer tells comparisons apart by their return addresses.
#include "fuzz.h"

static bool noting = true;

void fuzz_note_comparisons(bool on) {
    noting = on;
}

uint8_t fuzz_draw_allowance(rng *r, uint32_t rarity) {
    return (uint8_t)(UINT8_MAX / (1 + rng_below(r, UINT8_MAX * rarity)));
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names

#define WRAP(name, first, second) \
    void __real___sanitizer_cov_trace_##name(first a, second b); \
    void __wrap___sanitizer_cov_trace_##name(first a, second b) { \
        if (noting) __real___sanitizer_cov_trace_##name(a, b); \
    }

WRAP(cmp1, uint8_t, uint8_t)
WRAP(cmp2, uint16_t, uint16_t)
WRAP(cmp4, uint32_t, uint32_t)
WRAP(cmp8, uint64_t, uint64_t)
WRAP(const_cmp1, uint8_t, uint8_t)
WRAP(const_cmp2, uint16_t, uint16_t)
WRAP(const_cmp4, uint32_t, uint32_t)
WRAP(const_cmp8, uint64_t, uint64_t)
WRAP(switch, uint64_t, uint64_t *)

// Freed memory need stay out of use only until the input ends. The usual 256 MB would have each
// input touch new pages, as would giving memory or its shadow back to the system.
const char *__asan_default_options(void) {
    return "quarantine_size_mb=16:allocator_release_to_os_interval_ms=-1:"
           "clear_shadow_mmap_threshold=16777216";
}

// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
