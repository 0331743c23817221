// The names of enum values, as the stream and settings files spell them.
#ifndef COMMON_NAMES_H
#define COMMON_NAMES_H

#include "lockon/types.h"

typedef struct name_list {
    const char *const *names; // indexed by value
    uint32_t count;
} name_list;

// Define a name_list, or count the values, from a list in the style of LOCKON_VERDICTS.
#define NAME_LIST_NAME(constant, name) name,
#define NAME_LIST_COUNT(LIST) (sizeof(const char *[]){LIST(NAME_LIST_NAME)} / sizeof(const char *))
#define NAME_LIST(LIST) \
    { (const char *const[]){LIST(NAME_LIST_NAME)}, NAME_LIST_COUNT(LIST) }

extern const name_list lock_mode_names, lock_phase_names, break_reason_names, verdict_names,
    flight_phase_names, end_cause_names, tier_names, action_names, device_names, surface_names,
    match_phase_names, match_end_names, event_type_names;
extern const name_list actor_flag_names; // indexed by bit

// "unknown" for a value past the list.
const char *name_of(const name_list *list, uint32_t value);

// The value of a name in any ASCII letter case, or -1.
int name_find(const name_list *list, const char *name);

#endif
