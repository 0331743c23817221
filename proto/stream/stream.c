#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "schema/tables.h"
#include "stream/stream_frame.h"

enum { MAX_FRAME_BYTES = 4 << 20 };

void buffer_pack(byte_buffer *b, void (*write)(pack_writer *w, const void *value),
                 const void *value) {
    for (size_t room = 1; buffer_reserve(b, room); room = b->capacity - b->size + 1) {
        pack_writer w = pack_into(b->data + b->size, b->capacity - b->size);
        write(&w, value);
        if (w.overflowed) continue;
        b->size += w.size;
        return;
    }
}

static void write_frame(pack_writer *w, const void *value) {
    const stream_frame *frame = value;
    const schema *s = stream_schema(frame);
    if (!s) return;
    bool is_event = frame->kind == STREAM_EVENT;
    pack_array(w, 2 + is_event + schema_packed_width(s, &frame->map));
    pack_int(w, frame->kind);
    pack_int(w, frame->tick);
    if (is_event) pack_int(w, frame->event.event.type);
    if (frame->kind == STREAM_MAP && frame->map.packed.size > 0)
        pack_raw(w, frame->map.packed.data, frame->map.packed.size);
    else
        schema_pack(w, s, &frame->map);
}

static void write_map_members(pack_writer *w, const void *m) {
    schema_pack(w, stream_schema(&(stream_frame){.kind = STREAM_MAP}), m);
}

bool stream_map_prepack(stream_map *m) {
    byte_buffer members = {0};
    buffer_pack(&members, write_map_members, m);
    if (members.failed) buffer_free(&members);
    m->packed = (stream_bytes){members.data, members.size};
    return members.size > 0;
}

void stream_pack(byte_buffer *out, const stream_frame *frame) {
    buffer_pack(out, write_frame, frame);
}

bool stream_peek_kind(stream_bytes frames, uint32_t *kind) {
    enum { FIXARRAY = 0x90, ARRAY_16 = 0xdc, MAX_FIXINT = 0x7f };
    if (frames.size == 0) return false;
    const uint8_t *data = frames.data;
    size_t header = (data[0] & 0xf0) == FIXARRAY ? 1 : data[0] == ARRAY_16 ? 3 : frames.size;
    if (header >= frames.size || data[header] > MAX_FIXINT) return false;
    *kind = data[header];
    return true;
}

bool stream_split(stream_bytes *frames, stream_bytes *frame, uint32_t *kind) {
    stream_bytes first = {frames->data, pack_measure(frames->data, frames->size)};
    if (first.size < 3 || first.size > MAX_FRAME_BYTES || !stream_peek_kind(first, kind))
        return false;
    *frame = first;
    *frames = (stream_bytes){first.data + first.size, frames->size - first.size};
    return true;
}

static bool visit_frame(unpacker *u, stream_bytes bytes, stream_visitor visit, void *context) {
    stream_frame frame;
    memset(&frame, 0, sizeof frame);
    pack_reader r = unpack(u, bytes.data, bytes.size);
    frame.kind = read_u32(&r);
    frame.tick = read_tick(&r);
    if (frame.kind == STREAM_EVENT) {
        frame.event.event.type = read_u32(&r);
        frame.event.event.tick = frame.tick;
    }
    const schema *s = stream_schema(&frame);
    if (!s) return read_ok(&r);
    schema_read(&r, s, &frame.map);
    if (frame.kind == STREAM_EVENT) event_complete(&frame.event.event);
    if (read_ok(&r)) visit(context, &frame);
    schema_release(s, &frame.map);
    return read_ok(&r);
}

bool stream_unpack_only(stream_bytes frames, uint32_t kinds, stream_visitor visit, void *context,
                        lockon_error *error) {
    unpacker *u = NULL;
    bool ok = true;
    while (ok && frames.size > 0) {
        stream_bytes frame;
        uint32_t kind;
        ok = stream_split(&frames, &frame, &kind);
        if (!ok || kind >= STREAM_KINDS || !(kinds >> kind & 1)) continue;
        if (!u && !(u = unpacker_create())) return error_fail(error, "out of memory");
        ok = visit_frame(u, frame, visit, context);
    }
    unpacker_destroy(u);
    return ok || error_fail(error, "a frame of the spectator stream is malformed");
}

bool stream_unpack(stream_bytes frames, stream_visitor visit, void *context, lockon_error *error) {
    return stream_unpack_only(frames, UINT32_MAX, visit, context, error);
}
