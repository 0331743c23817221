// lockon-lab replay explain: decisions, each with the evidence that was stored beside it.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "evidence.h"
#include "replay.h"
#include "stream/stream_names.h"
#include "stream/stream_print.h"

static const char program[] = "lockon-lab replay explain";

enum { INDENT = 21, SHOWN_NAMES = 12 };

typedef struct inquiry {
    const char *player; // a name or an id; NULL for all
    lockon_tick from, to;
    bool json;
    stream_printer *printer;
    bool player_seen;
    size_t shown;
    stream_frame earlier; // the player's last change of target before `from`, if its tick is >= 0
} inquiry;

static bool is_player(const inquiry *q, lockon_id player_id, const char *name) {
    char id[16];
    snprintf(id, sizeof id, "%" PRIu32, player_id);
    return !q->player || (name && strcmp(name, q->player) == 0) ||
           (player_id && strcmp(id, q->player) == 0);
}

static void print_evidence(void *unused, const char *text) {
    (void)unused;
    printf("%*s%s\n", INDENT, "", text);
}

static void print_decision(inquiry *q, const stream_frame *frame) {
    stream_print_line(q->printer, frame);
    q->shown++;
    if (!q->json)
        evidence_lines(stream_printer_names(q->printer), &frame->event, print_evidence, NULL);
}

// What the player held as the window opened is part of the answer.
static void print_earlier(inquiry *q) {
    if (q->earlier.tick < 0) return;
    if (!q->json) puts("The last change of target before then:");
    print_decision(q, &q->earlier);
    if (!q->json) putchar('\n');
    q->earlier.tick = -1;
}

static bool is_decision(const stream_event *event, bool in_detail) {
    const lockon_event *e = &event->event;
    switch (e->type) {
    case LOCKON_EVENT_LOCK:
    case LOCKON_EVENT_MARK:
    case LOCKON_EVENT_DIVERTED:
    case LOCKON_EVENT_LOCK_FAILED: return true;
    case LOCKON_EVENT_PROJECTILE_ENDED: return in_detail || event->has_evidence;
    case LOCKON_EVENT_ATTACK:
    case LOCKON_EVENT_DAMAGE: return in_detail || e->verdict != LOCKON_VERDICT_OK;
    default: return in_detail;
    }
}

static void consider(void *context, const stream_frame *frame) {
    inquiry *q = context;
    const lockon_event *e = &frame->event.event;
    if (frame->kind != STREAM_EVENT || e->type == LOCKON_EVENT_JOINED ||
        e->type == LOCKON_EVENT_SPAWNED)
        stream_print(q->printer, frame); // for the names
    if (frame->kind != STREAM_EVENT) return;

    const stream_names *names = stream_printer_names(q->printer);
    bool acts = is_player(q, e->player_id, stream_player_name(names, e->player_id));
    q->player_seen |= acts;
    if (!acts || frame->tick > q->to) return;
    if (frame->tick < q->from) {
        if (q->player && e->type == LOCKON_EVENT_LOCK && frame->event.has_evidence)
            q->earlier = *frame;
        return;
    }
    // Over a few seconds, what went well is useful too: a missile's end says why it missed.
    if (!is_decision(&frame->event, q->player && q->to < INT64_MAX)) return;
    print_earlier(q);
    print_decision(q, frame);
}

static int fail_with_players(const inquiry *q) {
    const roll *players = &stream_printer_names(q->printer)->players;
    lockon_error list = {""};
    for (size_t i = 0; i < players->added && i < SHOWN_NAMES; i++)
        error_set(&list, "%s%s%s", list.message, i ? ", " : "", players->names[i]);
    return program_fail(program, EXIT_USAGE, "no player '%s' in this replay; it has %s%s",
                        q->player, players->added ? list.message : "none",
                        players->added > SHOWN_NAMES ? " and more" : "");
}

static int answer(inquiry *q, replay *r, lockon_tick moment) {
    const replay_header *h = replay_get_header(r);
    stream_printer_set_origin(q->printer, h->first_tick);
    replay_visit(r, program, 1 << STREAM_ARENA | 1 << STREAM_MATCH | 1 << STREAM_EVENT, consider,
                 q);
    if (q->player && !q->player_seen) return fail_with_players(q);

    lockon_tick end = replay_next_tick(r);
    if (moment >= 0 && (q->to < h->first_tick || q->from >= end)) {
        return program_fail(program, EXIT_USAGE,
                            "the replay runs for %.2f s, from tick %" PRId64 " to %" PRId64,
                            (double)(end - h->first_tick) / h->tick_rate, h->first_tick, end - 1);
    }
    bool nothing = q->shown == 0;
    print_earlier(q);
    if (nothing && !q->json) puts("No lock changed and nothing was refused in that time.");
    return program_finish_output(program);
}

int replay_explain(int argc, char **argv) {
    inquiry q = {.to = INT64_MAX, .earlier.tick = -1};
    double at_s = -1, window_s = 2;
    int64_t moment = -1;
    const flag flags[] = {
        {"player", "NAME", "a player's name or id [everyone]", .text = &q.player},
        {"at", "D", "a time from the start, such as 0:22.35 [all of it]", .seconds = &at_s,
         .max = 1e9},
        {"tick", "N", "the same, as a tick", .integer = &moment, .max = (double)PACK_MAX_INTEGER},
        {"window", "D", "how far to look on each side of it [2s]", .seconds = &window_s,
         .max = 1e9},
        {"json", NULL, "print the events with their evidence as JSON", .on = &q.json},
        {0},
    };
    const usage u = {
        .name = program,
        .summary =
            "Say why a target was chosen, a lock broke, a missile missed or a hit was refused.",
        .flags = flags,
    };
    replay *r = replay_from_arguments(u, argc, argv);
    if (!r) return EXIT_USAGE;

    const replay_header *h = replay_get_header(r);
    int code;
    if (at_s >= 0 && moment >= 0) {
        code = program_fail(program, EXIT_USAGE, "give --at or --tick, not both");
    } else if (!(q.printer = stream_printer_create(q.json ? STREAM_JSON : STREAM_TEXT))) {
        code = program_fail(program, EXIT_FAILED, "out of memory");
    } else {
        if (at_s >= 0) moment = h->first_tick + llround(at_s * h->tick_rate);
        if (moment >= 0) {
            q.from = moment - llround(window_s * h->tick_rate);
            q.to = moment + llround(window_s * h->tick_rate);
        }
        code = answer(&q, r, moment);
    }
    stream_printer_destroy(q.printer);
    replay_close(r);
    return code;
}
