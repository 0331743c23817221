// lockon-play: a thin 3D client on the public client library.
#include <stdio.h>

#include "base/error.h"
#include "game/settings_file.h"
#include "game/sound.h"
#include "options.h"
#include "os/clock.h"
#include "os/flags.h"
#include "window.h"

typedef struct app {
    options options;
    scene scene;
    settings kept; // as of the start or the last save, to tell what the player has changed
    controls controls;
    window *window;
    sound sound;
    lockon_client_state reported;
    bool quit;
} app;

// Replaces the connection, unless the new one cannot even start.
static bool join(app *a, lockon_error *error) {
    char *ticket = options_read_ticket(&a->options, error);
    if (!ticket) return false;
    lockon_client_options wanted = a->options.client;
    wanted.ticket = ticket;
    wanted.class_name = a->scene.settings.class_name;
    game fresh;
    const bool started = game_connect(&fresh, &wanted, clock_monotonic_us(), error);
    free(ticket);
    if (!started) return false;
    game_leave(&a->scene.game);
    a->scene.game = fresh;
    a->scene.feedback = (feedback){.tally = a->scene.feedback.tally};
    a->scene.menu.open = false;
    a->controls = (controls){0};
    return true;
}

static bool is_press(const SDL_Event *e, SDL_Scancode key, SDL_GameControllerButton button) {
    return (e->type == SDL_KEYDOWN && !e->key.repeat && e->key.keysym.scancode == key) ||
           (e->type == SDL_CONTROLLERBUTTONDOWN && e->cbutton.button == button);
}

static void take_event_out_of_play(app *a, const SDL_Event *e) {
    a->quit |= is_press(e, SDL_SCANCODE_ESCAPE, SDL_CONTROLLER_BUTTON_B);
    if (a->scene.game.status->state != LOCKON_CLIENT_CLOSED ||
        !is_press(e, SDL_SCANCODE_RETURN, SDL_CONTROLLER_BUTTON_A))
        return;
    lockon_error error;
    if (join(a, &error))
        window_forget_game(a->window);
    else
        program_fail(program_name, EXIT_FAILED, "%s", error.message);
}

static void tell_trouble(app *a, const lockon_error *cause) {
    lockon_error *trouble = &a->scene.menu.trouble;
    error_set(trouble, "Settings are not being kept: %s", cause->message);
    program_fail(program_name, EXIT_OK, "%s", trouble->message);
}

// It waits for the disk, so it is not for the middle of a fight.
static void keep_settings(app *a) {
    const char *path = a->options.settings_path;
    if (!*path || !settings_differ(&a->kept, &a->scene.settings)) return;
    lockon_error error;
    if (settings_save(path, &a->kept, &a->scene.settings, &error)) {
        a->kept = a->scene.settings;
        a->scene.menu.trouble = (lockon_error){0};
    } else {
        tell_trouble(a, &error);
    }
}

static void take_event_in_play(app *a, const SDL_Event *e) {
    scene *s = &a->scene;
    const bool hovers = s->menu.open && e->type == SDL_MOUSEMOTION &&
                        menu_pointer_moved(&s->menu, e->motion.x, e->motion.y);
    if (hovers || (s->menu.open && e->type == SDL_MOUSEBUTTONDOWN)) {
        const menu_row row = hovers ? window_menu_row_at(a->window, e->motion.x, e->motion.y)
                                    : window_menu_row_at(a->window, e->button.x, e->button.y);
        if (row == MENU_ROW_COUNT) return;
        s->menu.row = row;
    }
    if (menu_take(&s->menu, &s->settings, s->game.client, e)) {
        a->controls = (controls){0};
        if (!s->menu.open) keep_settings(a);
    } else {
        controls_take(&a->controls, &s->settings, e);
    }
    a->quit |= s->menu.quit;
}

