#include "results/result_json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "math/hash.h"

enum { RESULT_VERSION = 1 };

static const char *format_time(int64_t wall_us, const char *format, char out[32]) {
    time_t seconds = (time_t)(wall_us / 1000000);
    struct tm utc;
    strftime(out, 32, format, gmtime_r(&seconds, &utc));
    return out;
}

static json_t *time_json(int64_t wall_us) {
    char text[32];
    return wall_us ? json_string(format_time(wall_us, "%Y-%m-%dT%H:%M:%SZ", text)) : json_null();
}

void result_make_id(const match_result *result, uint64_t salt, char id[RESULT_ID_BYTES]) {
    char time[32];
    snprintf(id, RESULT_ID_BYTES, "%s%03dZ-%016" PRIx64,
             format_time(result->opened_wall_us, "%Y%m%dT%H%M%S", time),
             (int)(result->opened_wall_us / 1000 % 1000), hash_mix(salt + result->serial));
}

const char *setup_mode_name(const setup *s) {
    return s->mode_name[0] ? s->mode_name : name_of(&game_mode_names, s->settings.match.mode);
}

json_t *player_stats_json(const player_stats *stats, const settings *rules) {
    const lockon_player *p = &stats->player;
    bool left = !stats->present && stats->disconnects > 0;
    return json_pack("{ss? si ss ss? si si si si si si sb sb ss? si}",         //
                     "player", stats->ticketed ? stats->identity : NULL,       //
                     "playerId", (int)p->id, "name", p->name,                  //
                     "team", text_or_null(settings_team_name(rules, p->team)), //
                     "score", (int)p->score, "roundsWon", (int)p->rounds_won,  //
                     "kills", (int)p->kills, "deaths", (int)p->deaths,         //
                     "attacks", (int)stats->attacks,                           //
                     "refusedClaims", (int)stats->refused_claims,              //
                     "played", stats->played, "present", stats->present,       //
                     "leftBecause", left ? name_of(&close_reason_names, stats->departure) : NULL,
                     "disconnects", (int)stats->disconnects);
}

json_t *teams_json(const lockon_team *teams, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, json_pack("{ss si si}", "name", teams[i].name, "score",
                                               (int)teams[i].score, "roundsWon",
                                               (int)teams[i].rounds_won));
    }
    return array;
}

static json_t *value_json(const lockon_value *v) {
    if (v->kind == LOCKON_VALUE_TEXT) return json_string(v->text);
    if (v->kind == LOCKON_VALUE_BOOLEAN) return json_boolean(v->number != 0);
    bool whole = fabs(v->number) <= (double)PACK_MAX_INTEGER && v->number == trunc(v->number);
    return whole ? json_integer((json_int_t)v->number) : json_real(v->number);
}

static json_t *values_json(const match_result *r) {
    json_t *object = json_object();
    for (size_t i = 0; i < r->value_count; i++)
        json_object_set_new(object, r->values[i].key, value_json(&r->values[i].value));
    return object;
}

static json_t *winner_json(const match_result *r) {
    if (!r->match || r->match->phase != LOCKON_MATCH_ENDED) return json_null();
    if (r->match->winner_team) {
        return json_pack("{ss}", "team",
                         settings_team_name(&r->setup->settings, r->match->winner_team));
    }
    for (const player_stats *p = r->players; p < r->players + r->player_count; p++) {
        if (p->player.id != r->match->winner_player_id) continue;
        return json_pack("{ss? si}", "player", p->ticketed ? p->identity : NULL, "playerId",
                         (int)p->player.id);
    }
    if (!r->match->winner_player_id) return json_null();
    return json_pack("{sn si}", "player", "playerId", (int)r->match->winner_player_id);
}

static json_t *fillers_json(const match_result *r) {
    json_t *array = json_array();
    for (size_t i = 0; i < r->seated_count; i++) {
        const lockon_player *p = &r->seated[i];
        if (!p->filler) continue;
        const char *team = settings_team_name(&r->setup->settings, p->team);
        json_array_append_new(array, json_pack("{si ss ss? si si si si}",               //
                                               "playerId", (int)p->id, "name", p->name, //
                                               "team", text_or_null(team),              //
                                               "score", (int)p->score,                  //
                                               "roundsWon", (int)p->rounds_won,         //
                                               "kills", (int)p->kills, "deaths", (int)p->deaths));
    }
    return array;
}

// A server that stops while it waits has not given the roster its time to come.
static bool was_roster_due(const match_result *r) {
    return r->started_wall_us ||
           (r->ending != LOCKON_ENDED_SHUTDOWN && r->ending != LOCKON_ENDED_SERVER_FAULT);
}

static void add_players(json_t *root, const match_result *r) {
    json_t *players = json_array(), *leavers = json_array(), *no_shows = json_array();
    for (const player_stats *p = r->players; p < r->players + r->player_count; p++) {
        json_array_append_new(players, player_stats_json(p, &r->setup->settings));
        if (!p->present && (p->played || was_roster_due(r))) {
            json_array_append_new(p->played ? leavers : no_shows, json_string(p->identity));
        }
    }
    json_object_set_new(root, "players", players);
    json_object_set_new(root, "fillers", fillers_json(r));
    json_object_set_new(root, "leavers", leavers);
    json_object_set_new(root, "noShows", no_shows);
    json_object_set_new(root, "unlistedLeavers", json_integer(r->unlisted_leavers));
}

json_t *result_json(const match_result *r, const char *id, const char *server_name) {
    json_t *root =
        json_pack("{si ss ss ss si ss? sb ss ss? ss so so sf si so so sn}",                   //
                  "version", RESULT_VERSION, "resultId", id, "matchId", r->match_id,          //
                  "server", server_name, "arena", (int)r->arena,                              //
                  "arenaName", text_or_null(r->arena_name), "booked", r->booked,              //
                  "mode", setup_mode_name(r->setup), "map", text_or_null(r->setup->map_name), //
                  "end", name_of(&match_end_names, r->ending),                                //
                  "startedAt", time_json(r->started_wall_us), "endedAt",
                  time_json(r->ended_wall_us), "playedSeconds",
                  round(1e6 * (double)r->played_ticks / r->setup->settings.tick_rate) / 1e6, //
                  "rounds", r->match && r->started_wall_us ? (int)r->match->round : 0,       //
                  "winner", winner_json(r), "teams", teams_json(r->teams, r->team_count),    //
                  "replay");
    add_players(root, r);
    json_object_set_new(root, "values", values_json(r));
    return root;
}

json_t *standing_json(const match_result *standing, const char *id, const char *server_name) {
    json_t *root = result_json(standing, id, server_name);
    json_array_clear(json_object_get(root, "leavers"));
    json_array_clear(json_object_get(root, "noShows"));
    json_object_set_new(root, "unlistedLeavers", json_integer(0));
    return root;
}

char *result_line(json_t *result, const char *replay_path) {
    json_object_set_new(result, "replay", json_string(replay_path)); // NULL leaves it as it is
    char *text = json_dumps(result, JSON_COMPACT | JSON_REAL_PRECISION(15)), *line = NULL;
    if (text && asprintf(&line, "%s\n", text) < 0) line = NULL;
    free(text);
    return line;
}
