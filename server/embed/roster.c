#include "roster.h"

#include <string.h>

// The first place whose id is not below this one.
static size_t place_of(const roster *r, lockon_id player_id) {
    size_t low = 0, high = r->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (r->members[middle].player_id < player_id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

member *roster_find(const roster *r, lockon_id player_id) {
    size_t at = place_of(r, player_id);
    return at < r->count && r->members[at].player_id == player_id ? &r->members[at] : NULL;
}

void roster_arrive(roster *r, lockon_id player_id) {
    size_t at = place_of(r, player_id);
    if (!roster_find(r, player_id)) {
        memmove(&r->members[at + 1], &r->members[at], (r->count - at) * sizeof *r->members);
        r->count++;
    }
    r->members[at] = (member){.player_id = player_id, .present = true};
}

void roster_remove(roster *r, member *m) {
    r->count--;
    memmove(m, m + 1, (size_t)(r->members + r->count - m) * sizeof *m);
}

void roster_expire(roster *r, const world *w) {
    for (size_t i = r->count; i-- > 0;) {
        member *m = &r->members[i];
        if (!m->present && !world_find_player(w, m->player_id)) roster_remove(r, m);
    }
}

void roster_copy(roster *to, const roster *from) {
    to->count = from->count;
    memmove(to->members, from->members, from->count * sizeof *to->members);
}
