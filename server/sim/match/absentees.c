#include "match/absentees.h"

#include <stdlib.h>

typedef struct absentee {
    lockon_id player_id;
    lockon_tick due_clock; // of its next life; INT64_MAX if that is in the next round
} absentee;

enum { MAX_ABSENTEES = 256 };

struct absentees {
    uint32_t count;
    absentee entries[MAX_ABSENTEES]; // oldest first
};

absentees *absentees_create(void) {
    return calloc(1, sizeof(absentees));
}

void absentees_copy(absentees *to, const absentees *from) {
    to->count = from->count;
    COPY_ROWS(to, from, entries, from->count);
}

uint64_t absentees_hash(uint64_t hash, const absentees *list) {
    for (const absentee *a = list->entries; a < list->entries + list->count; a++)
        hash = HASH_INTEGERS(hash, a->player_id, a->due_clock);
    return hash;
}

void absentees_clear(absentees *list) {
    list->count = 0;
}

void absentee_add(world *w, const seat *s) {
    if (s->respawn_ticks == 0) return;
    absentees *list = w->absentees;
    uint32_t kept = 0;
    for (const absentee *a = list->entries; a < list->entries + list->count; a++) {
        if (a->due_clock > w->clock && a->player_id != s->pub.id) list->entries[kept++] = *a;
    }
    if (kept == MAX_ABSENTEES)
        memmove(list->entries, list->entries + 1, --kept * sizeof *list->entries);
    bool never = s->respawn_ticks == NEVER_TICKS;
    list->entries[kept] = (absentee){s->pub.id, never ? INT64_MAX : w->clock + s->respawn_ticks};
    list->count = kept + 1;
}

static int32_t ticks_until_due(const world *w, const absentee *a) {
    if (a->due_clock == INT64_MAX) return NEVER_TICKS;
    return a->due_clock > w->clock ? (int32_t)(a->due_clock - w->clock) : 0;
}

int32_t absentee_wait_ticks(const world *w, lockon_id player_id) {
    const absentees *list = w->absentees;
    for (const absentee *a = list->entries; a < list->entries + list->count; a++) {
        if (a->player_id == player_id && a->due_clock > w->clock) return ticks_until_due(w, a);
    }
    return 0;
}

static int32_t longer_wait(int32_t a, int32_t b) {
    return a == NEVER_TICKS || b == NEVER_TICKS ? NEVER_TICKS : a > b ? a : b;
}

int32_t absentees_longest_wait_ticks(const world *w) {
    const absentees *list = w->absentees;
    int32_t longest = 0;
    for (const absentee *a = list->entries; a < list->entries + list->count; a++)
        longest = longer_wait(longest, ticks_until_due(w, a));
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        if (s->pub.id && !s->pub.present) longest = longer_wait(longest, s->respawn_ticks);
    }
    return longest;
}
