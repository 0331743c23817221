#include <stdio.h>
#include <stdlib.h>

#include "stream_printer.h"

stream_printer *stream_printer_create(stream_style style) {
    stream_printer *p = calloc(1, sizeof *p);
    if (p) p->style = style;
    return p;
}

void stream_printer_destroy(stream_printer *p) {
    if (!p) return;
    buffer_free(&p->line);
    free(p);
}

void stream_printer_set_origin(stream_printer *p, lockon_tick tick) {
    p->origin = tick;
}

const stream_names *stream_printer_names(const stream_printer *p) {
    return &p->names;
}

const char *stream_print(stream_printer *p, const stream_frame *frame) {
    stream_names_learn(&p->names, frame);
    p->line.size = 0;
    p->line.failed = false;
    if (p->style == STREAM_JSON)
        print_json(p, frame);
    else
        print_text(p, frame);
    if (p->line.size == 0) return NULL;
    buffer_append(&p->line, "", 1);
    return p->line.failed ? NULL : (const char *)p->line.data;
}

void stream_print_line(void *printer, const stream_frame *frame) {
    const char *line = stream_print(printer, frame);
    if (line) puts(line);
}
