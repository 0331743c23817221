// An event in a plain snapshot: an array of its age in ticks and a body.
#ifndef PROTO_EVENT_H
#define PROTO_EVENT_H

#include "schema/tables.h"

enum { MAX_EVENT_BYTES = 136, EVENT_TYPES = NAME_LIST_COUNT(LOCKON_EVENT_TYPES) };

// The parts of each type, after the type itself.
extern const schema event_schemas[EVENT_TYPES];

// The body is the same for every receiver and every resend. Returns how many values it has.
uint32_t event_write_body(pack_writer *w, const lockon_event *event);

// Both are false for a type from a newer release, and on a failure. The second reads one event
// from an array of them.
bool event_read_body(pack_reader *body, lockon_tick tick, lockon_event *event);
bool event_read(pack_reader *events, lockon_tick snapshot_tick, lockon_event *event);

#endif
