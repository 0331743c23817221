#include "match/fill.h"

#include "match/match.h"
#include "match/seats.h"
#include "match/standings.h"
#include "world/actor.h"

// Who is playing now. Team 0 is that of those who have none.
typedef struct lineup {
    uint32_t people, fillers;
    uint32_t team_sizes[MAX_TEAMS + 1];
} lineup;

static lineup count_players(const world *w) {
    lineup l = {0};
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++) {
        if (!s->pub.present || seat_is_enemy(s)) continue;
        l.people += !s->pub.npc;
        l.fillers += s->pub.npc;
        l.team_sizes[s->pub.team]++;
    }
    return l;
}

static uint32_t smallest_team(const world *w, const lineup *l) {
    if (!settings_is_pvp(&w->settings) || !w->match.team_count) return team_for_newcomer(w, -1);
    uint32_t smallest = 1;
    for (uint32_t team = 2; team <= w->match.team_count; team++) {
        if (l->team_sizes[team] < l->team_sizes[smallest]) smallest = team;
    }
    return smallest;
}

static uint32_t class_to_fill(const world *w, uint32_t team) {
    uint32_t rarest = settings_default_class(&w->settings), counts[MAX_CLASSES] = {0};
    if (!w->settings.match.fill_every_class) return rarest;
    for (const seat *s = w->seats; s < w->seats + w->slot_count; s++)
        counts[s->class_index] += s->pub.present && !seat_is_enemy(s) && s->pub.team == team;
    for (uint32_t i = 0; i < w->settings.class_count; i++) {
        if (w->settings.classes[i].playable && counts[i] < counts[rarest]) rarest = i;
    }
    return rarest;
}

// Whether `slot` would be missed less than `other`: it is on a larger team, dead, or behind.
// Without teams its score goes with it, so nobody must be able to pick off the leader by joining.
static bool goes_before(const world *w, const lineup *l, uint32_t slot, uint32_t other) {
    const lockon_player *a = &w->seats[slot].pub, *b = &w->seats[other].pub;
    if (l->team_sizes[a->team] != l->team_sizes[b->team])
        return l->team_sizes[a->team] > l->team_sizes[b->team];
    if (!a->team && a->rounds_won != b->rounds_won) return a->rounds_won < b->rounds_won;
    if (!a->team && a->score != b->score) return a->score < b->score;
    if (w->actors[slot].alive != w->actors[other].alive) return w->actors[other].alive;
    return a->score != b->score ? a->score < b->score : a->id > b->id;
}

// The filler that is next to go, or -1. One whose side could get no new life in its place plays on
// until it dies or the round ends, so that nobody decides a round by joining it.
static int next_to_go(const world *w, const lineup *l) {
    int chosen = -1;
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        if (!seat_is_filler(&w->seats[slot])) continue;
        if (chosen < 0 || goes_before(w, l, slot, (uint32_t)chosen)) chosen = (int)slot;
    }
    bool round_is_on = w->match.pub.phase == LOCKON_MATCH_PLAYING && !match_admits_spawn(w);
    return chosen >= 0 && round_is_on && w->actors[chosen].alive ? -1 : chosen;
}

static void dismiss(world *w, uint32_t slot) {
    seat_leave(w, slot, false);
    deaths_stage(w);
}

// A duel that two people have begun stays between them, or one could score while the other is away.
static uint32_t fillers_wanted(const world *w, const lineup *l) {
    if (settings_mode(&w->settings)->seats && w->match.contested) return 0;
    uint32_t fill = settings_fill(&w->settings);
    return fill > l->people ? fill - l->people : 0;
}

// Makes one change, and returns false if none is called for.
static bool adjust(world *w) {
    lineup l = count_players(w);
    uint32_t wanted = fillers_wanted(w, &l);
    if (!l.people) return false;
    if (l.fillers < wanted) {
        uint32_t team = smallest_team(w, &l);
        seat_filler(w, team, class_to_fill(w, team));
        return true;
    }
    int slot = l.fillers ? next_to_go(w, &l) : -1;
    if (slot < 0) return false;
    uint32_t own_size = l.team_sizes[w->seats[slot].pub.team];
    if (l.fillers == wanted && own_size < l.team_sizes[smallest_team(w, &l)] + 2) return false;
    dismiss(w, (uint32_t)slot);
    return true;
}

void fill_stage(world *w) {
    if (!w->fill_capacity || w->match.pub.phase == LOCKON_MATCH_ENDED) return;
    if (seats_count_people(w, false) > 0) {
        while (adjust(w)) continue;
        return;
    }
    for (uint32_t slot = 0; slot < w->slot_count; slot++) {
        if (seat_is_filler(&w->seats[slot])) dismiss(w, slot);
    }
}
