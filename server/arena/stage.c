#include "arena/stage.h"

#include <stdlib.h>

#include "common/error.h"

stage *stage_create(const settings *s, map *m, lockon_error *error) {
    stage *made = calloc(1, sizeof *made);
    bool sketched = made && sketch_map(m, &made->sketch);
    if (!sketched) error_set(error, "out of memory");
    if (!sketched || !map_package_create(&made->package, m, error)) {
        if (made) sketch_free(&made->sketch);
        map_destroy(m);
        free(made);
        return NULL;
    }
    made->references = 1;
    made->map = m;
    made->settings = *s;
    return made;
}

stage *stage_retain(stage *s) {
    s->references++;
    return s;
}

void stage_release(stage *s) {
    if (!s || --s->references > 0) return;
    map_package_destroy(&s->package);
    sketch_free(&s->sketch);
    map_destroy(s->map);
    free(s->settings_yaml);
    free(s);
}

void rotation_assign(rotation *to, const rotation *from) {
    for (uint32_t i = 0; i < from->count; i++) stage_retain(from->stages[i]);
    rotation_clear(to);
    *to = *from;
}

void rotation_clear(rotation *r) {
    while (r->count > 0) stage_release(r->stages[--r->count]);
}
