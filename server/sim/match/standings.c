#include "match/standings.h"

#include "stages.h"

static lockon_team *team_of(world *w, uint32_t team) {
    return team >= 1 && team <= w->match.team_count ? &w->match.teams[team - 1] : NULL;
}

static side side_of(const lockon_player *player) {
    return player->team ? (side){.team = player->team} : (side){.player_id = player->id};
}

static bool same_side(side a, side b) {
    return a.team == b.team && a.player_id == b.player_id;
}

void match_score_kill(world *w, const actor *victim, lockon_id killer_player_id) {
    if (world_phase_in_progress(w) != LOCKON_MATCH_PLAYING) return;
    w->seats[victim->slot].pub.deaths++;
    w->match.changed = true;

    int slot = seat_find(w, killer_player_id, 0);
    if (slot < 0) return;
    lockon_player *killer = &w->seats[slot].pub;
    bool earned = slot != (int)victim->slot && sides_hostile(killer->team, victim->pub.team);
    int32_t points = earned ? 1 : -1;
    killer->kills += earned;
    killer->score += points;
    lockon_team *team = team_of(w, killer->team);
    if (team) team->score += points;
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
