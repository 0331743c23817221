#include "aliases.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

#define HALF_OF_IDS (UINT32_C(1) << 31)

void aliases_free(aliases *all) {
    free(all->items);
}

// The server counts up and wraps, so these keep to the other side of the circle.
lockon_id aliases_make_id(aliases *all) {
    lockon_id ahead = all->last_made - all->last_seen;
    if (ahead < HALF_OF_IDS / 2 || ahead >= HALF_OF_IDS + HALF_OF_IDS / 2)
        all->last_made += HALF_OF_IDS;
    if (++all->last_made == 0) all->last_made = 1;
    return all->last_made;
}

static size_t place_of(const aliases *all, lockon_id server_id) {
    size_t low = 0, high = all->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all->items[middle].server_id < server_id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

alias *aliases_find(const aliases *all, lockon_id server_id) {
    size_t at = place_of(all, server_id);
    return at < all->count && all->items[at].server_id == server_id ? &all->items[at] : NULL;
}

bool aliases_add(aliases *all, alias added) {
    assert(added.server_id && !aliases_find(all, added.server_id));
    if (all->count == MAX_ALIASES || !ARRAY_RESERVE(all->items, all->capacity, all->count + 1))
        return false;
    size_t at = place_of(all, added.server_id);
    memmove(all->items + at + 1, all->items + at, (all->count++ - at) * sizeof *all->items);
    all->items[at] = added;
    return true;
}

lockon_id aliases_rename(const aliases *all, lockon_id server_id) {
    const alias *found = aliases_find(all, server_id);
    return found ? found->id : server_id;
}

lockon_id aliases_server_id(const aliases *all, lockon_id id) {
    for (size_t i = all->count; i-- > 0;)
        if (all->items[i].id == id) return all->items[i].server_id;
    return id;
}

void aliases_expire(aliases *all, lockon_tick tick, lockon_tick paused_ticks) {
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        alias it = all->items[i];
        it.until_tick += paused_ticks;
        if (it.is_shot || it.until_tick >= tick) all->items[kept++] = it;
    }
    all->count = kept;
}
