// The advice that a message gives for a name that is unknown.
#ifndef BASE_CHOICES_H
#define BASE_CHOICES_H

#include <stdbool.h>
#include <stddef.h>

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
