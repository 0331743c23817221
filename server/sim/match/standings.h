// The sides of a match: who is on which, their scores, and who leads.
#ifndef SIM_STANDINGS_H
#define SIM_STANDINGS_H

#include "world/output.h"

// A team, or a player who has none. All zero is nobody.
typedef struct side {
    uint32_t team;
    lockon_id player_id;
} side;

typedef struct standing {
    side side;
    int32_t score;
    uint32_t rounds_won;
} standing;

typedef enum ranking { BY_SCORE, BY_ROUNDS, BY_ROUNDS_THEN_SCORE } ranking;

// The side of a team or, without one, of a player; nobody with neither. False if it is not there.
bool standings_find_side(const world *w, uint32_t team, lockon_id player_id, side *out);

// Adds to the score of a team or, without one, of a player and its team.
void standings_score(world *w, uint32_t team, lockon_id player_id, int32_t points);

// Gives the killer, if it is still seated, match.killScore for an enemy, and takes as much for
// anybody else.
void standings_score_kill(world *w, const death *d);

// The best standing. Its side is nobody if two share it.
standing standings_leader(const world *w, ranking by);

// Returns how many rounds the winner now has; 0 for nobody.
uint32_t standings_award_round(world *w, side winner);

typedef enum side_filter { SIDES_SEATED, SIDES_PRESENT, SIDES_ALIVE } side_filter;

// How many sides there are: 0, 1, or 2 for more. `only` is nobody unless there is one.
uint32_t standings_sides(const world *w, side_filter filter, side *only);

// Whether a player of that side is connected.
bool standings_is_present(const world *w, side which);

uint32_t team_for_newcomer(const world *w, int32_t wanted);

// The team for a seat's next life: a smaller one, if its own has grown too large.
uint32_t team_after_balance(const world *w, const seat *s);

#endif
