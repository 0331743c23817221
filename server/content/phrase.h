// Building text: whole files, and the lists of choices that messages give.
#ifndef CONTENT_PHRASE_H
#define CONTENT_PHRASE_H

#include "base/error.h"

// Text that grows. All zero is empty. After a failed allocation it takes nothing more.
typedef struct phrase {
    char *text;
    size_t length, capacity;
    bool failed;
} phrase;

void phrase_add(phrase *p, const char *format, ...) PRINTF_LIKE(2, 3);

// Hands over the text, for the caller to free, or NULL if memory ran out.
char *phrase_finish(phrase *p);

// Collects the names that were possible in place of `wrong`. Start with {.wrong = text}.
typedef struct choices {
    const char *wrong;
    const char *nearest;
    size_t distance, count;
    bool cut;
    char list[200];
} choices;

void choices_add(choices *c, const char *name);

// "did you mean \"b\"? The choices are a, b, c". Returns `out`.
const char *choices_advice(const choices *c, char *out, size_t capacity);

#endif
