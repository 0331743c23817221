// Reading a text over the built-in arena, as the file "my.yaml".
#ifndef TESTS_CONTENT_READING_H
#define TESTS_CONTENT_READING_H

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "content/content.h"
#include "sim/settings.h"

bool try_bytes(const char *bytes, size_t size, settings *out, lockon_error *error);

// The text must be good. The result lasts until the next call.
const settings *read_text(const char *text);

const weapon_settings *weapon_of(const settings *s, const char *name);

// The text must be refused with a message that starts with `place` and holds `cause`.
void expect_refused(const char *text, const char *place, const char *cause);

// `start`, then `count` times `piece` with its number for any %d, then `end`. The caller frees it.
char *repeated(const char *start, const char *piece, int count, const char *end);

#endif
