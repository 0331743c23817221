// A match's result as the backend gets it (docs/matches.md), and the parts that the status shares.
#ifndef DAEMON_RESULT_JSON_H
#define DAEMON_RESULT_JSON_H

#include <jansson.h>

#include "arena/result.h"

enum { RESULT_ID_BYTES = 48 };

// Unique, safe as a file name, sorted by time, and the same throughout a match. A match's own id is
// none of these. `salt` is random, and tells this run of the daemon from all others.
void result_make_id(const match_result *result, uint64_t salt, char id[RESULT_ID_BYTES]);

// These two leave `replay` null, and return NULL without memory.
json_t *result_json(const match_result *result, const char *id, const char *server_name);
// For a match that is still open. It will be out of date when it is used, so it blames nobody.
json_t *standing_json(const match_result *standing, const char *id, const char *server_name);

// One line, for the caller to free; NULL without memory. `replay_path` may be NULL.
char *result_line(json_t *result, const char *replay_path);

json_t *player_stats_json(const player_stats *stats, const settings *rules);
json_t *teams_json(const lockon_team *teams, size_t count);
const char *setup_mode_name(const setup *s);

// For json_pack's "s?", which makes null of it.
static inline const char *text_or_null(const char *text) {
    return *text ? text : NULL;
}

#endif
