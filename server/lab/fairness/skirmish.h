// A modelled player who goes for one of an arena's enemies, and how its lock serves it.
//
// The player has a gamepad and a free camera. It turns towards where it saw its quarry a reaction
// time ago, with a wandering error; walks up to it; and attacks with its first weapon whenever the
// quarry is in reach. If it may use a hard lock it takes one, and cycles until that is on the
// quarry. It never dodges, blocks or parries.
#ifndef LAB_SKIRMISH_H
#define LAB_SKIRMISH_H

#include "route.h"

typedef struct skirmish_plan {
    const settings *settings;
    const map *map;
    const struct navigation *navigation;
    const char *quarry; // a kind under `enemies`; the first of that kind is the one
    const class_settings *class;
    bool hard_lock; // false for a player who has turned it off
    reflexes person;
    int32_t duration_ticks; // it ends sooner if either of the two dies
} skirmish_plan;

// Ticks count from the start of play.
typedef struct skirmish_result {
    int32_t ticks, locked_ticks; // in all, and with the lock on the quarry
    int32_t losses;              // of that lock, other than by a death
    int32_t hits, stray_hits;    // on the quarry, and on anyone else
    int32_t first_hit_tick;      // on the quarry, or -1
} skirmish_result;

bool skirmish_play(const skirmish_plan *plan, uint64_t seed, skirmish_result *out,
                   lockon_error *error);

#endif
