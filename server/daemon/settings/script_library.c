#include "settings/script_library.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "script/script.h"

typedef struct kept_script {
    uint64_t keys;
    script_program *program;
} kept_script;

static script_program *find_or_read(script_library *l, const script_settings *keys,
                                    lockon_error *error) {
    uint64_t hash = script_settings_hash(keys);
    for (size_t i = 0; i < l->count; i++) {
        if (l->kept[i].keys == hash) return l->kept[i].program;
    }
    if (!ARRAY_RESERVE(l->kept, l->capacity, l->count + 1)) {
        error_set(error, "out of memory");
        return NULL;
    }
    script_program *program = script_program_read(keys, error);
    if (program) l->kept[l->count++] = (kept_script){hash, program};
    return program;
}

bool script_library_get(script_library *l, document *d, const struct settings *rules,
                        script_program **out, lockon_error *error) {
    script_settings keys;
    *out = NULL;
    if (!content_script(d, &keys, error)) return false;
    if (!keys.file[0]) return true;
    lockon_error cause;
    *out = find_or_read(l, &keys, &cause);
    return (*out && script_check(*out, rules, &cause)) ||
           content_fail(d, "script", error, "%s", cause.message);
}

void script_library_free(script_library *l) {
    for (size_t i = 0; i < l->count; i++) script_program_release(l->kept[i].program);
    free(l->kept);
}
