#include "access/leftovers.h"

#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "os/file.h"

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// A word, a number or both, such as "backup", "Old001" or "BACKUP". Few random endings are.
static bool may_be_typed(const char *ending) {
    size_t capitals = strspn(ending, UPPER);
    const char *rest = ending + capitals;
    if (capitals < 2) rest += strspn(rest, LOWER);
    return rest[strspn(rest, "0123456789")] == '\0';
}

static bool is_operators_copy(const file_leftover *leftover) {
    if (leftover->certain || !may_be_typed(strrchr(leftover->path, '.') + 1)) return false;
    json_error_t fault;
    json_t *whole = json_load_file(leftover->path, 0, &fault);
    bool cut_short = !whole && json_error_code(&fault) == json_error_premature_end_of_input;
    json_decref(whole);
    return !cut_short;
}

static void remove_leftover(void *name, const file_leftover *leftover) {
    if (strcmp(leftover->name, name) == 0 && !is_operators_copy(leftover)) unlink(leftover->path);
}

// A link to a file elsewhere is left out: another daemon may be writing there.
void leftovers_remove_beside(const char *ban_path) {
    char directory[PATH_MAX];
    text_copy(directory, sizeof directory, ban_path);
    char *slash = strrchr(directory, '/');
    if (!slash) return;
    *slash = '\0';
    file_visit_leftovers(directory, remove_leftover, slash + 1);
}
