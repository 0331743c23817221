// Writes a settings file out as the struct that it becomes, for builds of play.c that have no
// libyaml. The bytes suit any 64-bit little-endian machine.
//
// With a third argument it also bakes the match's navigation. That file is kept beside the hash,
// since another version of Recast may bake other polygons.
#include <stdio.h>
#include <stdlib.h>

#include "bake/bake.h"
#include "base/error.h"
#include "content/content.h"
#include "sim/walkers.h"

static bool write_file(const char *path, const void *bytes, size_t size, lockon_error *error) {
    FILE *file = fopen(path, "wb");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0) written = false;
    return written || error_fail(error, "cannot write %s", path);
}

static bool freeze_navigation(const settings *s, const map *m, const char *path,
                              lockon_error *error) {
    nav_walker walkers[MAX_CLASSES];
    navigation *n = bake_afresh(m, walkers, walkers_needed(s, m, walkers), NULL, error);
    if (!n) return false;
    size_t size;
    uint8_t *bytes = navigation_encode(n, &size);
    bool ok = bytes ? write_file(path, bytes, size, error) : error_fail(error, "out of memory");
    free(bytes);
    navigation_release(n);
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "usage: pinned_freeze SETTINGS.yaml OUTPUT [NAVIGATION]\n");
        return 2;
    }
    static settings s;
    lockon_error error;
    map *m = NULL;
    document *d = document_create(DOCUMENT_EMPTY, &error);
    bool ok = d && document_add_file(d, argv[1], &error) && content_arena(d, &s, &m, &error) &&
              write_file(argv[2], &s, sizeof s, &error) &&
              (argc == 3 || freeze_navigation(&s, m, argv[3], &error));
    map_destroy(m);
    document_destroy(d);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    return !ok;
}
