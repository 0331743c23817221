#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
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

static void choose_for_both_devices(settings *s, const char *lock, double assist, bool large) {
    int style = 0;
    while (lock && style < LOCK_STYLE_COUNT && strcasecmp(lock, lock_style_names[style]) != 0)
        style++;
    if (style == LOCK_STYLE_COUNT)
        exit(program_fail(program_name, EXIT_USAGE, "--lock is toggle, hold or off, not \"%s\"",
                          lock));
    for (device_settings *d = s->devices; d < s->devices + PLAY_DEVICES; d++) {
        if (lock) d->hard_lock = (lock_style)style;
        if (assist >= 0) d->assist = (float)assist;
        d->large_reticle |= large;
    }
}

options options_parse(int argc, char **argv) {
    options o = {.settings = settings_default(),
                 .client.name = "player",
                 .client.ticket = getenv("LOCKON_TICKET")};
    const char *arena = NULL, *class_name = "", *lock = NULL, *size = "1280x720";
    double assist = -1;
    bool large_reticle = false;
    const flag flags[] = {
        {"name", "TEXT", "Your name, where there are no tickets [player]", .text = &o.client.name},
        {"ticket", "TEXT", "Other users of the machine can read this [$LOCKON_TICKET]",
         .text = &o.client.ticket},
        {"ticket-file", "FILE", "Holds the ticket instead", .text = &o.ticket_file},
        {"arena", "ARENA", "A number or a name [the first with a free seat]", .text = &arena},
        {"class", "NAME", "The class to play [the server's choice]", .text = &class_name},
        {"lock", "HOW", "Hard lock: toggle, hold or off [mouse hold, gamepad toggle]",
         .text = &lock},
        {"assist", "SHARE", "Of the server's assist [mouse 0.5, gamepad 1]", .share = &assist,
         .max = 1},
        {"large-reticle", NULL, "With the mouse too", .on = &large_reticle},
        {"training", NULL, "Start in the training view", .on = &o.settings.training_view},
        {"network", NULL, "Start in the network view", .on = &o.settings.network_view},
        {"mute", NULL, "Start with no sound", .on = &o.settings.muted},
        {"window", "SIZE", "WIDTHxHEIGHT, or full [1280x720]", .text = &size},
        {"duration", "D", "Quit after this long", .seconds = &o.duration_s, .min = 0.001,
         .max = 1e7},
        {0},
    };
    const usage u = {.name = program_name,
                     .operands = "HOST:PORT",
                     .summary = "Plays on a Lockon server, with mouse and keyboard or a gamepad.",
                     .details = "Esc or Start shows the controls and the settings.",
                     .flags = flags,
                     .min_operands = 1,
                     .max_operands = 1};
    o.client.address = flags_parse(&u, argc, argv).items[0];
    if (arena && *arena && strlen(arena) < 10 && !arena[strspn(arena, "0123456789")])
        o.client.arena = (uint32_t)strtoul(arena, NULL, 10);
    else
        o.client.arena_name = arena;
    if (!text_copy(o.settings.class_name, sizeof o.settings.class_name, class_name))
        exit(program_fail(program_name, EXIT_USAGE, "--class takes at most %d bytes",
                          LOCKON_NAME_BYTES - 1));
    parse_size(&o, size);
    choose_for_both_devices(&o.settings, lock, assist, large_reticle);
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
            error_set(error, "%s is empty, and should hold a ticket", o->ticket_file);
        else
            return memmove(ticket, ticket + start, size - start + 1);
        free(ticket);
        return NULL;
    }
    char *ticket = strdup(o->client.ticket ? o->client.ticket : "");
    if (!ticket) error_set(error, "out of memory");
    return ticket;
}
