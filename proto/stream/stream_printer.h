// What the two styles of printing share.
#ifndef PROTO_STREAM_PRINTER_H
#define PROTO_STREAM_PRINTER_H

#include <string.h>

#include "stream/stream_names.h"
#include "stream/stream_print.h"

struct stream_printer {
    stream_style style;
    byte_buffer line;
    lockon_tick origin;
    uint64_t match_summary; // a hash of the last match that the text showed
    stream_names names;
};

static inline void put(stream_printer *p, const char *text) {
    buffer_append(&p->line, text, strlen(text));
}

// These append to `p->line`.
void print_json(stream_printer *p, const stream_frame *frame);
void print_scalar(stream_printer *p, const lockon_value *value); // as JSON
void print_text(stream_printer *p, const stream_frame *frame);

#endif
