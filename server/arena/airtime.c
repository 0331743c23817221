#include "arena/airtime.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"

static void forget(airtime *t, size_t index) {
    assert(index < t->count);
    memmove(&t->ended[index], &t->ended[index + 1], (--t->count - index) * sizeof *t->ended);
}

// Strangers who come and go must not be able to push a booked match off the air.
static void make_room(airtime *t) {
    size_t index = 0;
    while (index < t->count && t->ended[index].booked) index++;
    forget(t, index < t->count ? index : 0);
}

static airing next_airing(const airtime *t, const char *match_id) {
    airing it = {.number = t->ended_total + 1, .from = t->next_from};
    text_copy(it.match_id, sizeof it.match_id, match_id);
    return it;
}

void airtime_close_match(airtime *t, const char *match_id, bool booked, bool was_shown,
                         lockon_tick end) {
    airing it = next_airing(t, match_id);
    it.end = end;
    it.booked = booked;
    t->ended_total++;
    if (was_shown) t->next_from = end + 1; // at `end`, its last tick is still on show
    if (t->count == MAX_AIRINGS) make_room(t);
    if (ARRAY_RESERVE(t->ended, t->capacity, t->count + 1)) t->ended[t->count++] = it;
}

void airtime_expire(airtime *t, lockon_tick shown) {
    while (t->count > 0 && t->ended[0].end <= shown) forget(t, 0);
}

airing airtime_find(const airtime *t, const char *open_id, const char *match_id, bool live) {
    assert(match_id[0]);
    if (strcmp(match_id, open_id) == 0) return next_airing(t, match_id);
    for (size_t i = t->count; !live && i-- > 0;)
        if (strcmp(t->ended[i].match_id, match_id) == 0) return t->ended[i];
    return (airing){0};
}

bool airtime_lasts(const airtime *t, uint64_t number, bool live) {
    for (size_t i = 0; !live && i < t->count; i++)
        if (t->ended[i].number == number) return true;
    return number > t->ended_total;
}

void airtime_copy(airtime *to, const airtime *from) {
    to->ended_total = from->ended_total;
    to->next_from = from->next_from;
    to->count = ARRAY_RESERVE(to->ended, to->capacity, from->count) ? from->count : 0;
    if (to->count) memcpy(to->ended, from->ended, to->count * sizeof *to->ended);
}

void airtime_free(airtime *t) {
    free(t->ended);
    *t = (airtime){0};
}
