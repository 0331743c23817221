// The settings between runs: a YAML file of `key: value` lines, which people may edit too.
#ifndef PLAY_SETTINGS_FILE_H
#define PLAY_SETTINGS_FILE_H

#include "settings.h"

// Lays the file over `s`. A file that does not exist changes nothing, and nor does a bad one.
bool settings_load(const char *path, settings *s, lockon_error *error);

// Whether they differ in anything that the file holds.
bool settings_differ(const settings *a, const settings *b);

// Writes only the values in which `now` differs from `before`, into the file as it now is, so that
// its comments and other values stay. A bad file is left alone.
bool settings_save(const char *path, const settings *before, const settings *now,
                   lockon_error *error);

#endif
