// What the replay viewer's page asks of `serve`, as JSON. Only that page relies on its form.
#ifndef LAB_VIEWER_H
#define LAB_VIEWER_H

#include "catalogue.h"

// The match, its players and rounds, and how it ended. The caller frees it; NULL without memory.
char *viewer_match(const catalogue *c, const replay_header *h);

typedef struct event_query {
    uint32_t kinds;         // a bit for each entry_kind
    lockon_id player_id;    // 0 for all
    lockon_verdict verdict; // that refusals must have; `ok` for any
    // It anchors on the last match that is no later than all of these.
    int64_t tick, id, position;
    int64_t step; // and then moves by this many matches
} event_query;

// The text of a request's parameter, or NULL. It need last only until the next call.
typedef const char *query_reader(void *request, const char *name);

// Any text will do. `kinds` is a list such as "refusal,kill", and without it no event matches.
event_query viewer_read_query(query_reader *value_of, void *request);

// The page of matching events that holds the anchor, each with its evidence, and the counts and
// timeline of the whole replay under the same filter. Its size does not grow with the replay's.
// The caller frees it; NULL without memory.
char *viewer_events(catalogue *c, const replay_header *h, const event_query *q);

#endif
