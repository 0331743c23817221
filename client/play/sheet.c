#include "sheet.h"

#include <stdarg.h>
#include <stdio.h>

#define PADDING 14.f
#define ROW_HEIGHT 19.f

sheet sheet_begin(canvas *c, box b, const char *title) {
    canvas_panel(c, b, PANEL);
    canvas_text(c, (spot){b.x + PADDING, b.y + 22}, LEFT(TEXT_BODY, WHITE), "%s", title);
    return (sheet){c, {b.x + PADDING, b.y + 50, b.width - 2 * PADDING, b.height - 50 - PADDING}};
}

void sheet_row(sheet *s, const char *label, const char *format, ...) {
    char value[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    canvas_text(s->canvas, (spot){s->rest.x, s->rest.y}, LEFT(TEXT_SMALL, GREY), "%s", label);
    canvas_text(s->canvas, (spot){s->rest.x + s->rest.width, s->rest.y}, RIGHT(TEXT_SMALL, WHITE),
                "%s", value);
    s->rest.y += ROW_HEIGHT;
    s->rest.height -= ROW_HEIGHT;
}
