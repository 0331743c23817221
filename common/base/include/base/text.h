// Text that came from outside: checking it, cutting it and showing it.
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include "lockon/types.h"

// Finds where the text of a UTF-8 file starts, which is past any byte order mark. Refuses UTF-16.
bool text_find_start(const char *bytes, size_t size, size_t *start, lockon_error *error);

// Returns the length of the first character of `size` bytes, or 0 if it is malformed.
size_t text_decode(const char *bytes, size_t size, uint32_t *code);

// True for control characters, line separators and direction overrides.
bool text_steers_display(uint32_t code);

// True for well-formed UTF-8 that holds no NUL.
bool text_is_utf8(const char *bytes, size_t size);

// Copies as many whole characters as fit, and a NUL. Returns false if some were left out.
bool text_copy(char *out, size_t capacity, const char *text);

// Copies `text` for a terminal or a log line. Control characters, line separators, direction
// overrides and malformed bytes become visible escapes such as \x1b and \u202e. Returns `out`.
const char *text_printable(char *out, size_t capacity, const char *text);

// Room for the printable form of `size` bytes.
#define TEXT_PRINTABLE_BYTES(size) (4 * (size) + 1)

// The edit distance between two short words, ignoring ASCII case, for "did you mean".
size_t text_distance(const char *a, const char *b);

#endif
