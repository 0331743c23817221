#include "arena/served_map.h"

#include <stdlib.h>

#include "base/error.h"

served_map *served_map_create(map *m, lockon_error *error) {
    served_map *made = calloc(1, sizeof *made);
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
    return made;
}

served_map *served_map_retain(served_map *s) {
    s->references++;
    return s;
}

void served_map_release(served_map *s) {
    if (!s || --s->references > 0) return;
    map_package_destroy(&s->package);
    sketch_free(&s->sketch);
    map_destroy(s->map);
    free(s);
}
