// New settings for a match that is running.
#include "base/error.h"
#include "stages.h"

// Actors and clients hold indices into these lists.
#define SAME_NAMES(now, next, array, count) \
    ((now)->count == (next)->count && \
     same_names((const char *)(now)->array, (const char *)(next)->array, sizeof *(now)->array, \
                (now)->count))

// Every named entry starts with its name.
static bool same_names(const char *now, const char *next, size_t stride, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(now + i * stride, next + i * stride) != 0) return false;
    }
    return true;
}

_Static_assert(offsetof(team_settings, name) == 0 && offsetof(targeting_profile, name) == 0 &&
                   offsetof(weapon_settings, name) == 0 && offsetof(class_settings, name) == 0 &&
                   offsetof(npc_settings, name) == 0,
               "same_names reads the start of each entry");

static const char *fixed_setting_changed(const settings *now, const settings *next) {
    if (next->tick_rate != now->tick_rate) return "tickRate";
    if (next->match.mode != now->match.mode) return "match.mode";
    if (!SAME_NAMES(now, next, match.teams, match.team_count)) return "match.teams";
    if (!SAME_NAMES(now, next, profiles, profile_count)) return "the list of targeting profiles";
    if (!SAME_NAMES(now, next, weapons, weapon_count)) return "the list of weapons";
    if (!SAME_NAMES(now, next, classes, class_count)) return "the list of classes";
    if (!SAME_NAMES(now, next, npcs, npc_count)) return "the list of enemies";
    return NULL;
}

bool world_retune(world *w, const settings *next, lockon_error *error) {
    const char *fixed = fixed_setting_changed(&w->settings, next);
    if (fixed) return error_fail(error, "%s cannot change during a match", fixed);
    if (next->rules.max_rewind_ticks > (int32_t)w->history_mask) {
        return error_fail(error, "rules.maxRewind cannot rise past %u ms during a match",
                          w->history_mask * 1000 / next->tick_rate);
    }
    if (!combat_retune(w, next, error)) return false;
    w->settings = *next;
    return true;
}
