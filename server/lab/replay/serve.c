// lockon-lab replay serve: plays a replay into its viewer or the overlay, which steer it.
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "replay.h"
#include "replay/playhead.h"
#include "steering.h"
#include "viewer.h"
#include "web/web.h"

static const char program[] = "lockon-lab replay serve";

enum { FRAME_US = 1000000 / 60, STATUS_FRAMES = 6, MAX_CATCH_UP_US = 250000 };

enum { LEAD_IN_S = 2, MAX_LEAD_IN_BYTES = 96 << 10 };

typedef struct showing {
    steering steering;
    const replay_header *header;
    replay *reread;       // the catalogue's own place in the file
    catalogue *catalogue; // once it plays, only the web thread recalls from it
    playhead *playhead;
    feed *feed;
    web *web;
    double owed_ticks;
    byte_buffer frames;
} showing;

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
    (void)number;
    interrupted = 1;
}

// ---- On the web thread

static void receive(void *context, const char *text, size_t size) {
    steering_obey(&((showing *)context)->steering, text, size);
}

static const char *query_value(void *query, const char *name) {
    return web_query_value(query, name);
}

static char *look_up(void *context, const char *path, web_query *query) {
    showing *s = context;
    if (strcmp(path, "/replay/match") == 0) return viewer_match(s->catalogue, s->header);
    if (strcmp(path, "/replay/events") != 0) return NULL;
    event_query q = viewer_read_query(query_value, query);
    return viewer_events(s->catalogue, s->header, &q);
}

// ---- Playing

// It waits while nobody watches, so that the first spectator misses nothing.
static bool advance(showing *s, course c, int64_t elapsed_us) {
    if (c.paused || c.moves || feed_count(s->feed).viewers == 0) return false;
    if (elapsed_us > MAX_CATCH_UP_US) elapsed_us = MAX_CATCH_UP_US;
    s->owed_ticks += (double)elapsed_us / 1e6 * c.speed * s->header->tick_rate;
    for (; s->owed_ticks >= 1; s->owed_ticks--) playhead_step(s->playhead, &s->frames);
    steering_arrive(&s->steering, playhead_tick(s->playhead));
    return true;
}

static void keep_highlight(void *out, const stream_frame *frame) {
    const lockon_event *e = &frame->event.event;
    bool matters = e->type == LOCKON_EVENT_DIED || e->type == LOCKON_EVENT_SPAWNED ||
                   verdict_is_refusal(e->verdict);
    if (matters) stream_pack(out, frame);
}

// Cuts the frames from `start` on down to their deaths and refusals, the spawns that name those,
// and how things stand in the end.
static void keep_highlights(showing *s, size_t start) {
    byte_buffer kept = {0};
    stream_unpack_only((stream_bytes){s->frames.data + start, s->frames.size - start},
                       1 << STREAM_EVENT, keep_highlight, &kept, NULL);
    s->frames.size = start;
    buffer_append(&s->frames, kept.data, kept.size);
    buffer_free(&kept);
    for (stream_kind kind = STREAM_ARENA; kind <= STREAM_STATE; kind++) {
        stream_bytes latest = playhead_latest(s->playhead, kind);
        buffer_append(&s->frames, latest.data, latest.size);
    }
}

// The moments before come too: a paused picture needs them for its trails, its ticker and its
// candidates.
static void seek_to(showing *s, lockon_tick tick) {
    playhead_seek(s->playhead, tick - LEAD_IN_S * (lockon_tick)s->header->tick_rate, &s->frames);
    size_t start = s->frames.size;
    while (playhead_tick(s->playhead) < tick && playhead_step(s->playhead, &s->frames)) continue;
    if (s->frames.size - start > MAX_LEAD_IN_BYTES) keep_highlights(s, start);
}

static void append_status(showing *s, course c, bool playing) {
    // A spectator is introduced at a state, and takes silence for a lost server.
    stream_bytes state = playhead_latest(s->playhead, STREAM_STATE);
    if (!playing) buffer_append(&s->frames, state.data, state.size);
    stream_frame status = {
        .kind = STREAM_PLAYBACK,
        .tick = playhead_tick(s->playhead),
        .playback = {s->header->first_tick, playhead_last_tick(s->playhead), c.speed, c.paused,
                     catalogue_contents(s->catalogue)->recording},
    };
    stream_pack(&s->frames, &status);
}

