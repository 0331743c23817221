// Writes a settings file out as the struct that it becomes, for builds of play.c that have no
// libyaml. The bytes suit any 64-bit little-endian machine.
#include <stdio.h>

#include "content/content.h"
#include "os/file.h"
#include "sim/settings.h"

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: pinned_freeze SETTINGS.yaml OUTPUT\n");
        return 2;
    }
    static settings s;
    lockon_error error;
    document *d = document_create(DOCUMENT_EMPTY, &error);
    bool ok = d && document_add_file(d, argv[1], &error) && content_arena(d, &s, NULL, &error) &&
              file_replace(argv[2], &s, sizeof s, 0644, &error);
    document_destroy(d);
    if (!ok) fprintf(stderr, "%s\n", error.message);
    return !ok;
}
