// lockon-play's own settings file, which has a reader and an editor of its own.
#ifndef FUZZ_PLAYER_SETTINGS_H
#define FUZZ_PLAYER_SETTINGS_H

#include <stddef.h>

// A bad file must change nothing. A good one is edited, and must then read as it was meant to.
void read_as_player_settings(const char *text, size_t size);

#endif
