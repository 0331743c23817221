#include "support/pacer.h"

pacer pacer_start(int32_t tick_rate, int64_t now_us) {
    return (pacer){.origin_us = now_us, .tick_rate = tick_rate};
}

int64_t pacer_due_after_us(const pacer *p, int32_t ticks) {
    return p->origin_us + (p->slot + ticks) * 1000000 / p->tick_rate;
}

int64_t pacer_due_us(const pacer *p) {
    return pacer_due_after_us(p, 0);
}

int64_t pacer_begin(pacer *p, int64_t now_us) {
    int64_t behind_us = now_us - pacer_due_us(p);
    if (behind_us <= PACER_CATCH_UP_US) return 0;
    int64_t skipped = behind_us * p->tick_rate / 1000000;
    p->slot += skipped;
    return skipped;
}

bool pacer_end(pacer *p, int64_t now_us) {
    p->slot++;
    return now_us > pacer_due_us(p);
}
