// Scores, and who leads.
#ifndef SIM_STANDINGS_H
#define SIM_STANDINGS_H

#include "world/state.h"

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

// The best standing. Its side is nobody if two share it.
standing standings_leader(const world *w, ranking by);

// Returns how many rounds the winner now has; 0 for nobody.
uint32_t standings_award_round(world *w, side winner);

typedef enum side_filter { SIDES_SEATED, SIDES_ALIVE } side_filter;

// How many sides there are: 0, 1, or 2 for more. `only` is nobody unless there is one.
uint32_t standings_sides(const world *w, side_filter filter, side *only);

// Whether a player of that side is connected.
bool standings_is_present(const world *w, side which);

#endif
