// The modes of a match, and what sets each apart.
#ifndef COMMON_MODE_H
#define COMMON_MODE_H

#include "base/names.h"

// clang-format off
#define GAME_MODES(X) \
    X(GAME_FREE_FOR_ALL, "freeForAll") \
    X(GAME_TEAMS, "teams") \
    X(GAME_DUEL, "duel") \
    X(GAME_PVE, "pve") \
    X(GAME_TRAINING, "training")

typedef enum game_mode { GAME_MODES(LOCKON_ENUMERATOR) GAME_MODE_COUNT } game_mode;
// clang-format on

extern const name_list game_mode_names;

// Code asks these, and never which mode it has.
typedef struct mode_traits {
    bool has_teams; // players are on teams, which score together
    bool is_pvp;    // players fight each other; otherwise they share one team
    bool practice;  // it begins with one player, eliminates nobody and never ends by itself
    uint32_t seats; // it takes exactly this many players; 0 leaves that to the settings
} mode_traits;

const mode_traits *game_mode_traits(game_mode mode);

#endif
