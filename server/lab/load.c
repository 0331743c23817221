#include "load.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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
    if (strpbrk(operand, "./") || access(operand, F_OK) == 0)
        return document_add_file(d, operand, error);
    return document_add_preset(d, operand, error);
}

document *load_settings(const char *operand, const flag_list *sets, lockon_error *error) {
    document *d = document_create(DOCUMENT_ARENA, error);
    if (d && (!operand || add_operand(d, operand, error)) && apply_sets(d, sets, error)) return d;
    document_destroy(d);
    return NULL;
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

int finish_output(const char *name, int exit_code) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return exit_code;
    return program_fail(name, EXIT_FAILED, "cannot write the output: %s", strerror(errno));
}
