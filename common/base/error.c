#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

void error_set(lockon_error *error, const char *format, ...) {
    if (!error) return;
    // Longer than the message, so that a cut falls where text_printable makes it: between
    // characters.
    char raw[sizeof error->message + 8];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    text_printable(error->message, sizeof error->message, raw);
}
