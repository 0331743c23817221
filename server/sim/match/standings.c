#include "match/standings.h"

static lockon_team *team_of(world *w, uint32_t team) {
    return team >= 1 && team <= w->match.team_count ? &w->match.teams[team - 1] : NULL;
}

static side side_of(const lockon_player *player) {
    return player->team ? (side){.team = player->team} : (side){.player_id = player->id};
}

static bool same_side(side a, side b) {
    return a.team == b.team && a.player_id == b.player_id;
}

bool standings_find_side(const world *w, uint32_t team, lockon_id player_id, side *out) {
    *out = (side){.team = team};
    if (team || !player_id) return team <= w->match.team_count;
    int slot = seat_find(w, player_id, 0);
    if (slot >= 0) *out = side_of(&w->seats[slot].pub);
    return slot >= 0;
}

// A round with no score limit must not overflow.
static void add_points(int32_t *score, int32_t points) {
    enum { MOST = 1000000000 };
    int32_t sum = *score + points;
    *score = sum > MOST ? MOST : sum < -MOST ? -MOST : sum;
}

void standings_score(world *w, uint32_t team, lockon_id player_id, int32_t points) {
    int slot = team ? -1 : seat_find(w, player_id, 0);
    if (slot >= 0) add_points(&w->seats[slot].pub.score, points);
    lockon_team *scorer = team_of(w, slot >= 0 ? w->seats[slot].pub.team : team);
    if (scorer) add_points(&scorer->score, points);
    w->match.changed |= points && (slot >= 0 || scorer);
}

void standings_score_kill(world *w, const death *d) {
    int slot = seat_find(w, d->killer_player_id, 0);
    if (slot < 0) return;
    lockon_player *killer = &w->seats[slot].pub;
    bool earned = killer->id != d->victim_player_id && sides_hostile(killer->team, d->victim_team);
    int32_t points = w->settings.match.kill_score;
    killer->kills += earned;
    standings_score(w, LOCKON_NO_TEAM, killer->id, earned ? points : -points);
}

static int64_t merit(standing s, ranking by) {
    int64_t rounds = by == BY_SCORE ? 0 : s.rounds_won;
    return rounds * (INT64_C(1) << 32) + (by == BY_ROUNDS ? 0 : s.score);
}

static void challenge(standing *leader, standing next, ranking by) {
    if (merit(next, by) > merit(*leader, by)) {
        *leader = next;
    } else if (merit(next, by) == merit(*leader, by)) {
        leader->side = (side){0};
    }
}

standing standings_leader(const world *w, ranking by) {
    standing leader = {.score = INT32_MIN};
    for (const lockon_team *t = w->match.teams; t < w->match.teams + w->match.team_count; t++) {
        challenge(&leader, (standing){{.team = t->id}, t->score, t->rounds_won}, by);
    }
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        if (!s->pub.id || s->pub.team) continue;
        challenge(&leader, (standing){side_of(&s->pub), s->pub.score, s->pub.rounds_won}, by);
    }
    return leader;
}

uint32_t standings_award_round(world *w, side winner) {
    uint32_t won = 0;
    for (seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        if (s->pub.id && same_side(side_of(&s->pub), winner)) won = ++s->pub.rounds_won;
    }
    lockon_team *team = team_of(w, winner.team);
    return team ? ++team->rounds_won : won;
}

uint32_t standings_sides(const world *w, side_filter filter, side *only) {
    uint32_t count = 0;
    *only = (side){0};
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        const lockon_player *player = &w->seats[slot].pub;
        if (filter == SIDES_ALIVE ? !w->actors[slot].alive : !player->id || player->npc) continue;
        if (filter == SIDES_PRESENT && !player->present) continue;
        if (count && !same_side(*only, side_of(player))) {
            *only = (side){0};
            return 2;
        }
        *only = side_of(player);
        count = 1;
    }
    return count;
}

bool standings_is_present(const world *w, side which) {
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        if (s->pub.present && !s->pub.npc && same_side(side_of(&s->pub), which)) return true;
    }
    return false;
}

uint32_t world_count_sides(const world *w, uint32_t *team) {
    side only;
    uint32_t count = standings_sides(w, SIDES_SEATED, &only);
    *team = only.team;
    return count;
}

// ---- Teams. A mode's target mask follows from the teams that it hands out: none where all fight
// all, and one for every player where they fight the server's enemies.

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
    if (!settings_mode(&w->settings)->has_teams) return LOCKON_NO_TEAM;
    if (!settings_is_pvp(&w->settings)) return PLAYERS_TEAM;
    return (uint32_t)wanted <= w->match.team_count ? (uint32_t)wanted : neediest_team(w);
}

uint32_t team_after_balance(const world *w, const seat *s) {
    const mode_traits *mode = settings_mode(&w->settings);
    bool balances = mode->has_teams && mode->is_pvp && w->settings.match.balance_teams;
    if (!balances || s->team_chosen) return s->pub.team;
    uint32_t neediest = neediest_team(w);
    return team_size(w, s->pub.team) >= team_size(w, neediest) + 2 ? neediest : s->pub.team;
}
