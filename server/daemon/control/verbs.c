// The verbs of the control socket, as docs/control.md describes them.
#include <string.h>

#include "access/ban_file.h"
#include "os/clock.h"
#include "service.h"
#include "support/request.h"

enum { MAX_DRAIN_TIMEOUT_S = 7 * 86400 };

void verbs_answer_after_tick(service *s, control_call *call, json_t *fields) {
    if (s->stopping || s->held_count == MAX_CONTROL_CALLERS) {
        control_answer(call, fields);
    } else {
        s->held[s->held_count++] = (held_answer){call, fields};
    }
}

void verbs_release_answers(service *s) {
    for (size_t i = 0; i < s->held_count; i++) control_answer(s->held[i].call, s->held[i].fields);
    s->held_count = 0;
}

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

static void verb_status(service *s, control_call *call, json_t *object) {
    if (has_no_fields(call, object)) control_answer(call, status_json(s));
}

static void verb_reload(service *s, control_call *call, json_t *object) {
    if (has_no_fields(call, object)) reload_begin(s, call);
}

static void verb_bans(service *s, control_call *call, json_t *object) {
    if (!has_no_fields(call, object)) return;
    control_answer(call, json_pack("{so}", "bans", bans_json(&s->bans, clock_wall_us() / 1000000)));
}

static void verb_drain(service *s, control_call *call, json_t *object) {
    request r = request_open(object);
    double timeout_s = -1;
    request_number(&r, "timeoutSeconds", 0, MAX_DRAIN_TIMEOUT_S, &timeout_s);
    if (!understood(call, &r)) return;
    service_drain(s, timeout_s);
    control_await_exit(call);
    control_answer(call, json_pack("{si}", "matches", (int)host_take_census(s->host).matches));
}

static void verb_watch_exit(service *s, control_call *call, json_t *object) {
    (void)s;
    if (!has_no_fields(call, object)) return;
    control_watch_exit(call);
    control_answer(call, NULL);
}

static void verb_kick(service *s, control_call *call, json_t *object) {
    request r = request_open(object);
    char player[LOCKON_NAME_BYTES], reason[BAN_REASON_BYTES] = "", cause[MAX_CAUSE_BYTES];
    if (!request_name(&r, "player", player, sizeof player)) request_fail(&r, "kick needs a player");
    request_text(&r, "reason", reason, sizeof reason);
    bool loose = request_flag(&r, "loose");
    if (!understood(call, &r)) return;
    player_choice who;
    admin_fault fault = gate_find_player(s->gate, s->host, player, loose, &who, &r.error);
    if (fault) {
        control_refuse(call, fault, r.error.message);
        return;
    }
    snprintf(cause, sizeof cause, "kicked by the operator%s%s", *reason ? ": " : "", reason);
    bool on_game_port = host_kick(s->host, &who, cause);
    bool on_web = gate_kick(s->gate, &who, cause);
    if (!on_game_port && !on_web) {
        error_set(&r.error, "\"%s\" is on a roster, but is not here", who.identity);
        control_refuse(call, ADMIN_UNKNOWN_PLAYER, r.error.message);
        return;
    }
    verbs_answer_after_tick(s, call, json_pack("{ss}", "player", who.identity));
}

static admin_fault find_match(const service *s, request *r, uint32_t *number) {
    char match[LOCKON_NAME_BYTES], arena[LOCKON_NAME_BYTES] = "1";
    bool by_match = request_text(r, "matchId", match, sizeof match);
    bool by_arena = request_name(r, "arena", arena, sizeof arena);
    if (by_match ? by_arena : !by_arena && s->arena_count > 1) {
        request_fail(r, by_match ? "name the match or the arena, not both"
                                 : "there are several arenas, so name the match or the arena");
    }
    if (!request_finish(r)) return ADMIN_INVALID;
    *number = by_match ? host_find_match(s->host, match) : host_find_arena(s->host, arena);
    if (*number) return ADMIN_OK;
    error_set(&r->error, "there is no %s \"%s\"", by_match ? "match" : "arena",
              by_match ? match : arena);
    return by_match ? ADMIN_UNKNOWN_MATCH : ADMIN_UNKNOWN_ARENA;
}

static void steer(service *s, control_call *call, json_t *object, match_command order) {
    request r = request_open(object);
    uint32_t number;
    admin_fault fault = find_match(s, &r, &number);
    json_t *fields = NULL;
    if (!fault) {
        fields = json_pack("{si ss}", "arena", (int)number, "matchId",
                           host_arena_status(s->host, number).match_id);
        fault = host_steer_match(s->host, number, order, &r.error);
    }
    if (fault) {
        json_decref(fields);
        control_refuse(call, fault, r.error.message);
        return;
    }
    log_write(LOG_INFO, "control", "arena %u: %s by the operator", number,
              json_string_value(json_object_get(object, "verb")));
    verbs_answer_after_tick(s, call, fields);
}

static const struct {
    const char *name;
    void (*run)(service *s, control_call *call, json_t *object); // NULL for an order to a match
    match_command order;
} verbs[] = {
    {"status", .run = verb_status},    {"book", .run = book_begin},
    {"start", .order = MATCH_START},   {"pause", .order = MATCH_PAUSE},
    {"resume", .order = MATCH_RESUME}, {"restart", .order = MATCH_RESTART_ROUND},
    {"end", .order = MATCH_END},       {"kick", .run = verb_kick},
    {"ban", .run = ban_begin},         {"unban", .run = unban_begin},
    {"bans", .run = verb_bans},        {"reload", .run = verb_reload},
    {"drain", .run = verb_drain},      {"watchExit", .run = verb_watch_exit},
};

void verbs_handle(void *context, control_call *call, json_t *object) {
    service *s = context;
    const char *name = json_string_value(json_object_get(object, "verb"));
    if (!name || s->stopping) {
        control_refuse(call, name ? ADMIN_DRAINING : ADMIN_MALFORMED,
                       name ? "the server is stopping" : "a request needs a verb, as text");
        return;
    }
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++) {
        if (strcmp(verbs[i].name, name) != 0) continue;
        if (verbs[i].run) {
            verbs[i].run(s, call, object);
        } else {
            steer(s, call, object, verbs[i].order);
        }
        return;
    }
    lockon_error error;
    error_set(&error, "there is no verb \"%s\"", name);
    control_refuse(call, ADMIN_UNKNOWN_VERB, error.message);
}
