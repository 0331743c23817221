// Choosing the runs that find the most players that a server holds.
#ifndef BOTS_SEARCH_H
#define BOTS_SEARCH_H

#include <stdbool.h>
#include <stdint.h>

// Starts as all zero but for `limit`.
typedef struct search {
    int64_t limit;
    int64_t held;   // the most players that passed
    int64_t failed; // the fewest that did not, or 0
} search;

// How many players to try next, or 0 once the answer is known to within 3%.
int64_t search_next(const search *s);
void search_record(search *s, int64_t players, bool passed);

#endif
