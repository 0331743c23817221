#include "settings/map_library.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/error.h"

// Maps that nobody plays are kept for later bookings. Before another is built, the oldest of them
// go until their files add up to this, which is about 100,000 triangles.
enum { SPARE_FILE_BYTES = 4 << 20 };

// Three hashes, each dearer to find than the one before. A recipe outlasts its map.
typedef struct map_recipe {
    uint64_t stated;  // the `map` key, as it is written
    uint64_t made_of; // its parts and the bytes of its file
    uint64_t built;   // the map
} map_recipe;

typedef struct search {
    map_library *library;
    bool needs_map; // rather than only the knowledge that it can be built
    map_recipe recipe;
} search;

static served_map *find_map(const map_library *l, uint64_t built) {
    for (size_t i = 0; l && i < l->map_count; i++) {
        if (map_hash(l->maps[i]->map) == built) return l->maps[i];
    }
    return NULL;
}

static served_map *find_or_inherit_map(const map_library *l, uint64_t built) {
    served_map *own = find_map(l, built);
    return own ? own : find_map(l->previous, built);
}

static map_recipe *find_stated(const map_library *l, uint64_t stated) {
    for (size_t i = 0; i < l->recipe_count; i++) {
        if (l->recipes[i].stated == stated) return &l->recipes[i];
    }
    return NULL;
}

static const map_recipe *find_made_of(const map_library *l, uint64_t made_of) {
    for (size_t i = 0; l && i < l->recipe_count; i++) {
        if (l->recipes[i].made_of == made_of) return &l->recipes[i];
    }
    return l ? find_made_of(l->previous, made_of) : NULL;
}

static bool settles(search *s, const map_recipe *known) {
    if (!known) return false;
    s->recipe.built = known->built;
    return !s->needs_map || find_or_inherit_map(s->library, known->built);
}

static void drop_spare_maps(map_library *l) {
    size_t spare_bytes = 0, kept = 0;
    for (size_t i = l->map_count; i-- > 0;) {
        served_map *m = l->maps[i];
        if (m->references > 1) continue;
        spare_bytes += m->package.offer.file_bytes;
        if (spare_bytes <= SPARE_FILE_BYTES) continue;
        served_map_release(m);
        l->maps[i] = NULL;
    }
    for (size_t i = 0; i < l->map_count; i++) {
        if (l->maps[i]) l->maps[kept++] = l->maps[i];
    }
    l->map_count = kept;
}

static bool must_build(void *context, uint64_t made_of) {
    search *s = context;
    s->recipe.made_of = made_of;
    if (settles(s, find_made_of(s->library, made_of))) return false;
    drop_spare_maps(s->library);
    return true;
}

static bool make_room(map_library *l, lockon_error *error) {
    return (ARRAY_RESERVE(l->recipes, l->recipe_capacity, l->recipe_count + 1) &&
            array_reserve(&l->maps, &l->map_capacity, l->map_count + 1, sizeof(served_map *))) ||
           error_fail(error, "out of memory");
}

// Takes `fresh`, which is NULL if nothing had to be built.
static bool shelve(map_library *l, map_recipe *recipe, map *fresh, lockon_error *error) {
    if (fresh) recipe->built = map_hash(fresh);
    served_map *m = find_or_inherit_map(l, recipe->built);
    if (m) {
        map_destroy(fresh);
        if (!find_map(l, recipe->built)) l->maps[l->map_count++] = served_map_retain(m);
    } else if (fresh) {
        m = served_map_create(fresh, error);
        if (!m) return false;
        l->maps[l->map_count++] = m;
    }
    map_recipe *outdated = find_stated(l, recipe->stated);
    *(outdated ? outdated : &l->recipes[l->recipe_count++]) = *recipe;
    return true;
}

static bool look_up(search *s, document *d, lockon_error *error) {
    map_library *l = s->library;
    s->recipe.stated = document_hash(d, "map");
    if (settles(s, find_stated(l, s->recipe.stated))) return true;
    map *fresh;
    return make_room(l, error) && content_map(d, must_build, s, &fresh, error) &&
           shelve(l, &s->recipe, fresh, error);
}

served_map *map_library_get(map_library *l, document *d, lockon_error *error) {
    search s = {.library = l, .needs_map = true};
    if (!look_up(&s, d, error)) return NULL;
    return served_map_retain(find_or_inherit_map(l, s.recipe.built));
}

bool map_library_check(map_library *l, document *d, uint64_t *hash, lockon_error *error) {
    search s = {.library = l};
    if (!look_up(&s, d, error)) return false;
    *hash = s.recipe.built;
    return true;
}

void map_library_free(map_library *l) {
    for (size_t i = 0; i < l->map_count; i++) served_map_release(l->maps[i]);
    free(l->maps);
    free(l->recipes);
    *l = (map_library){0};
}
