#include "base/names.h"

#include <ctype.h>

const name_list lock_mode_names = NAME_LIST(LOCKON_LOCK_MODES);
const name_list lock_phase_names = NAME_LIST(LOCKON_LOCK_PHASES);
const name_list break_reason_names = NAME_LIST(LOCKON_BREAK_REASONS);
const name_list verdict_names = NAME_LIST(LOCKON_VERDICTS);
const name_list flight_phase_names = NAME_LIST(LOCKON_FLIGHT_PHASES);
const name_list end_cause_names = NAME_LIST(LOCKON_END_CAUSES);
const name_list tier_names = NAME_LIST(LOCKON_TIERS);
const name_list action_names = NAME_LIST(LOCKON_ACTIONS);
const name_list device_names = NAME_LIST(LOCKON_DEVICES);
const name_list surface_names = NAME_LIST(LOCKON_SURFACES);
const name_list match_phase_names = NAME_LIST(LOCKON_MATCH_PHASES);
const name_list match_end_names = NAME_LIST(LOCKON_MATCH_ENDS);
const name_list event_type_names = NAME_LIST(LOCKON_EVENT_TYPES);

static const char *const flags[] = {"stealthed", "phased",     "invulnerable", "airborne",
                                    "flying",    "superArmor", "lethalCast",   "boosting",
                                    "solid",     "jammed"};
const name_list actor_flag_names = {flags, sizeof flags / sizeof *flags};

const char *name_of(const name_list *list, uint32_t value) {
    return value < list->count ? list->names[value] : "unknown";
}

int name_find(const name_list *list, const char *name) {
    for (uint32_t value = 0; value < list->count; value++) {
        const char *a = list->names[value], *b = name;
        while (*a && tolower((uint8_t)*a) == tolower((uint8_t)*b)) a++, b++;
        if (!*a && !*b) return (int)value;
    }
    return -1;
}

const char *lockon_break_reason_name(lockon_break_reason reason) {
    return name_of(&break_reason_names, reason);
}

const char *lockon_verdict_name(lockon_verdict verdict) {
    return name_of(&verdict_names, verdict);
}

const char *lockon_event_type_name(lockon_event_type type) {
    return name_of(&event_type_names, type);
}
