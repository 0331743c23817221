#include "phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/buffer.h"

void phrase_add(phrase *p, const char *format, ...) {
    while (!p->failed) {
        size_t room = p->capacity - p->length;
        va_list arguments;
        va_start(arguments, format);
        size_t length =
            (size_t)vsnprintf(p->text ? p->text + p->length : NULL, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            p->length += length;
            return;
        }
        p->failed = !ARRAY_RESERVE(p->text, p->capacity, p->length + length + 1);
    }
}

char *phrase_finish(phrase *p) {
    phrase_add(p, "%s", "");
    char *text = p->failed ? NULL : p->text;
    if (p->failed) free(p->text);
    *p = (phrase){0};
    return text;
}
