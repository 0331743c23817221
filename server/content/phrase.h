// Building text, such as a whole file.
#ifndef CONTENT_PHRASE_H
#define CONTENT_PHRASE_H

#include "base/choices.h"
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

#endif
