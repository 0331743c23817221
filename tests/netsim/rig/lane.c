#include "lane.h"

#include <stdlib.h>
#include <string.h>

#include "connection/congestion.h"
#include "wire/messages.h"

static parcel *post(lane *l, unsigned channel, const uint8_t *bytes, size_t size, int64_t due_us) {
    parcel *p = malloc(sizeof *p + size);
    if (!p) abort();
    *p = (parcel){.due_us = due_us,
                  .number = l->sent,
                  .address = l->address,
                  .channel = channel,
                  .size = size};
    memcpy(p->bytes, bytes, size);
    parcel **link = &l->first;
    while (*link && (*link)->due_us <= due_us) link = &(*link)->next;
    p->next = *link;
    *link = p;
    return p;
}

static int64_t draw_delay_us(const faults *f, rng *r) {
    int64_t delay_us = (f->round_trip_us - f->jitter_us) / 2 + rng_below(r, f->jitter_us + 1);
    return delay_us > 0 ? delay_us : 0;
}

// Moves `at_us` on to when the message has passed. False if the queue has no room for it.
static bool pass_bottleneck(lane *l, const faults *f, bool reliable, size_t size, int64_t *at_us) {
    if (!l->behind_bottleneck || !f->down_bytes_per_s) return true;
    if (l->bottleneck_free_us < *at_us) l->bottleneck_free_us = *at_us;
    if (!reliable && l->bottleneck_free_us - *at_us > f->queue_us) {
        l->overflowed++;
        return false;
    }
    l->bottleneck_free_us +=
        (int64_t)(size + DATAGRAM_OVERHEAD_BYTES) * 1000000 / f->down_bytes_per_s;
    *at_us = l->bottleneck_free_us;
    return true;
}

void lane_send(lane *l, const faults *f, rng *r, unsigned channel, const uint8_t *bytes,
               size_t size, int64_t now_us) {
    l->sent++;
    if (!pass_bottleneck(l, f, channel == CHANNEL_CONTROL, size, &now_us)) return;
    int64_t due_us = now_us + draw_delay_us(f, r);
    if (channel == CHANNEL_CONTROL) {
        if (now_us < f->dark_until_us) due_us += f->dark_until_us - now_us;
        while (rng_unit(r) < f->loss) due_us += f->round_trip_us + 2 * f->jitter_us + 20000;
        if (due_us > l->reliable_due_us) l->reliable_due_us = due_us;
        post(l, channel, bytes, size, l->reliable_due_us);
        return;
    }
    if (now_us < f->dark_until_us) return;
    if (rng_unit(r) < f->tampering) {
        uint8_t *altered = post(l, channel, bytes, size, due_us)->bytes;
        altered[rng_below(r, (uint32_t)size)] ^= 1 << rng_below(r, 8);
        l->altered++;
    }
    if (rng_unit(r) < f->loss) return;
    post(l, channel, bytes, size, due_us);
    if (rng_unit(r) < f->duplication) {
        post(l, channel, bytes, size, due_us + draw_delay_us(f, r));
        l->duplicated++;
    }
}

parcel *lane_receive(lane *l, const faults *f, int64_t now_us) {
    for (parcel **link = &l->first; *link && (*link)->due_us <= now_us;) {
        parcel *p = *link;
        if (p->channel == CHANNEL_CONTROL && l->reliable_waits) {
            link = &p->next;
            continue;
        }
        *link = p->next;
        if (p->channel != CHANNEL_PLAY || !f->sequenced) return p;
        if (p->number >= l->newest_delivered) {
            l->newest_delivered = p->number;
            return p;
        }
        free(p);
    }
    return NULL;
}

void lane_clear(lane *l) {
    while (l->first) {
        parcel *p = l->first;
        l->first = p->next;
        free(p);
    }
}
