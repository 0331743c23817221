// The tables behind both forms of a stream frame.
#ifndef PROTO_STREAM_LAYOUT_H
#define PROTO_STREAM_LAYOUT_H

#include "schema/record.h"
#include "stream/stream_frame.h"

// The layout of the frame's union, given its kind and an event's type. NULL if they are unknown.
const record_type *stream_layout(const stream_frame *frame);

// The frame's `type` in JSON.
const char *stream_type_name(const stream_frame *frame);

#endif
