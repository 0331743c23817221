// lockon spectate: prints an arena's stream, as a log or as JSON.
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/flags.h"
#include "pose_input.h"
#include "sdk/core.h"
#include "stream/stream_print.h"
#include "verbs.h"

static const char program[] = "lockon spectate";

enum { WAIT_MS = 20, CAMERA_WAIT_MS = 4, QUIET_NOTICE_US = 1500000 };

typedef struct viewing {
    stream_printer *printer;
    pose_input *camera; // NULL unless it publishes one
    bool has_frames, failed;
    lockon_error error;
} viewing;

static volatile sig_atomic_t interrupted;

static void on_signal(int number) {
    (void)number;
    interrupted = 1;
}

static void print_frames(void *context, const uint8_t *frames, size_t size) {
    viewing *v = context;
    v->has_frames = true;
    if (v->failed) return;
    v->failed =
        !stream_unpack((stream_bytes){frames, size}, stream_print_line, v->printer, &v->error);
}

static bool publish_camera(lockon_client *client, viewing *v) {
    pose_input *camera = v->camera;
    if (!pose_input_read(camera, &v->error)) return false;
    if (camera->has_pose)
        lockon_client_set_observer_pose(client, &camera->pose, sizeof camera->pose);
    return true;
}

// The duration runs from admission.
static int watch(lockon_client *client, viewing *v, double duration_s) {
    int64_t admitted_us = 0;
    bool noticed = false;
    while (!interrupted) {
        int64_t now_us = clock_monotonic_us();
        lockon_client_state state = lockon_client_update(client, now_us);
        if (v->failed) return program_fail(program, EXIT_FAILED, "%s", v->error.message);
        if (fflush(stdout) != 0) {
            if (errno == EPIPE) break; // as under `| head`
            return program_fail(program, EXIT_FAILED, "cannot write: %s", strerror(errno));
        }
        if (state == LOCKON_CLIENT_CLOSED) {
            const lockon_client_status *status = lockon_client_get_status(client);
            bool orderly = admitted_us && strcmp(status->reason, "shutdown") == 0;
            return program_fail(program, orderly ? EXIT_OK : EXIT_FAILED, "%s", status->cause);
        }
        if (v->camera && !publish_camera(client, v))
            return program_fail(program, EXIT_USAGE, "--camera: %s", v->error.message);
        if (!admitted_us && state != LOCKON_CLIENT_CONNECTING) admitted_us = now_us;
        int64_t watched_us = admitted_us ? now_us - admitted_us : 0;
        if (duration_s > 0 && (double)watched_us >= duration_s * 1e6) break;
        if (!v->has_frames && !noticed && watched_us > QUIET_NOTICE_US) {
            fprintf(stderr, "%s: connected; nothing is older than the spectator delay yet\n",
                    program);
            noticed = true;
        }
        lockon_client_wait(client, v->camera ? CAMERA_WAIT_MS : WAIT_MS);
    }
    return EXIT_OK;
}

int verb_spectate(int argc, char **argv) {
    int64_t arena = 0;
    double duration_s = 0;
    const char *ticket = getenv("LOCKON_TICKET"), *camera_path = NULL;
    bool json = false;
    const flag flags[] = {
        {"arena", "N", "the arena to watch [the ticket's, or 1]", .integer = &arena, .min = 1,
         .max = MAX_ARENAS},
        {"duration", "D", "stop after this long [until Ctrl-C]", .seconds = &duration_s,
         .min = 0.001, .max = 366 * 86400.0},
        {"ticket", "PASS", "a pass, for a private or live view [$LOCKON_TICKET]", .text = &ticket},
        {"camera", "FILE", "publish the poses in it, or with - those on standard input",
         .text = &camera_path},
        {"json", NULL, "print the stream, states and all, one JSON object a line", .on = &json},
        {0},
    };
    const usage u = {
        .name = program,
        .operands = "HOST:PORT",
        .summary = "Watch an arena: every lock, claim, hit and death, as it happens.",
        .details =
            "A pose is a line such as {\"position\":[0,9,30],\"forward\":[0,-0.3,-1],\"fov\":60}.\n"
            "Overlays draw through the latest. Where there are tickets, it takes an observer's.",
        .flags = flags,
        .min_operands = 1,
        .max_operands = 1,
    };
    lockon_client_options options = {
        .address = flags_parse(&u, argc, argv).items[0], .name = "spectator", .spectator = true};
    options.ticket = ticket && *ticket ? ticket : NULL;
    options.arena = (uint32_t)arena;

    pose_input camera = {.fd = STDIN_FILENO};
    if (camera_path && strcmp(camera_path, "-") != 0 &&
        (camera.fd = open(camera_path, O_RDONLY)) < 0)
        return program_fail(program, EXIT_USAGE, "cannot open %s: %s", camera_path,
                            strerror(errno));
    viewing v = {.printer = stream_printer_create(json ? STREAM_JSON : STREAM_TEXT),
                 .camera = camera_path ? &camera : NULL};
    if (!v.printer) return program_fail(program, EXIT_FAILED, "out of memory");
    lockon_client *client =
        lockon_client_connect(&options, sizeof options, clock_monotonic_us(), &v.error);
    int code;
    if (client) {
        signal(SIGINT, on_signal);
        signal(SIGTERM, on_signal);
        signal(SIGPIPE, SIG_IGN);
        client_tap_stream(client, print_frames, &v);
        code = watch(client, &v, duration_s);
    } else {
        code = program_fail(program, EXIT_USAGE, "%s", v.error.message);
    }
    lockon_client_destroy(client);
    stream_printer_destroy(v.printer);
    return code;
}
