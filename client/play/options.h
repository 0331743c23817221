// The command line and the environment.
#ifndef PLAY_OPTIONS_H
#define PLAY_OPTIONS_H

#include <limits.h>

#include "game/settings.h"
#include "lockon/client.h"

extern const char program_name[];

typedef struct options {
    lockon_client_options client; // but for the class, and a ticket in a file
    const char *ticket_file;
    char settings_path[PATH_MAX]; // empty if the user has no home to keep them in
    lockon_error settings_error;  // why that file could not be used, or empty
    settings settings;            // the file's, under those of the flags
    int width_px, height_px;      // 0 for the whole screen
    double duration_s;            // 0 for no limit
} options;

// Exits after --help, --version or a mistake.
options options_parse(int argc, char **argv);

// From the file, as it now is, or else as it was given; empty for none. For the caller to free.
char *options_read_ticket(const options *o, lockon_error *error);

#endif
