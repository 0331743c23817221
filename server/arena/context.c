#include "context.h"

#include <stdarg.h>
#include <stdio.h>

void host_note(const host_context *h, bool warning, const char *event, const char *format, ...) {
    if (!h->observer.note) return;
    char text[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    h->observer.note(h->observer.context, warning, event, text);
}

lockon_tick host_ticks_in(const host_context *h, double seconds) {
    return (lockon_tick)(seconds * h->tick_rate) + 1;
}
