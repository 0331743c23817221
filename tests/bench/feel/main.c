// How many frames pass from a press until the own shot, and the own lunge, show at 150 ms. Prints
// the medians as JSON. It uses only what lockon/client.h had in the first release, so it measures
// that too: LD_LIBRARY_PATH=RELEASE/lib bench_feel RELEASE/bin/lockond usage: bench_feel [LOCKOND]
#include <lockon/client.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "relay.h"

enum { ROUND_TRIP_US = 150000, FRAME_US = 1000000 / 60, TRIALS = 5, PATIENCE_FRAMES = 600 };
enum { BOLT, LUNGE };

// Neither weapon has a startup of its own. The lunge goes 10 m, in a sixth of a second.
static const char settings[] = "map:\n"
                               "  boxes: [{min: [-99, -1, -99], max: [99, 0, 99]}]\n"
                               "  spawns: [{position: [0, 0, 0]}]\n"
                               "weapons:\n"
                               "  bolt: {kind: projectile, speed: 30, lifetime: 0.3 s}\n"
                               "  leap: {kind: lunge, speed: 60, lifetime: 10 frames}\n"
                               "classes: {tester: {loadout: [bolt, leap]}}\n";

typedef struct game {
    relay link;
    lockon_client *client;
    int64_t frame_due_us;
    float longest_step_m; // of the own actor, in one frame
} game;

static void fail(const char *cause) {
    fprintf(stderr, "bench_feel: %s\n", cause);
    exit(1);
}

// Returns its port. It reads its settings from a file that has no name left.
static uint16_t start_server(const char *program, pid_t *pid) {
    FILE *file = tmpfile();
    int output[2];
    if (!file || fputs(settings, file) < 0 || fflush(file) != 0 || pipe(output) != 0 ||
        (*pid = fork()) < 0)
        fail("cannot start the server");
    if (*pid == 0) {
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        execl(program, program, "--config", path, "--port", "0", "--http-port", "0",
              "--metrics-port", "0", NULL);
        _exit(127);
    }
    fclose(file);
    close(output[1]);
    FILE *log = fdopen(output[0], "r"); // left open, so that the server can go on writing
    char line[1024] = "the server did not start";
    while (log && fgets(line, sizeof line, log)) {
        const char *port = strstr(line, "game=127.0.0.1:");
        if (port) return (uint16_t)strtol(port + strlen("game=127.0.0.1:"), NULL, 10);
    }
    fail(line);
    return 0;
}

static float distance_m(lockon_vec3 a, lockon_vec3 b) {
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

static void run_frame(game *g) {
    const lockon_actor *self = lockon_client_self(g->client);
    lockon_actor before = self ? *self : (lockon_actor){0};
    relay_run(&g->link, g->frame_due_us += FRAME_US);
    if (lockon_client_update(g->client, g->frame_due_us) == LOCKON_CLIENT_CLOSED)
        fail(lockon_client_get_status(g->client)->cause);
    self = lockon_client_self(g->client);
    if (self && self->id == before.id)
        g->longest_step_m = fmaxf(g->longest_step_m, distance_m(self->position, before.position));
}

static void run_frames(game *g, int count) {
    while (count-- > 0) run_frame(g);
}

static bool shows(const game *g, uint32_t weapon, lockon_vec3 from) {
    if (weapon == BOLT) return lockon_client_projectile(g->client, 0);
    const lockon_actor *self = lockon_client_self(g->client);
    return self && distance_m(self->position, from) > 0.05f;
}

// The first update after the press is frame 1.
static int time_attack(game *g, uint32_t weapon, float heading) {
    lockon_input input = {.aim = {heading, 0, 0}, .weapon = weapon};
    lockon_client_set_input(g->client, &input, sizeof input);
    run_frames(g, 45);
    const lockon_actor *self = lockon_client_self(g->client);
    if (!self) fail("the player has no body");
    lockon_vec3 from = self->position;
    input.pressed = LOCKON_BUTTON_ATTACK;
    lockon_client_set_input(g->client, &input, sizeof input);
    int frames = 0;
    for (; !shows(g, weapon, from); frames++) {
        if (frames == PATIENCE_FRAMES) fail("an attack never showed");
        run_frame(g);
    }
    if (frames == 0) fail("the attack before had not ended");
    run_frames(g, 15);
    return frames;
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static int median_frames(game *g, uint32_t weapon) {
    int frames[TRIALS];
    for (int i = 0; i < TRIALS; i++) frames[i] = time_attack(g, weapon, i % 2 ? -1 : 1);
    qsort(frames, TRIALS, sizeof *frames, compare_ints);
    return frames[TRIALS / 2];
}

static void join(game *g, uint16_t server_port) {
    if (!relay_open(&g->link, server_port, ROUND_TRIP_US)) fail("cannot open the relay");
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%u", g->link.port);
    lockon_client_options options = {.address = address, .name = "feel", .class_name = "tester"};
    lockon_error error;
    g->frame_due_us = clock_us();
    g->client = lockon_client_connect(&options, sizeof options, g->frame_due_us, &error);
    if (!g->client) fail(error.message);
    for (int frames = 0; !lockon_client_self(g->client); frames++) {
        if (frames == PATIENCE_FRAMES) fail("the player was given no body");
        run_frame(g);
    }
    run_frames(g, 60); // for the clocks to settle
}

int main(int argc, char **argv) {
    static game g;
    pid_t server;
    join(&g, start_server(argc > 1 ? argv[1] : LOCKOND, &server));
    int shot_frames = median_frames(&g, BOLT), lunge_frames = median_frames(&g, LUNGE);
    run_frames(&g, 30);
    printf("{\"shot_frames\": %d, \"lunge_frames\": %d, \"longest_step_m\": %.2f, "
           "\"round_trip_ms\": %.0f}\n",
           shot_frames, lunge_frames, g.longest_step_m,
           lockon_client_get_status(g.client)->round_trip_ms);
    lockon_client_destroy(g.client);
    kill(server, SIGKILL);
    waitpid(server, NULL, 0);
    return 0;
}
