#include "channel.h"

#include <string.h>

#include "stream/stream_frame.h"

// RFC 6455, section 5.2. A server's frames are not masked, so they are the same for every
// spectator, and many go out in one write where lws_write would make a system call for each.
enum { FINAL_TEXT = 0x81, LENGTH_16 = 126, LENGTH_64 = 127 };

enum { KEPT_LOG_BYTES = 1 << 20 };

static void append_message(byte_buffer *out, const char *text) {
    uint64_t size = strlen(text);
    size_t extra = size < LENGTH_16 ? 0 : size <= UINT16_MAX ? 2 : 8;
    uint8_t header[10] = {FINAL_TEXT, extra == 0 ? size : extra == 2 ? LENGTH_16 : LENGTH_64};
    for (size_t i = 0; i < extra; i++) header[2 + i] = (uint8_t)(size >> 8 * (extra - 1 - i));
    buffer_append(out, header, 2 + extra);
    buffer_append(out, text, size);
}

static size_t message_size(const uint8_t *message) {
    size_t extra = message[1] < LENGTH_16 ? 0 : message[1] == LENGTH_16 ? 2 : 8;
    size_t size = extra ? 0 : message[1];
    for (size_t i = 0; i < extra; i++) size = size << 8 | message[2 + i];
    return 2 + extra + size;
}

void channel_clear(channel *c) {
    stream_printer_destroy(c->printer);
    buffer_free(&c->log);
    for (size_t kind = 0; kind < STREAM_STATE; kind++) buffer_free(&c->latest[kind]);
    *c = (channel){0};
}

bool channel_add(channel *c, const stream_frame *frame) {
    if (!c->printer) c->printer = stream_printer_create(STREAM_JSON);
    const char *json = c->printer ? stream_print(c->printer, frame) : NULL;
    if (!json) return false;

    if (frame->kind == STREAM_STATE) {
        c->state_offset = channel_end(c);
        c->has_state = true;
    } else if (frame->kind < STREAM_STATE) {
        c->latest[frame->kind].size = 0;
        append_message(&c->latest[frame->kind], json);
        if (c->latest[frame->kind].failed) return false;
    }
    append_message(&c->log, json);
    return !c->log.failed;
}

uint64_t channel_end(const channel *c) {
    return c->log_start + c->log.size;
}

void channel_introduce(const channel *c, byte_buffer *out) {
    for (size_t kind = 0; kind < STREAM_STATE; kind++)
        buffer_append(out, c->latest[kind].data, c->latest[kind].size);
}

stream_bytes channel_read(const channel *c, uint64_t offset, size_t enough_bytes) {
    size_t left = channel_end(c) - offset, size = 0;
    if (left == 0) return (stream_bytes){0};
    const uint8_t *first = c->log.data + (offset - c->log_start);
    while (size < left && size < enough_bytes) size += message_size(first + size);
    return (stream_bytes){first, size};
}

// Gives back the room that a burst of events needed.
static void shrink(byte_buffer *log) {
    if (log->capacity <= KEPT_LOG_BYTES || log->size > log->capacity / 8) return;
    buffer_shrink(log, log->capacity / 2);
}

void channel_trim(channel *c, uint64_t offset) {
    if (c->has_state && c->state_offset < offset) offset = c->state_offset;
    size_t unwanted = offset - c->log_start;
    // Waiting until half is unwanted moves each byte about once.
    if (unwanted == 0 || unwanted < c->log.size / 2) return;
    memmove(c->log.data, c->log.data + unwanted, c->log.size - unwanted);
    c->log.size -= unwanted;
    c->log_start = offset;
    shrink(&c->log);
}
