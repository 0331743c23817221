// Replays and the spectator stream. The first byte says what the rest is: packed frames, a file,
// or the chunks of a file before compression, since no mutation would get past their checksums.
// With 128 in that byte, a line for the viewer comes first, as a query and as a spectator's order.
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "fuzz.h"
#include "replay/playhead.h"
#include "stream/stream_frame.h"
#include "stream/stream_print.h"
#include "viewing.h"

enum { AS_FRAMES, AS_FILE, AS_CHUNKS, FORMS };
enum { WITH_QUERY = 128 };

static char *query; // NULL if the replay is to be played instead

static void print(void *context, const stream_frame *frame) {
    stream_printer **printers = context;
    for (int style = STREAM_JSON; style <= STREAM_TEXT; style++)
        for (const char *c = stream_print(printers[style], frame); c && *c; c++)
            if ((uint8_t)*c < ' ' || *c == 0x7f) abort();

    // What was read can be written and read again.
    byte_buffer packed = {0};
    stream_pack(&packed, frame);
    stream_bytes rest = {packed.data, packed.size}, again;
    uint32_t kind;
    if (!stream_split(&rest, &again, &kind) || kind != frame->kind || rest.size) abort();
    buffer_free(&packed);
}

static void play(replay *r, stream_printer **printers) {
    replay_mark start = {-1, 0};
    replay_tick tick;
    while (replay_next(r, &tick)) {
        if (start.offset < 0) start = replay_get_mark(r);
        const command *commands;
        size_t count;
        stream_unpack(tick.frames, print, printers, NULL);
        replay_commands(r, &tick, &commands, &count);
    }
    lockon_error note;
    if (replay_get_ending(r, &note) == REPLAY_READING) abort();

    if (start.offset >= 0) replay_seek(r, start);
    playhead *p = playhead_create(r);
    byte_buffer frames = {0};
    playhead_seek(p, playhead_last_tick(p) - 1, &frames);
    while (playhead_step(p, &frames)) continue;
    buffer_free(&frames);
    playhead_destroy(p);
}

static void read_file(const uint8_t *bytes, size_t size, stream_printer **printers) {
    FILE *file = size ? fmemopen((void *)bytes, size, "rb") : NULL;
    replay *r = file ? replay_from_file(file, "input", NULL) : NULL;
    if (!r) return;
    if (query)
        view_replay(r, query);
    else
        play(r, printers);
    replay_close(r);
}

static void read_chunks(const uint8_t *bytes, size_t size, stream_printer **printers) {
    byte_buffer file = {0};
    buffer_append(&file, "LOCKONRP\1\0\0\0", 12);
    for (size_t chunk; (chunk = pack_measure(bytes, size)); bytes += chunk, size -= chunk) {
        size_t bound = ZSTD_compressBound(chunk);
        uint8_t *out = buffer_reserve(&file, 4 + bound);
        size_t packed = ZSTD_compress(out + 4, bound, bytes, chunk, -5);
        for (int i = 0; i < 4; i++) out[i] = (uint8_t)(packed >> 8 * i);
        file.size += 4 + packed;
    }
    read_file(file.data, file.size, printers);
    buffer_free(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input in = {data, size};
    unsigned first = fuzz_byte(&in);
    const uint8_t *end = first & WITH_QUERY ? memchr(in.bytes, '\n', in.left) : NULL;
    query = end ? strndup((const char *)in.bytes, (size_t)(end - in.bytes)) : NULL;
    if (query) {
        fuzz_input line = fuzz_take(&in, (size_t)(end - in.bytes) + 1);
        steer_replay((const char *)line.bytes, line.left);
    }
    stream_printer *printers[] = {stream_printer_create(STREAM_JSON),
                                  stream_printer_create(STREAM_TEXT)};
    switch (first % WITH_QUERY % FORMS) {
    case AS_FRAMES: stream_unpack((stream_bytes){in.bytes, in.left}, print, printers, NULL); break;
    case AS_FILE: read_file(in.bytes, in.left, printers); break;
    default: read_chunks(in.bytes, in.left, printers);
    }
    stream_printer_destroy(printers[STREAM_JSON]);
    stream_printer_destroy(printers[STREAM_TEXT]);
    free(query);
    return 0;
}
