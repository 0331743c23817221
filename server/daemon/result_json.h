// A match's result as the backend gets it (docs/matches.md), and the parts that the status shares.
#ifndef DAEMON_RESULT_JSON_H
#define DAEMON_RESULT_JSON_H

#include <jansson.h>

#include "arena/result.h"

enum { RESULT_ID_BYTES = 48 };

// Unique, safe as a file name, and sorted by time. A match's own id is none of these.
void result_make_id(const match_result *result, char id[RESULT_ID_BYTES]);

// One line, for the caller to free; NULL without memory.
char *result_json(const match_result *result, const char *id, const char *server_name);

json_t *player_record_json(const player_record *record, const settings *rules);
json_t *teams_json(const lockon_team *teams, size_t count);
const char *stage_mode_name(const stage *s);

// For json_pack's "s?", which makes null of it.
static inline const char *text_or_null(const char *text) {
    return *text ? text : NULL;
}

#endif
