// The keys of the settings file, and their values as text.
#ifndef PLAY_SETTINGS_KEYS_H
#define PLAY_SETTINGS_KEYS_H

#include "settings.h"

enum { SETTING_COUNT = 17, SETTING_TEXT_BYTES = 4 * LOCKON_NAME_BYTES + 2 };

const char *setting_name(size_t key);

// Ignores case. SETTING_COUNT if there is no such key, with a guess at what was meant.
size_t setting_find(const char *name, lockon_error *error);

bool setting_read(size_t key, const char *text, settings *s, lockon_error *error);

// As a YAML scalar. Returns `out`.
const char *setting_write(size_t key, const settings *s, char out[SETTING_TEXT_BYTES]);

#endif
