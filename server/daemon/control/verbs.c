#include "control/verbs.h"

#include <string.h>
#include <unistd.h>

#include "access/ban_file.h"
#include "os/clock.h"
#include "support/log.h"
#include "support/request.h"

enum { MAX_DRAIN_TIMEOUT_S = 7 * 86400 };

// ---- The answer to `status`

static json_t *seat_json(const seat_status *seat, const settings *rules) {
    json_t *player = player_stats_json(&seat->stats, rules);
    if (!seat->stats.present) return player;
    json_object_update_new(player,
                           json_pack("{so sf sf sf}",                                        //
                                     "address", json_sprintf(IP_FORMAT, IP_PARTS(seat->ip)), //
                                     "pingMs", seat->link.round_trip_us / 1000.0,            //
                                     "jitterMs", seat->link.jitter_us / 1000.0,              //
                                     "loss", (double)seat->link.loss));
    if (seat->link.limit_bytes_per_s)
        json_object_set_new(player, "limitBytesPerSecond",
                            json_integer(seat->link.limit_bytes_per_s));
    return player;
}

static json_t *match_json(const arena_status *a) {
    if (!a->world) return json_pack("{ss}", "phase", a->booked ? "booked" : "empty");
    const lockon_match *match = world_match(a->world);
    size_t team_count;
    const lockon_team *teams = world_teams(a->world, &team_count);
    double left_s = (double)match->ticks_left / a->setup->settings.tick_rate;
    return json_pack("{ss si so? so}", "phase", name_of(&match_phase_names, match->phase), //
                     "round", (int)match->round,                                           //
                     "secondsLeft", left_s < 0 ? NULL : json_real(left_s),                 //
                     "teams", teams_json(teams, team_count));
}

static json_t *arena_json(const host *h, uint32_t number) {
    arena_status a = host_arena_status(h, number);
    json_t *arena = json_pack("{si ss? sI si ss ss? ss? sb si}", "arena", (int)number,  //
                              "name", text_or_null(a.name), "tick", (json_int_t)a.tick, //
                              "size", (int)a.size, "mode", setup_mode_name(a.setup),    //
                              "map", text_or_null(a.setup->map_name),                   //
                              "matchId", text_or_null(a.match_id), "booked", a.booked,  //
                              "spectators", (int)a.spectators);
    json_object_update_new(arena, match_json(&a));
    json_t *players = json_array();
    for (uint32_t i = 0; i < a.size; i++) {
        seat_status seat;
        if (!host_seat_status(h, number, i, &seat)) continue;
        json_array_append_new(players, seat_json(&seat, &a.setup->settings));
    }
    json_object_set_new(arena, "players", players);
    return arena;
}

static json_t *status_json(const verbs *v) {
    json_t *arenas = json_array();
    for (uint32_t n = 1; n <= v->arena_count; n++) {
        json_array_append_new(arenas, arena_json(v->host, n));
    }
    host_census census = host_take_census(v->host);
    spool_counts results = spool_count(v->reporting->spool);
    return json_pack("{ss ss si sI si sI sb sb sf si si si si sb so}",                  //
                     "name", v->policy->config->server.name, "version", LOCKON_VERSION, //
                     "pid", (int)getpid(),                                              //
                     "uptimeSeconds",
                     (json_int_t)((clock_monotonic_us() - v->started_us) / 1000000), "tickRate",
                     (int)v->policy->config->tick_rate,                                     //
                     "lateTicks", (json_int_t)*v->late_ticks,                               //
                     "draining", host_is_draining(v->host),                                 //
                     "tickets", v->policy->config->ticket_secrets.count > 0,                //
                     "spectatorDelaySeconds", v->delay_s,                                   //
                     "players", (int)census.players, "seats", (int)census.seats,            //
                     "spectators", (int)(census.spectators + web_count(v->web).spectators), //
                     "pendingResults", (int)(results.unwritten + results.undelivered),      //
                     "spoolFull", v->reporting->refusing, "arenas", arenas);
}

// ---- The verbs

// Refuses the call unless all of it was understood.
static bool understood(control_call *call, request *r) {
    if (request_finish(r)) return true;
    control_refuse(call, ADMIN_INVALID, r->error.message);
    return false;
}

static bool has_no_fields(control_call *call, json_t *object) {
    request r = request_open(object);
    return understood(call, &r);
}

static void verb_status(verbs *v, control_call *call, json_t *object) {
    if (has_no_fields(call, object)) control_answer(call, status_json(v));
}

static void verb_reload(verbs *v, control_call *call, json_t *object) {
    if (has_no_fields(call, object)) reload_begin(v->reloads, call);
}

static void verb_book(verbs *v, control_call *call, json_t *object) {
    book_begin(v->bookings, call, object);
}

static void verb_ban(verbs *v, control_call *call, json_t *object) {
    ban_begin(v->banning, call, object);
}

static void verb_unban(verbs *v, control_call *call, json_t *object) {
    unban_begin(v->banning, call, object);
}

static void verb_bans(verbs *v, control_call *call, json_t *object) {
    if (!has_no_fields(call, object)) return;
    control_answer(
        call, json_pack("{so}", "bans", bans_json(&v->policy->bans, clock_wall_us() / 1000000)));
}

