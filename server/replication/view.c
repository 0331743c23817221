#include "view.h"

#include <stdlib.h>

#include "base/prefetch.h"
#include "sim/armoury.h"

void player_view_free(player_view *v) {
    for (shown_kind kind = 0; kind < SHOWN_KINDS; kind++) free(v->seen[kind]);
}

static void follow_marks(player_view *v, const shown_world *shown, const world *w,
                         const lockon_actor *own) {
    sighting *seen = v->seen[SHOWN_ACTORS];
    while (v->marked_count) seen[v->marked_slots[--v->marked_count]].marked = false;
    lockon_mark marks[MAX_MARKS];
    size_t count = own && own->mark_seq ? world_marks(w, own->id, marks) : 0;
    for (size_t i = 0; i < count; i++) {
        int32_t slot = shown_slot(shown, SHOWN_ACTORS, marks[i].target_id);
        if (slot == NO_SLOT) continue;
        seen[slot].marked = true;
        v->marked_slots[v->marked_count++] = (uint16_t)slot;
    }
}

bool view_follow(player_view *v, const shown_world *shown, const world *w) {
    for (shown_kind kind = 0; kind < SHOWN_KINDS; kind++) {
        uint32_t needed = shown->tables[kind].capacity;
        if (!array_grow(&v->seen[kind], v->capacity[kind], needed, sizeof(sighting))) return false;
        v->capacity[kind] = needed;
    }
    const shown_actor *actors = shown_actors(shown);
    const lockon_player *player = world_find_player(w, v->player_id);
    int32_t slot = shown_slot(shown, SHOWN_ACTORS, player ? player->actor_id : 0);
    const lockon_actor *own = slot == NO_SLOT ? NULL : actors[slot].actor;
    v->team = player ? player->team : LOCKON_NO_TEAM;
    v->moved = own && (slot != v->actor_slot || actors[slot].moved);
    v->actor_slot = own ? slot : NO_SLOT;
    v->target_slot = shown_slot(shown, SHOWN_ACTORS, own ? own->lock.target_id : 0);
    follow_marks(v, shown, w, own);
    return true;
}

void view_prefetch(const player_view *v, const shown_world *shown) {
    for (shown_kind kind = 0; kind < SHOWN_KINDS; kind++)
        prefetch(v->seen[kind], shown->tables[kind].count * sizeof(sighting));
}
