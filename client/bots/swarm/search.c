#include "bots/search.h"

enum { FIRST_TRY = 16 };

int64_t search_next(const search *s) {
    if (s->failed == 0) {
        int64_t doubled = s->held ? 2 * s->held : FIRST_TRY;
        return s->held == s->limit ? 0 : doubled < s->limit ? doubled : s->limit;
    }
    int64_t gap = s->failed - s->held;
    return gap <= 1 || gap * 100 <= s->held * 3 ? 0 : s->held + gap / 2;
}

void search_record(search *s, int64_t players, bool passed) {
    *(passed ? &s->held : &s->failed) = players;
}
