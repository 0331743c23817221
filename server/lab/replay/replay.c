// lockon-lab replay: its verbs, and the two simplest of them.
#include "replay.h"

#include <inttypes.h>

#include "base/text.h"
#include "os/clock.h"
#include "replay/verify.h"
#include "stream/stream_frame.h"
#include "stream/stream_print.h"
#include "verbs.h"

replay *replay_from_arguments(usage u, int argc, char **argv) {
    u.operands = "FILE";
    u.min_operands = u.max_operands = 1;
    lockon_error error;
    replay *r = replay_open(flags_parse(&u, argc, argv).items[0], &error);
    if (!r) program_fail(u.name, EXIT_USAGE, "%s", error.message);
    return r;
}

static replay_ending report_ending(const replay *r, const char *program) {
    lockon_error note;
    replay_ending ending = replay_get_ending(r, &note);
    fflush(stdout);
    if (ending == REPLAY_CUT || ending == REPLAY_DAMAGED)
        program_fail(program, EXIT_OK, "%s", note.message);
    return ending;
}

void replay_visit(replay *r, const char *program, uint32_t kinds, stream_visitor visit,
                  void *context) {
    replay_tick tick;
    while (!ferror(stdout) && replay_next(r, &tick))
        if (!stream_unpack_only(tick.frames, kinds, visit, context, NULL)) replay_reject(r, &tick);
    stream_unpack_only(replay_closing_frames(r), kinds, visit, context, NULL);
    report_ending(r, program);
}

static int verify(int argc, char **argv) {
    const usage u = {
        .name = "lockon-lab replay verify",
        .summary = "Simulate the match again, and name the first tick that differs.",
        .details = "Exits 1 if a tick differs or the file is damaged. A replay that is only cut\n"
                   "short, as by a crash, passes if what is there agrees.",
        .flags = (const flag[]){{0}},
    };
    replay *r = replay_from_arguments(u, argc, argv);
    if (!r) return EXIT_USAGE;

    lockon_error error;
    int64_t ticks, start_us = clock_monotonic_us();
    verify_outcome outcome = replay_verify(r, &ticks, &error);
    double took_s = (double)(clock_monotonic_us() - start_us + 1) / 1e6;
    int code;
    if (outcome == VERIFY_DIFFERENT) {
        code = program_fail(u.name, EXIT_FAILED, "%s", error.message);
    } else if (outcome == VERIFY_IMPOSSIBLE) {
        code = program_fail(u.name, EXIT_USAGE, "cannot simulate it: %s", error.message);
    } else {
        const replay_header *h = replay_get_header(r);
        char id[TEXT_PRINTABLE_BYTES(LOCKON_NAME_BYTES)];
        double played_s = (double)ticks / h->tick_rate;
        printf("match %s: %" PRId64 " ticks (%.2f s) verified, at %.0f times real time\n",
               text_printable(id, sizeof id, h->match_id), ticks, played_s, played_s / took_s);
        code = report_ending(r, u.name) == REPLAY_DAMAGED ? EXIT_FAILED
                                                          : program_finish_output(u.name);
    }
    replay_close(r);
    return code;
}

typedef struct listing {
    stream_printer *printer;
    bool has_result;
} listing;

static void list_frame(void *context, const stream_frame *frame) {
    listing *l = context;
    if (frame->kind == STREAM_MATCH) l->has_result = frame->match.match.phase == LOCKON_MATCH_ENDED;
    stream_print_line(l->printer, frame);
}

static void print_missing_result(const replay *r) {
    replay_ending ending = replay_get_ending(r, NULL);
    printf("The recording %s here, before the match had a result.\n",
           ending == REPLAY_CUT       ? "is cut short"
           : ending == REPLAY_DAMAGED ? "is damaged"
                                      : "ends");
}

static int events(int argc, char **argv) {
    bool json = false;
    const usage u = {
        .name = "lockon-lab replay events",
        .summary = "Print the match as a live spectator saw it.",
        .flags = (const flag[]){{"json", NULL,
                                 "print the stream, states and all, one JSON object a line",
                                 .on = &json},
                                {0}},
    };
    replay *r = replay_from_arguments(u, argc, argv);
    if (!r) return EXIT_USAGE;
    stream_printer *printer = stream_printer_create(json ? STREAM_JSON : STREAM_TEXT);
    if (printer) {
        stream_printer_set_origin(printer, replay_get_header(r)->first_tick);
        listing l = {.printer = printer};
        replay_visit(r, u.name, json ? UINT32_MAX : ~(1u << STREAM_STATE), list_frame, &l);
        if (!json && !l.has_result) print_missing_result(r);
    }
    int code = printer ? program_finish_output(u.name)
                       : program_fail(u.name, EXIT_FAILED, "out of memory");
    stream_printer_destroy(printer);
    replay_close(r);
    return code;
}

int verb_replay(int argc, char **argv) {
    static const verb verbs[] = {
        {"verify", "Simulate the match again, and name the first tick that differs", verify},
        {"events", "Print the match as a live spectator saw it", events},
        {"explain", "Say why a target was chosen, a lock broke or a hit was refused",
         replay_explain},
        {"summary", "Count failed locks, switches, breaks and hits for each weapon",
         replay_summary},
        {"serve", "Show the match in a browser, with its timeline, events and evidence",
         replay_serve},
        {NULL, NULL, NULL},
    };
    return verbs_run("lockon-lab replay", "Check, read and watch a recorded match.", verbs, argc,
                     argv);
}