static void verb_drain(verbs *v, control_call *call, json_t *object) {
    request r = request_open(object);
    double timeout_s = -1;
    request_number(&r, "timeoutSeconds", 0, MAX_DRAIN_TIMEOUT_S, &timeout_s);
    if (!understood(call, &r)) return;
    drain_begin(v->drain, timeout_s);
    control_await_exit(call);
    control_answer(call, json_pack("{si}", "matches", (int)host_take_census(v->host).matches));
}

static void verb_watch_exit(verbs *v, control_call *call, json_t *object) {
    (void)v;
    if (!has_no_fields(call, object)) return;
    control_watch_exit(call);
    control_answer(call, NULL);
}

static void verb_kick(verbs *v, control_call *call, json_t *object) {
    request r = request_open(object);
    char player[LOCKON_NAME_BYTES], reason[BAN_REASON_BYTES] = "", cause[MAX_CAUSE_BYTES];
    if (!request_name(&r, "player", player, sizeof player)) request_fail(&r, "kick needs a player");
    request_text(&r, "reason", reason, sizeof reason);
    bool loose = request_flag(&r, "loose");
    if (!understood(call, &r)) return;
    player_choice who;
    admin_fault fault = gate_find_player(v->gate, v->host, player, loose, &who, &r.error);
    if (fault) {
        control_refuse(call, fault, r.error.message);
        return;
    }
    snprintf(cause, sizeof cause, "kicked by the operator%s%s", *reason ? ": " : "", reason);
    bool on_game_port = host_kick(v->host, &who, cause);
    bool on_web = gate_kick(v->gate, &who, cause);
    if (!on_game_port && !on_web) {
        error_set(&r.error, "\"%s\" is on a roster, but is not here", who.identity);
        control_refuse(call, ADMIN_UNKNOWN_PLAYER, r.error.message);
        return;
    }
    control_answer_after_tick(call, json_pack("{ss}", "player", who.identity));
}

static admin_fault find_match(const verbs *v, request *r, uint32_t *number) {
    char match[LOCKON_NAME_BYTES], arena[LOCKON_NAME_BYTES] = "1";
    bool by_match = request_text(r, "matchId", match, sizeof match);
    bool by_arena = request_name(r, "arena", arena, sizeof arena);
    if (by_match ? by_arena : !by_arena && v->arena_count > 1) {
        request_fail(r, by_match ? "name the match or the arena, not both"
                                 : "there are several arenas, so name the match or the arena");
    }
    if (!request_finish(r)) return ADMIN_INVALID;
    *number = by_match ? host_find_match(v->host, match) : host_find_arena(v->host, arena);
    if (*number) return ADMIN_OK;
    error_set(&r->error, "there is no %s \"%s\"", by_match ? "match" : "arena",
              by_match ? match : arena);
    return by_match ? ADMIN_UNKNOWN_MATCH : ADMIN_UNKNOWN_ARENA;
}

static void steer(verbs *v, control_call *call, json_t *object, match_command order) {
    request r = request_open(object);
    uint32_t number;
    admin_fault fault = find_match(v, &r, &number);
    json_t *fields = NULL;
    if (!fault) {
        fields = json_pack("{si ss}", "arena", (int)number, "matchId",
                           host_arena_status(v->host, number).match_id);
        fault = host_steer_match(v->host, number, order, &r.error);
    }
    if (fault) {
        json_decref(fields);
        control_refuse(call, fault, r.error.message);
        return;
    }
    log_write(LOG_INFO, "control", "arena %u: %s by the operator", number,
              json_string_value(json_object_get(object, "verb")));
    control_answer_after_tick(call, fields);
}

static const struct {
    const char *name;
    void (*run)(verbs *v, control_call *call, json_t *object); // NULL for an order to a match
    match_command order;
} verb_table[] = {
    {"status", .run = verb_status},    {"book", .run = verb_book},
    {"start", .order = MATCH_START},   {"pause", .order = MATCH_PAUSE},
    {"resume", .order = MATCH_RESUME}, {"restart", .order = MATCH_RESTART_ROUND},
    {"end", .order = MATCH_END},       {"kick", .run = verb_kick},
    {"ban", .run = verb_ban},          {"unban", .run = verb_unban},
    {"bans", .run = verb_bans},        {"reload", .run = verb_reload},
    {"drain", .run = verb_drain},      {"watchExit", .run = verb_watch_exit},
};

void verbs_handle(void *context, control_call *call, json_t *object) {
    verbs *v = context;
    const char *name = json_string_value(json_object_get(object, "verb"));
    if (!name || control_is_stopping(call)) {
        control_refuse(call, name ? ADMIN_DRAINING : ADMIN_MALFORMED,
                       name ? "the server is stopping" : "a request needs a verb, as text");
        return;
    }
    for (size_t i = 0; i < sizeof verb_table / sizeof *verb_table; i++) {
        if (strcmp(verb_table[i].name, name) != 0) continue;
        if (verb_table[i].run) {
            verb_table[i].run(v, call, object);
        } else {
            steer(v, call, object, verb_table[i].order);
        }
        return;
    }
    lockon_error error;
    error_set(&error, "there is no verb \"%s\"", name);
    control_refuse(call, ADMIN_UNKNOWN_VERB, error.message);
}
