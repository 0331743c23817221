#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "game/settings_file.h"
#include "os/file.h"
#include "os/flags.h"

const char program_name[] = "lockon-play";

enum { MAX_TICKET_FILE_BYTES = 4096, MIN_WINDOW_PX = 200, MAX_WINDOW_PX = 8192 };

static void parse_size(options *o, const char *text) {
    if (strcmp(text, "full") == 0) return;
    char *end;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < MIN_WINDOW_PX || width > MAX_WINDOW_PX || height < MIN_WINDOW_PX ||
        height > MAX_WINDOW_PX)
        exit(program_fail(program_name, EXIT_USAGE,
                          "--window is `full`, or a size such as 1280x720 with sides from %d to "
                          "%d, not \"%s\"",
                          MIN_WINDOW_PX, MAX_WINDOW_PX, text));
    o->width_px = (int)width;
    o->height_px = (int)height;
}

// The flags that stand in for settings, for this run only. A share is negative if not given.
typedef struct overrides {
    const char *lock, *class_name;
    double assist, dead_zone;
    bool large_reticle, training_view, network_view, muted;
} overrides;

static lock_style parse_lock(const char *text) {
    for (lock_style style = 0; (int)style < LOCK_STYLE_COUNT; style++)
        if (strcasecmp(text, lock_style_names[style]) == 0) return style;
    exit(program_fail(program_name, EXIT_USAGE, "--lock is toggle, hold or off, not \"%s\"", text));
}

static void override(settings *s, const overrides *given) {
    for (device_settings *d = s->devices; d < s->devices + PLAY_DEVICES; d++) {
        if (given->lock) d->hard_lock = parse_lock(given->lock);
        if (given->assist >= 0) d->assist = (float)given->assist;
        d->large_reticle |= given->large_reticle;
    }
    if (given->dead_zone >= 0) s->move_dead_zone = s->look_dead_zone = (float)given->dead_zone;
    s->training_view |= given->training_view;
    s->network_view |= given->network_view;
    s->muted |= given->muted;
    if (given->class_name && !text_copy(s->class_name, sizeof s->class_name, given->class_name))
        exit(program_fail(program_name, EXIT_USAGE, "--class takes at most %d bytes",
                          LOCKON_NAME_BYTES - 1));
}

// As the XDG Base Directory Specification has it, a relative path in the variable does not count.
static void load_settings(options *o) {
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    const bool own = config && *config == '/';
    if (!own && !(home && *home)) return;
    snprintf(o->settings_path, sizeof o->settings_path, "%s%s/lockon/play.yaml",
             own ? config : home, own ? "" : "/.config");
    settings_load(o->settings_path, &o->settings, &o->settings_error);
}

options options_parse(int argc, char **argv) {
    options o = {.settings = settings_default(),
                 .client.name = "player",
                 .client.ticket = getenv("LOCKON_TICKET")};
    const char *arena = NULL, *size = "1280x720";
    overrides given = {.assist = -1, .dead_zone = -1};
    const flag flags[] = {
        {"name", "TEXT", "Your name, where there are no tickets [player]", .text = &o.client.name},
        {"ticket", "PASS", "Your pass, which other users of the machine can read [$LOCKON_TICKET]",
         .text = &o.client.ticket},
        {"ticket-file", "FILE", "Holds the pass instead", .text = &o.ticket_file},
        {"arena", "ARENA", "A number or a name [the first with a free seat]", .text = &arena},
        {"spectate", NULL, "Watch instead of playing", .on = &o.client.spectator},
        {"class", "NAME", "The class to play [the server's choice]", .text = &given.class_name},
        {"lock", "HOW", "Hard lock: toggle, hold or off [mouse hold, gamepad toggle]",
         .text = &given.lock},
        {"assist", "SHARE", "Of the server's assist [mouse 0.5, gamepad 1]", .share = &given.assist,
         .max = 1},
        {"dead-zone", "SHARE", "Of both sticks [35%]", .share = &given.dead_zone,
         .max = MAX_DEAD_ZONE},
        {"large-reticle", NULL, "With the mouse too", .on = &given.large_reticle},
        {"training", NULL, "Start in the training view", .on = &given.training_view},
        {"network", NULL, "Start in the network view", .on = &given.network_view},
        {"mute", NULL, "Start with no sound", .on = &given.muted},
        {"window", "SIZE", "WIDTHxHEIGHT, or full [1280x720]", .text = &size},
        {"duration", "D", "Quit after this long", .seconds = &o.duration_s, .min = 0.001,
         .max = 1e7},
        {0},
    };
    const usage u = {.name = program_name,
                     .operands = "HOST:PORT",
                     .summary = "Plays on a Lockon server, with mouse and keyboard or a gamepad.",
                     .details =
                         "Esc or Start shows the controls and the settings, which are kept in\n"
                         "~/.config/lockon/play.yaml. A flag holds for one run.",
                     .flags = flags,
                     .min_operands = 1,
                     .max_operands = 1};
    o.client.address = flags_parse(&u, argc, argv).items[0];
    if (arena && *arena && strlen(arena) < 10 && !arena[strspn(arena, "0123456789")])
        o.client.arena = (uint32_t)strtoul(arena, NULL, 10);
    else
        o.client.arena_name = arena;
    parse_size(&o, size);
    load_settings(&o);
    override(&o.settings, &given);
    return o;
}

char *options_read_ticket(const options *o, lockon_error *error) {
    if (o->ticket_file) {
        size_t size, start;
        char *ticket = file_read(o->ticket_file, MAX_TICKET_FILE_BYTES, &size, error);
        if (!ticket) return NULL;
        if (!text_find_start(ticket, size, &start, error))
            error_set(error, "%s: %s", o->ticket_file, error->message);
        else if (!ticket[start + strspn(ticket + start, " \t\r\n")])
            error_set(error, "%s is empty, and should hold a pass", o->ticket_file);
        else
            return memmove(ticket, ticket + start, size - start + 1);
        free(ticket);
        return NULL;
    }
    char *ticket = strdup(o->client.ticket ? o->client.ticket : "");
    if (!ticket) error_set(error, "out of memory");
    return ticket;
}
