#include "referee.h"

#include "arena.h"

enum { LONGEST_REST_S = 60 };

static void log_line(void *context, const char *text) {
    const arena *a = context;
    host_note(a->host, false, "script", "arena %u: %s", a->number, text);
}

// A script that fails at once would otherwise make a result and a replay every other tick.
static void note_failure(void *context, const char *traceback) {
    arena *a = context;
    referee *r = &a->referee;
    host_note(a->host, true, "scriptFault", "arena %u: match %s: %s", a->number, a->match.id,
              traceback);
    a->host->counters.script_faults++;
    double rest_s = fmin(ldexp(1, (int)r->failures), LONGEST_REST_S);
    r->failures += rest_s < LONGEST_REST_S;
    r->rest_tick = a->host->tick + host_ticks_in(a->host, rest_s);
}

static void send_message(void *context, const script_message *m) {
    const arena *a = context;
    room_send_message(a->room, (byte_span){m->bytes, m->size}, m->player_id, m->team);
}

bool referee_begin(arena *a, uint64_t seed, lockon_error *error) {
    if (!a->tuning->script) return true;
    script_host calls = {a, log_line, note_failure, send_message,
                         &a->host->counters.script_us[a->number - 1]};
    a->referee.script = script_start(a->tuning->script, a->match.world, seed, &calls, error);
    return a->referee.script != NULL;
}

void referee_end(referee *r) {
    if (r->script && !script_has_failed(r->script)) r->failures = 0;
    script_destroy(r->script);
    *r = (referee){.failures = r->failures};
}

message_fate referee_screen(void *context, const game_message *message) {
    const arena *a = context;
    if (!a->referee.script) return MESSAGE_IS_RELAYED;
    script_verdict verdict =
        script_screen(a->referee.script, &(script_message){.bytes = message->bytes.bytes,
                                                           .size = message->bytes.size,
                                                           .player_id = message->player_id,
                                                           .team_only = message->team_only});
    if (verdict == SCRIPT_IS_BUSY) return MESSAGE_IS_DROPPED;
    return verdict == SCRIPT_KEEPS ? MESSAGE_IS_KEPT : MESSAGE_IS_RELAYED;
}