static void play(showing *s) {
    uint32_t viewers = 0;
    int64_t last_us = clock_monotonic_us();
    for (int64_t frame = 0; !interrupted; frame++) {
        int64_t now_us = clock_monotonic_us();
        s->frames.size = 0;
        bool has_newcomer = feed_count(s->feed).viewers > viewers;
        viewers = feed_count(s->feed).viewers;
        // A dragged slider asks for more seeks than a spectator could take in.
        bool reports = has_newcomer || frame % STATUS_FRAMES == 0;
        course c = steering_read(&s->steering, reports);
        c.moves |= has_newcomer;
        if (reports && c.moves) seek_to(s, c.tick);
        bool playing = advance(s, c, now_us - last_us);
        if (reports) append_status(s, c, playing);

        feed_relay(s->feed, frame, (stream_bytes){s->frames.data, s->frames.size});
        web_pump(s->web);
        last_us = now_us;
        clock_sleep_until(now_us + FRAME_US);
    }
}

static int index_replay(showing *s, replay *r) {
    lockon_error error;
    if (!(s->reread = replay_open_again(r, &error)))
        return program_fail(program, EXIT_USAGE, "%s", error.message);
    s->playhead = playhead_create(r);
    s->catalogue = catalogue_create(s->reread);
    s->feed = feed_create(&(feed_plan){.tick_rate = s->header->tick_rate});
    if (!s->playhead || !s->catalogue || !s->feed)
        return program_fail(program, EXIT_FAILED, "out of memory");
    if (replay_get_ending(s->reread, &error) != REPLAY_WHOLE)
        program_fail(program, EXIT_OK, "%s", error.message);
    if (playhead_last_tick(s->playhead) < s->header->first_tick)
        return program_fail(program, EXIT_USAGE, "the replay has no tick to play");
    return EXIT_OK;
}

static int serve(showing *s, web_plan plan, course start) {
    lockon_error error;
    steering_init(&s->steering, s->header->first_tick, playhead_last_tick(s->playhead), start);
    if (!(s->web = web_start(&plan, &error)))
        return program_fail(program, EXIT_FAILED, "%s", error.message);
    // The overlay's address for the live match serves for its replay.
    web_attach(s->web, 1, s->feed);
    if (plan.arena_count > 1) web_attach(s->web, plan.arena_count, s->feed);
    web_list(s->web, plan.arena_count, NULL);
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    bool is_v6 = strchr(plan.address, ':') != NULL;
    printf("Watch at http://%s%s%s:%u/ (Ctrl-C stops)\n", is_v6 ? "[" : "", plan.address,
           is_v6 ? "]" : "", web_port(s->web));
    fflush(stdout);
    play(s);
    return EXIT_OK;
}

int replay_serve(int argc, char **argv) {
    const char *address = "127.0.0.1";
    int64_t port = 7780;
    double speed = 1, at_s = 0;
    bool paused = false, shared = false;
    const flag flags[] = {
        {"bind", "ADDR", "where to listen; whoever reaches it can watch and steer [127.0.0.1]",
         .text = &address},
        {"public", NULL, "on loopback too, serve proxies and the pages of other sites",
         .on = &shared},
        {"http-port", "N", "0 picks a free one [7780]", .integer = &port, .max = 65535},
        {"at", "D", "start this far in, such as 0:22.35", .seconds = &at_s, .max = 1e9},
        {"speed", "X", "times real time [1]", .number = &speed, .min = STEERING_MIN_SPEED,
         .max = STEERING_MAX_SPEED},
        {"paused", NULL, "start paused", .on = &paused},
        {0},
    };
    const usage u = {
        .name = program,
        .summary = "Show the match in a browser, with its timeline, events and evidence.",
        .flags = flags,
    };
    replay *r = replay_from_arguments(u, argc, argv);
    if (!r) return EXIT_USAGE;

    const replay_header *h = replay_get_header(r);
    showing s = {.header = h};
    web_plan plan = {.address = address,
                     .port = (uint16_t)port,
                     .arena_count = h->arena >= 1 && h->arena <= MAX_ARENAS ? h->arena : 1,
                     .how_to_share = shared ? NULL : "pass --public",
                     .context = &s,
                     .receive = receive,
                     .look_up = look_up,
                     .front_page = "replay.html"};
    course start = {h->first_tick + llround(at_s * h->tick_rate), .paused = paused,
                    .speed = (float)speed};
    int code = index_replay(&s, r);
    if (code == EXIT_OK) code = serve(&s, plan, start);
    web_stop(s.web);
    feed_destroy(s.feed);
    playhead_destroy(s.playhead);
    catalogue_destroy(s.catalogue);
    replay_close(s.reread);
    buffer_free(&s.frames);
    replay_close(r);
    return code;
}
