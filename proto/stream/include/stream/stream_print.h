// Stream frames as lines: the one JSON form, and a readable log.
#ifndef PROTO_STREAM_PRINT_H
#define PROTO_STREAM_PRINT_H

#include "stream/stream.h"

typedef enum stream_style { STREAM_JSON, STREAM_TEXT } stream_style;

// Remembers the names of weapons, teams and players, so give it a stream's frames in order.
typedef struct stream_printer stream_printer;

// Returns NULL without memory.
stream_printer *stream_printer_create(stream_style style);
void stream_printer_destroy(stream_printer *p);

// The tick that text shows as 0:00; at first, 0.
void stream_printer_set_origin(stream_printer *p, lockon_tick tick);

// What it has learnt from the frames so far (stream/stream_names.h).
const struct stream_names *stream_printer_names(const stream_printer *p);

// The frame as one line with no newline, safe for a terminal and valid until the next call. Returns
// NULL for a frame that the style does not show (text shows no states), or without memory.
const char *stream_print(stream_printer *p, const stream_frame *frame);

// A stream_visitor that writes each line to standard output. `printer` is a stream_printer.
void stream_print_line(void *printer, const stream_frame *frame);

#endif
