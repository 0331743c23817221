// The game's own names and values, as a player reads them.
#ifndef PLAY_WORDS_H
#define PLAY_WORDS_H

#include "lockon/types.h"

enum { WORDS_BYTES = 2 * LOCKON_NAME_BYTES };

// Writes `hillHolder` as "hill holder", and NULL as nothing. Returns `out`.
const char *words_of_name(const char *name, char out[WORDS_BYTES]);

// A number has at most two decimals, and a boolean is "yes" or "no". Returns `out`.
const char *words_of_value(const lockon_value *value, char out[WORDS_BYTES]);

// A line of the kill feed. `killer` may be empty and `weapon` NULL. A hazard, a fall, a script and
// leaving under fire all kill with no weapon, and the event does not tell them apart.
const char *words_of_death(const char *killer, const char *weapon, const char *victim, char *out,
                           size_t capacity);

#endif
