#include "load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *split_assignment(const char *flag_name, const char *text, char *key, size_t capacity,
                             lockon_error *error) {
    size_t length = strcspn(text, "=");
    if (!length || !text[length] || length >= capacity) {
        error_set(error, "%s takes KEY=VALUE, not \"%.64s\"", flag_name, text);
        return NULL;
    }
    snprintf(key, capacity, "%.*s", (int)length, text);
    return text + length + 1;
}

static bool apply_sets(document *d, const flag_list *sets, lockon_error *error) {
    for (size_t i = 0; sets && i < sets->count; i++) {
        char key[256];
        const char *value = split_assignment("--set", sets->items[i], key, sizeof key, error);
        if (!value || !document_set(d, "--set", key, value, error)) return false;
    }
    return true;
}

static bool add_operand(document *d, const char *operand, lockon_error *error) {
    struct stat status;
    if (strpbrk(operand, "./") || (stat(operand, &status) == 0 && !S_ISDIR(status.st_mode)))
        return document_add_file(d, operand, error);
    return document_add_preset(d, operand, error);
}

// Checks a scenario's own keys, which makes them known to whatever reads the arena's.
static document *load_arena_of_scenario(const char *path, const flag_list *sets,
                                        lockon_error *error) {
    document *d = load_scenario_document(path, sets, error);
    scenario *unused = d ? calloc(1, sizeof *unused) : NULL;
    if (d && !unused) error_set(error, "out of memory");
    bool ok = unused && content_extra(d, &scenario_keys, unused, error);
    free(unused);
    if (!ok) document_destroy(d);
    return ok ? d : NULL;
}

document *load_settings(const char *operand, const flag_list *sets, lockon_error *error) {
    document *d = document_create(DOCUMENT_ARENA, error);
    bool ok = d && (!operand || add_operand(d, operand, error));
    bool is_scenario = ok && operand && document_states(d, "actors");
    if (ok && !is_scenario && apply_sets(d, sets, error)) return d;
    document_destroy(d);
    return is_scenario ? load_arena_of_scenario(operand, sets, error) : NULL;
}

bool load_arena(const char *operand, const flag_list *sets, settings *out, map **out_map,
                lockon_error *error) {
    document *d = load_settings(operand, sets, error);
    bool ok = d && content_arena(d, out, out_map, error);
    document_destroy(d);
    return ok;
}

document *load_scenario_document(const char *path, const flag_list *sets, lockon_error *error) {
    document *d = scenario_document(error);
    if (d && document_add_file(d, path, error) && apply_sets(d, sets, error)) return d;
    document_destroy(d);
    return NULL;
}

scenario *load_scenario(const char *path, const flag_list *sets, lockon_error *error) {
    document *d = load_scenario_document(path, sets, error);
    return d ? scenario_read(d, error) : NULL;
}
