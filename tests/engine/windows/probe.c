// Hands text to the libraries as a game would, in UTF-8. It builds for Linux too, for comparison.
// usage: probe simulate SETTINGS | probe join ADDRESS NAME MAP_CACHE
#include <lockon/client.h>
#include <lockon/sim.h>
#include <stdio.h>
#include <string.h>

enum { PLAYERS = 4, TICKS = 600, WAIT_MS = 4, MOST_ARGUMENTS = 5, ARGUMENT_BYTES = 1024 };

static lockon_error error;

static int fail(const char *cause) {
    fprintf(stderr, "%s\n", cause);
    return 1;
}

// Prints the hash of a short brawl.
static int simulate(const char *path) {
    lockon_settings *settings = lockon_settings_create(&error);
    if (!settings || !lockon_settings_add_file(settings, path, &error)) return fail(error.message);
    lockon_sim *sim = lockon_sim_create(settings, NULL, 0, &error);
    if (!sim) return fail(error.message);
    const lockon_sim_join_options options = {.name = "player", .driven = true};
    for (lockon_id id = 1; id <= PLAYERS; id++)
        if (!lockon_sim_join(sim, id, &options, sizeof options, &error)) return fail(error.message);
    for (int tick = 0; tick < TICKS; tick++) {
        for (lockon_id id = 1; id <= PLAYERS; id++) {
            lockon_input input = {
                .move = {id % 2 ? 0.6f : -0.6f, 0, tick % 200 < 99 ? 0.8f : -0.8f},
                .pressed = LOCKON_BUTTON_LOCK | LOCKON_BUTTON_ATTACK};
            lockon_sim_input(sim, id, &input, sizeof input, NULL);
        }
        lockon_sim_step(sim);
    }
    printf("%llu\n", (unsigned long long)lockon_sim_hash(sim));
    lockon_sim_destroy(sim);
    lockon_settings_destroy(settings);
    return 0;
}

// Prints the name that the server has for the player.
static int join(const char *address, const char *name, const char *map_cache) {
    lockon_client_options options = {.address = address, .name = name, .map_cache = map_cache};
    lockon_client *client = lockon_client_connect(&options, sizeof options, 0, &error);
    if (!client) return fail(error.message);
    const lockon_player *player = NULL;
    for (int64_t now_us = 0; !player; now_us += WAIT_MS * 1000) {
        lockon_client_wait(client, WAIT_MS);
        lockon_client_update(client, now_us);
        const lockon_client_status *status = lockon_client_get_status(client);
        if (status->state == LOCKON_CLIENT_CLOSED) return fail(status->cause);
        if (status->state == LOCKON_CLIENT_ACTIVE)
            player = lockon_client_find_player(client, status->player_id);
    }
    puts(player->name);
    lockon_client_destroy(client);
    return 0;
}

static int probe(int count, char **words) {
    if (count == 3 && strcmp(words[1], "simulate") == 0) return simulate(words[2]);
    if (count == 5 && strcmp(words[1], "join") == 0) return join(words[2], words[3], words[4]);
    return fail("usage: probe simulate SETTINGS | probe join ADDRESS NAME MAP_CACHE");
}

#if defined(_WIN32)
#include <windows.h>

int wmain(int argc, wchar_t **argv) {
    static char text[MOST_ARGUMENTS][ARGUMENT_BYTES];
    char *words[MOST_ARGUMENTS];
    for (int i = 0; i < argc && i < MOST_ARGUMENTS; i++) {
        WideCharToMultiByte(CP_UTF8, 0, argv[i], -1, text[i], ARGUMENT_BYTES, NULL, NULL);
        words[i] = text[i];
    }
    return probe(argc, words);
}
#else
int main(int argc, char **argv) {
    return probe(argc, argv);
}
#endif
