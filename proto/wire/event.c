#include "wire/event.h"

#include <assert.h>

#define DESCRIBED lockon_event
#define EVENT_SCHEMA(type, wire, stream) \
    [LOCKON_EVENT_##type] = {.members = event_members, \
                             .on_wire = true, \
                             .required = EVENT_REQUIRED_PARTS(type), \
                             EVENT_ORDER wire},

static const schema_member event_members[] = {EVENT_TABLE(EVENT_MEMBER)};
const schema event_schemas[EVENT_TYPES] = {EVENT_TYPE_TABLE(EVENT_SCHEMA)};

uint32_t event_write_body(pack_writer *w, const lockon_event *event) {
    assert((size_t)event->type < EVENT_TYPES);
    const schema *parts = &event_schemas[event->type];
    pack_int(w, event->type);
    schema_pack(w, parts, event);
    return 1 + (uint32_t)schema_packed_width(parts, event);
}

bool event_read_body(pack_reader *body, lockon_tick tick, lockon_event *event) {
    *event = (lockon_event){.tick = tick};
    uint32_t type = read_u32(body);
    if (type >= EVENT_TYPES) return false;
    event->type = (lockon_event_type)type;
    schema_read(body, &event_schemas[type], event);
    event_complete(event);
    return read_ok(body);
}

bool event_read(pack_reader *events, lockon_tick snapshot_tick, lockon_event *event) {
    pack_reader r = read_array(events);
    lockon_tick tick = snapshot_tick - read_int(&r, 0, snapshot_tick);
    return event_read_body(&r, tick, event);
}