static void take_event(app *a, const SDL_Event *e) {
    a->quit |= e->type == SDL_QUIT;
    if (e->type == SDL_CONTROLLERDEVICEADDED && SDL_GameControllerOpen(e->cdevice.which))
        a->scene.settings.device = LOCKON_DEVICE_GAMEPAD;
    if (e->type == SDL_CONTROLLERDEVICEREMOVED)
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(e->cdevice.which));
    if (a->scene.game.status->state == LOCKON_CLIENT_ACTIVE)
        take_event_in_play(a, e);
    else
        take_event_out_of_play(a, e);
}

// The file keeps the class, for the servers that have it.
static void check_class(app *a) {
    char *name = a->scene.settings.class_name;
    if (!*name || lockon_client_choose(a->scene.game.client, NULL, 0, name)) return;
    program_fail(program_name, EXIT_OK, "this arena has no class \"%s\" to play", name);
    *name = *a->kept.class_name = '\0';
}

static void report_state(app *a) {
    const lockon_client_status *status = a->scene.game.status;
    if (status->state == a->reported) return;
    a->reported = status->state;
    if (status->state == LOCKON_CLIENT_ACTIVE && !status->player_id) {
        fprintf(stderr, "%s: watching arena %u\n", program_name, status->arena);
    } else if (status->state == LOCKON_CLIENT_ACTIVE) {
        fprintf(stderr, "%s: playing in arena %u as player %u\n", program_name, status->arena,
                status->player_id);
        check_class(a);
    }
    if (status->state == LOCKON_CLIENT_CLOSED)
        program_fail(program_name, EXIT_FAILED, "%s (%s)", status->cause, status->reason);
}

static void run_frame(app *a, int64_t now_us, float elapsed_s) {
    scene *s = &a->scene;
    for (SDL_Event event; SDL_PollEvent(&event);) take_event(a, &event);
    const bool switches = game_is_hard_locked(&s->game) && !game_is_watching(&s->game);
    const intent in = controls_read(&a->controls, &s->settings, switches, elapsed_s);
    game_step(&s->game, &in, &s->settings, now_us, elapsed_s);
    a->controls.ability_count = loadout_ability_count(&s->game.loadout);
    feedback_step(&s->feedback, &s->game, elapsed_s);
    if (!s->settings.muted) sound_play(&a->sound, s->feedback.cues);
    window_show(a->window, s, now_us, elapsed_s);
    report_state(a);
}

static int play(app *a) {
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); // the keyboard serves without it
    sound_open(&a->sound);
    const int64_t start_us = clock_monotonic_us();
    for (int64_t now_us = start_us, last_us = start_us; !a->quit; now_us = clock_monotonic_us()) {
        run_frame(a, now_us, (float)(now_us - last_us) / 1e6f);
        last_us = now_us;
        a->quit |=
            a->options.duration_s > 0 && (double)(now_us - start_us) / 1e6 >= a->options.duration_s;
        clock_sleep_until(now_us + window_frame_us(a->window));
    }
    sound_close(&a->sound);
    keep_settings(a);
    const tally *t = &a->scene.feedback.tally;
    printf("locks: %u, hits: %u, kills: %u\n", t->locks, t->hits, t->kills);

    const lockon_client_status *status = a->scene.game.status;
    if (status->state == LOCKON_CLIENT_CONNECTING)
        return program_fail(program_name, EXIT_FAILED, "%s had not answered", a->scene.address);
    const bool failed =
        status->state == LOCKON_CLIENT_CLOSED && strcmp(status->reason, "matchOver") != 0;
    return failed ? EXIT_FAILED : EXIT_OK;
}

int main(int argc, char **argv) {
    static app a;
    a.options = options_parse(argc, argv);
    a.scene.address = a.options.client.address;
    a.kept = a.scene.settings = a.options.settings;
    if (*a.options.settings_error.message) tell_trouble(&a, &a.options.settings_error);
    lockon_error error;
    if (!join(&a, &error)) return program_fail(program_name, EXIT_USAGE, "%s", error.message);
    a.window = window_open(a.options.width_px, a.options.height_px, &error);
    const int code =
        a.window ? play(&a) : program_fail(program_name, EXIT_FAILED, "%s", error.message);
    game_leave(&a.scene.game);
    if (a.window) window_close(a.window);
    SDL_Quit();
    return code;
}
