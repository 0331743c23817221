#include "roster.h"

#include <string.h>

// The first place whose id is not below this one.
static size_t place_of(const roster *r, lockon_id player_id) {
    size_t low = 0, high = r->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (r->entries[middle].player_id < player_id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

roster_entry *roster_find(const roster *r, lockon_id player_id) {
    size_t at = place_of(r, player_id);
    return at < r->count && r->entries[at].player_id == player_id ? &r->entries[at] : NULL;
}

void roster_arrive(roster *r, lockon_id player_id) {
    size_t at = place_of(r, player_id);
    if (!roster_find(r, player_id)) {
        memmove(&r->entries[at + 1], &r->entries[at], (r->count - at) * sizeof *r->entries);
        r->count++;
    }
    r->entries[at] = (roster_entry){.player_id = player_id, .present = true};
}

void roster_remove(roster *r, roster_entry *m) {
    r->count--;
    memmove(m, m + 1, (size_t)(r->entries + r->count - m) * sizeof *m);
}

void roster_expire(roster *r, const world *w) {
    for (size_t i = r->count; i-- > 0;) {
        roster_entry *m = &r->entries[i];
        if (!m->present && !world_find_player(w, m->player_id)) roster_remove(r, m);
    }
}

void roster_copy(roster *to, const roster *from) {
    to->count = from->count;
    memmove(to->entries, from->entries, from->count * sizeof *to->entries);
}
