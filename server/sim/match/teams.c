// Who plays on which side. A mode's target mask follows from the teams that it hands out: none
// where all fight all, and one for every player where they fight the server's enemies.
#include "stages.h"

enum { PLAYERS_TEAM = 1 };

// Held seats count, since their players are expected back.
static uint32_t team_size(const world *w, uint32_t team) {
    uint32_t size = 0;
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        size += s->pub.id && !s->pub.npc && s->pub.team == team;
    }
    return size;
}

// Of two that are equally small, the one that is behind.
static uint32_t neediest_team(const world *w) {
    const lockon_team *neediest = NULL;
    uint32_t least = UINT32_MAX;
    for (const lockon_team *team = w->match.teams; team < w->match.teams + w->match.team_count;
         team++) {
        uint32_t size = team_size(w, team->id);
        if (!neediest || size < least || (size == least && team->score < neediest->score)) {
            neediest = team;
            least = size;
        }
    }
    return neediest ? neediest->id : LOCKON_NO_TEAM;
}

uint32_t team_for_newcomer(const world *w, int32_t wanted) {
    if (!settings_has_teams(&w->settings)) return LOCKON_NO_TEAM;
    if (!settings_is_pvp(&w->settings)) return PLAYERS_TEAM;
    return (uint32_t)wanted <= w->match.team_count ? (uint32_t)wanted : neediest_team(w);
}

uint32_t team_after_balance(const world *w, const seat *s) {
    const match_settings *match = &w->settings.match;
    if (match->mode != GAME_TEAMS || !match->balance_teams || s->team_chosen) return s->pub.team;
    uint32_t neediest = neediest_team(w);
    return team_size(w, s->pub.team) >= team_size(w, neediest) + 2 ? neediest : s->pub.team;
}
