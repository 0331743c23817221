#include "rules/mode.h"

#include <assert.h>

const name_list game_mode_names = NAME_LIST(GAME_MODES);

static const mode_traits modes[] = {
    [GAME_FREE_FOR_ALL] = {.is_pvp = true},
    [GAME_TEAMS] = {.is_pvp = true, .has_teams = true},
    [GAME_DUEL] = {.is_pvp = true, .seats = 2},
    [GAME_PVE] = {.has_teams = true},
    [GAME_TRAINING] = {.has_teams = true, .practice = true},
};
_Static_assert(sizeof modes / sizeof *modes == GAME_MODE_COUNT, "each mode needs a row of traits");

const mode_traits *game_mode_traits(game_mode mode) {
    assert((uint32_t)mode < GAME_MODE_COUNT);
    return &modes[mode];
}
