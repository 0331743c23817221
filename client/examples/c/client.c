// Joins an arena, runs at the nearest enemy, locks on and fires, and prints what comes of it.
// usage: client HOST:PORT        with the pass, if the server needs one, in LOCKON_TICKET
#include <lockon/client.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(_WIN32)
#include <windows.h>

static int64_t now_us(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (int64_t)((double)count.QuadPart / (double)rate.QuadPart * 1e6);
}
#else
#include <time.h>

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
#endif

// From the player to the nearest enemy that it is shown, or else to the middle of the map.
static lockon_vec3 way_to_enemy(lockon_client *client, const lockon_actor *self) {
    lockon_vec3 from = self->position, best = {-from.x, 0, -from.z};
    float best_m = INFINITY;
    const lockon_actor *other;
    for (size_t i = 0; (other = lockon_client_actor(client, i)); i++) {
        bool ally = other->id == self->id || (self->team && other->team == self->team);
        lockon_vec3 to = other->position, way = {to.x - from.x, to.y - from.y, to.z - from.z};
        float distance_m = hypotf(way.x, way.z);
        if (ally || other->action == LOCKON_ACTION_DEAD || distance_m >= best_m) continue;
        best = way;
        best_m = distance_m;
    }
    return best;
}

static void play(lockon_client *client, const lockon_actor *self) {
    lockon_input input = {.aim = way_to_enemy(client, self)};
    float distance_m = hypotf(input.aim.x, input.aim.z);
    if (distance_m > 5)
        input.move = (lockon_vec3){input.aim.x / distance_m, 0, input.aim.z / distance_m};

    // `pressed` is for the frame in which a button goes down; this player taps four times a second.
    static int64_t next_tap_us;
    const lockon_hud_slot *weapon = lockon_client_hud_slot(client, 0);
    if (now_us() >= next_tap_us) {
        next_tap_us = now_us() + 250000;
        if (self->lock.mode != LOCKON_MODE_HARD) input.pressed = LOCKON_BUTTON_LOCK;
        if (self->lock.phase == LOCKON_PHASE_LOCKED && weapon && weapon->ready)
            input.pressed |= LOCKON_BUTTON_ATTACK; // the library adds the claim
    }
    lockon_client_set_input(client, &input, sizeof input);
}

// A game plays its own firing sounds here: cues come at the press, and events a round trip later.
static void print_cues(lockon_client *client) {
    const lockon_event *cue;
    while ((cue = lockon_client_next_cue(client))) {
        const char *weapon = lockon_client_weapon_name(client, cue->weapon);
        printf("%lld %s", (long long)cue->tick, lockon_event_type_name(cue->type));
        if (cue->type == LOCKON_EVENT_ATTACK && weapon) printf(" with %s", weapon);
        if (cue->verdict != LOCKON_VERDICT_OK) printf(" is taken back");
        puts("");
    }
}

static void print_own_events(lockon_client *client) {
    const lockon_event *e;
    while ((e = lockon_client_next_event(client))) {
        if (e->player_id != lockon_client_get_status(client)->player_id) continue;
        bool accepted = e->type == LOCKON_EVENT_ATTACK && e->verdict == LOCKON_VERDICT_OK;
        if (accepted || e->type == LOCKON_EVENT_LAUNCHED) continue; // these have had their cues
        printf("%lld %s", (long long)e->tick, lockon_event_type_name(e->type));
        if (e->type == LOCKON_EVENT_LOCK) printf(" on actor %u", e->lock.target_id);
        if (e->type == LOCKON_EVENT_ATTACK) printf(": %s", lockon_verdict_name(e->verdict));
        if (e->type == LOCKON_EVENT_DAMAGE) printf(" of %g to actor %u", e->amount, e->other_id);
        puts("");
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    lockon_client_options options = {.address = argc > 1 ? argv[1] : "127.0.0.1",
                                     .name = "example",
                                     .ticket = getenv("LOCKON_TICKET")};
    lockon_error error;
    lockon_client *client = lockon_client_connect(&options, sizeof options, now_us(), &error);
    if (!client) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    while (lockon_client_update(client, now_us()) != LOCKON_CLIENT_CLOSED) {
        const lockon_actor *self = lockon_client_self(client);
        if (self) play(client, self);
        print_cues(client);
        print_own_events(client);
        lockon_client_wait(client, 4); // where a game would draw its frame
    }
    const lockon_client_status *status = lockon_client_get_status(client);
    fprintf(stderr, "%s (%s)\n", status->cause, status->reason);
    lockon_client_destroy(client);
    return 1;
}
