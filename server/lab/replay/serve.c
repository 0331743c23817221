// lockon-lab replay serve: plays a replay into the overlay, which sends back pause, seek and speed.
#include <jansson.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include "os/clock.h"
#include "replay.h"
#include "replay/playhead.h"
#include "stream/stream_frame.h"
#include "web/web.h"

static const char program[] = "lockon-lab replay serve";

enum { FRAME_US = 1000000 / 60, STATUS_FRAMES = 6, MAX_CATCH_UP_US = 250000, NO_SEEK = -1 };

enum { LEAD_IN_S = 2, MAX_LEAD_IN_BYTES = 96 << 10 };

static const double MIN_SPEED = 0.05, MAX_SPEED = 16;

// Set by the web thread.
typedef struct controls {
    atomic_bool paused;
    _Atomic float speed;
    atomic_int_fast64_t seek_tick;
} controls;

typedef struct showing {
    controls controls;
    const replay_header *header;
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

static void receive(void *context, const char *text, size_t size) {
    controls *c = context;
    json_t *order = json_loadb(text, size, 0, NULL);
    json_t *paused = json_object_get(order, "paused"), *speed = json_object_get(order, "speed"),
           *seek = json_object_get(order, "seek");
    if (json_is_number(seek))
        c->seek_tick = (int64_t)fmin(fmax(json_number_value(seek), 0), (double)PACK_MAX_INTEGER);
    if (json_is_number(speed))
        c->speed = (float)fmin(fmax(json_number_value(speed), MIN_SPEED), MAX_SPEED);
    if (json_is_boolean(paused)) c->paused = json_is_true(paused);
    json_decref(order);
}

// It waits while nobody watches, so that the first spectator misses nothing.
static bool advance(showing *s, int64_t elapsed_us) {
    if (s->controls.paused || feed_count(s->feed).viewers == 0) return false;
    if (elapsed_us > MAX_CATCH_UP_US) elapsed_us = MAX_CATCH_UP_US;
    s->owed_ticks += (double)elapsed_us / 1e6 * s->controls.speed * s->header->tick_rate;
    for (; s->owed_ticks >= 1; s->owed_ticks--)
        if (!playhead_step(s->playhead, &s->frames)) s->controls.paused = true;
    return true;
}

// The moments before come too, unless they are large: a paused picture needs them for its trails,
// its ticker and its candidates.
static void seek_to(showing *s, lockon_tick tick) {
    if (tick > playhead_last_tick(s->playhead)) tick = playhead_last_tick(s->playhead);
    playhead_seek(s->playhead, tick - LEAD_IN_S * (lockon_tick)s->header->tick_rate, &s->frames);
    size_t limit = s->frames.size + MAX_LEAD_IN_BYTES;
    while (playhead_tick(s->playhead) < tick && s->frames.size <= limit)
        if (!playhead_step(s->playhead, &s->frames)) return;
    if (s->frames.size <= limit) return;
    s->frames.size = 0;
    playhead_seek(s->playhead, tick, &s->frames);
}

static void append_status(showing *s, bool playing) {
    // A spectator is introduced at a state, and takes silence for a lost server.
    stream_bytes state = playhead_state(s->playhead);
    if (!playing) buffer_append(&s->frames, state.data, state.size);
    stream_frame status = {
        .kind = STREAM_PLAYBACK,
        .tick = playhead_tick(s->playhead),
        .playback = {s->header->first_tick, playhead_last_tick(s->playhead), s->controls.speed,
                     s->controls.paused},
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
        lockon_tick seek = reports ? atomic_exchange(&s->controls.seek_tick, NO_SEEK) : NO_SEEK;
        if (seek == NO_SEEK && has_newcomer) seek = playhead_tick(s->playhead);
        if (seek != NO_SEEK) seek_to(s, seek);
        bool playing =
            s->controls.seek_tick == NO_SEEK && seek == NO_SEEK && advance(s, now_us - last_us);
        if (reports) append_status(s, playing);

        feed_relay(s->feed, frame, (stream_bytes){s->frames.data, s->frames.size});
        web_pump(s->web);
        last_us = now_us;
        clock_sleep_until(now_us + FRAME_US);
    }
}

static int serve(showing *s, replay *r, web_plan plan) {
    lockon_error error;
    s->playhead = playhead_create(r);
    s->feed = feed_create(&(feed_plan){.tick_rate = s->header->tick_rate});
    if (!s->playhead || !s->feed) return program_fail(program, EXIT_FAILED, "out of memory");
    if (replay_get_ending(r, &error) != REPLAY_WHOLE)
        program_fail(program, EXIT_OK, "%s", error.message);
    if (playhead_last_tick(s->playhead) < s->header->first_tick)
        return program_fail(program, EXIT_USAGE, "the replay has no tick to play");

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
        {"at", "D", "start this far in", .seconds = &at_s, .max = 1e9},
        {"speed", "X", "times real time [1]", .number = &speed, .min = MIN_SPEED, .max = MAX_SPEED},
        {"paused", NULL, "start paused", .on = &paused},
        {0},
    };
    const usage u = {
        .name = program,
        .summary = "Play the match into the overlay, with pause, seek and speed.",
        .flags = flags,
    };
    replay *r = replay_from_arguments(u, argc, argv);
    if (!r) return EXIT_USAGE;

    const replay_header *h = replay_get_header(r);
    showing s = {.controls = {paused, (float)speed, h->first_tick + llround(at_s * h->tick_rate)},
                 .header = h};
    int code =
        serve(&s, r,
              (web_plan){.address = address,
                         .port = (uint16_t)port,
                         .arena_count = h->arena >= 1 && h->arena <= MAX_ARENAS ? h->arena : 1,
                         .how_to_share = shared ? NULL : "pass --public",
                         .context = &s.controls,
                         .receive = receive});
    web_stop(s.web);
    feed_destroy(s.feed);
    playhead_destroy(s.playhead);
    buffer_free(&s.frames);
    replay_close(r);
    return code;
}
