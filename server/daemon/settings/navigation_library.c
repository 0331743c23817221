#include "settings/navigation_library.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/error.h"
#include "sim/walkers.h"

static const survey *find_survey(const navigation_library *l, uint64_t map_hash, uint64_t walkers) {
    for (size_t i = 0; l && i < l->count; i++) {
        const survey *s = &l->surveys[i];
        if (s->map_hash == map_hash && s->walkers_hash == walkers) return s;
    }
    return NULL;
}

bool navigation_library_recall(navigation_library *l, uint64_t map_hash, const settings *s,
                               survey *out) {
    const survey *own = find_survey(l, map_hash, walkers_hash(s));
    const survey *known = own ? own : find_survey(l->previous, map_hash, walkers_hash(s));
    if (!known) return false;
    *out = *known;
    if (own) return true;
    if (!ARRAY_RESERVE(l->surveys, l->capacity, l->count + 1)) return false;
    navigation_retain(out->navigation);
    l->surveys[l->count++] = *out;
    return true;
}

// Settings that differ, as in where enemies stand, may still need just the same meshes.
static navigation *find_baked(const navigation_library *l, uint64_t map_hash,
                              const nav_walker *walkers, uint32_t count) {
    for (size_t i = 0; l && i < l->count; i++) {
        navigation *n = l->surveys[i].navigation;
        if (n && navigation_is_for(n, map_hash, walkers, count)) return n;
    }
    return l ? find_baked(l->previous, map_hash, walkers, count) : NULL;
}

bool navigation_library_survey(navigation_library *l, const map *m, const settings *s, survey *out,
                               lockon_error *error) {
    if (navigation_library_recall(l, map_hash(m), s, out)) return true;
    if (!ARRAY_RESERVE(l->surveys, l->capacity, l->count + 1))
        return error_fail(error, "out of memory");
    nav_walker walkers[MAX_CLASSES];
    const uint32_t count = walkers_needed(s, m, walkers);
    navigation *n = navigation_retain(find_baked(l, map_hash(m), walkers, count));
    if (count && !n && !(n = bake_navigation(m, walkers, count, &l->options, error))) return false;
    *out = (survey){map_hash(m), walkers_hash(s), n, classes_without_room(s, m, n)};
    l->surveys[l->count++] = *out;
    return true;
}

void navigation_library_free(navigation_library *l) {
    for (size_t i = 0; i < l->count; i++) navigation_release(l->surveys[i].navigation);
    free(l->surveys);
    *l = (navigation_library){0};
}
