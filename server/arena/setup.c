#include "arena/setup.h"

#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "base/error.h"
#include "sim/walkers.h"

setup *setup_create_on(const settings *s, served_map *served, navigation *n, lockon_error *error) {
    setup *made = calloc(1, sizeof *made);
    if (!made) {
        error_set(error, "out of memory");
        return NULL;
    }
    made->references = 1;
    made->served = served_map_retain(served);
    made->map = served->map;
    made->navigation = navigation_retain(n);
    memcpy(&made->settings, s, sizeof *s);
    return made;
}

setup *setup_create(const settings *s, map *m, lockon_error *error) {
    served_map *served = served_map_create(m, error);
    if (!served) return NULL;
    nav_walker walkers[MAX_CLASSES];
    navigation *n = bake_navigation(m, walkers, walkers_needed(s, m, walkers), NULL, error);
    setup *made = n ? setup_create_on(s, served, n, error) : NULL;
    navigation_release(n);
    served_map_release(served);
    return made;
}

setup *setup_keep_if_same(setup *old, setup *fresh) {
    // Settings are read into zeroed memory, padding and all.
    bool same = old && fresh && old->served == fresh->served &&
                strcmp(old->mode_name, fresh->mode_name) == 0 &&
                strcmp(old->map_name, fresh->map_name) == 0 &&
                script_program_equals(old->script, fresh->script) &&
                memcmp((char *)&old->settings, (char *)&fresh->settings, sizeof old->settings) == 0;
    if (!same) return fresh;
    setup_release(fresh);
    return setup_retain(old);
}

setup *setup_retain(setup *s) {
    s->references++;
    return s;
}

void setup_release(setup *s) {
    if (!s || --s->references > 0) return;
    served_map_release(s->served);
    navigation_release(s->navigation);
    script_program_release(s->script);
    free(s->settings_yaml);
    free(s);
}

void rotation_assign(rotation *to, const rotation *from) {
    for (uint32_t i = 0; i < from->count; i++) setup_retain(from->setups[i]);
    rotation_clear(to);
    *to = *from;
}

void rotation_clear(rotation *r) {
    while (r->count > 0) setup_release(r->setups[--r->count]);
}
