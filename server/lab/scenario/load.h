// What the verbs' SETTINGS and FILE operands name, with their --set flags laid over it.
#ifndef LAB_LOAD_H
#define LAB_LOAD_H

#include "os/flags.h"
#include "scenario.h"

#define SET_FLAG(sets) \
    { \
        "set", "KEY=VALUE", "Change a key, such as rules.maxRewind=200ms (repeatable)", \
            .list = (sets) \
    }

// The built-in arena under `operand`: a file or, if there is none of that name, a preset. NULL adds
// nothing. A scenario gives its own arena, with nothing under it.
document *load_settings(const char *operand, const flag_list *sets, lockon_error *error);

// The same, read. `out_map` may be NULL.
bool load_arena(const char *operand, const flag_list *sets, settings *out, map **out_map,
                lockon_error *error);

// A scenario, or its document for the caller to add to.
document *load_scenario_document(const char *path, const flag_list *sets, lockon_error *error);
scenario *load_scenario(const char *path, const flag_list *sets, lockon_error *error);

// Splits "KEY=VALUE", returning the value or NULL. `flag_name` is for the error.
const char *split_assignment(const char *flag_name, const char *text, char *key, size_t capacity,
                             lockon_error *error);

#endif
