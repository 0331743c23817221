#include "replay/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

#include "base/error.h"
#include "format.h"

enum { MAX_TICK_COMMANDS = 1 << 16 };

struct replay {
    FILE *file;
    const char *name;
    unpacker *unpacker;
    ZSTD_DCtx *zstd;
    replay_header header;
    byte_buffer header_chunk, compressed, chunk, commands;

    replay_ending ending;
    replay_mark mark;
    int64_t next_offset;
    lockon_tick next_tick;
    byte_span ticks, frames; // what is left of the chunk
    byte_span closing;
};

static bool end_as(replay *r, replay_ending ending) {
    r->ending = ending;
    return false;
}

// Reads and checks the next chunk, and opens its array.
static bool read_chunk(replay *r, byte_buffer *into, pack_reader *values) {
    uint8_t word[WORD_BYTES];
    r->mark = (replay_mark){r->next_offset, r->next_tick};
    if (fread(word, sizeof word, 1, r->file) != 1) return end_as(r, REPLAY_CUT);
    size_t size = word_load(word);
    uint8_t *bytes = size <= MAX_CHUNK_BYTES ? buffer_reserve(&r->compressed, size) : NULL;
    if (!bytes) return end_as(r, REPLAY_DAMAGED);
    size_t present = fread(bytes, 1, size, r->file);
    if (present < size) {
        // If the frame is all there, it is the size that is wrong.
        bool is_whole = !ZSTD_isError(ZSTD_findFrameCompressedSize(bytes, present));
        return end_as(r, is_whole ? REPLAY_DAMAGED : REPLAY_CUT);
    }
    r->next_offset += (int64_t)(sizeof word + size);

    unsigned long long raw_size = ZSTD_getFrameContentSize(bytes, size);
    uint8_t *raw = raw_size <= MAX_CHUNK_BYTES ? buffer_reserve(into, raw_size) : NULL;
    if (!raw || ZSTD_decompressDCtx(r->zstd, raw, raw_size, bytes, size) != raw_size)
        return end_as(r, REPLAY_DAMAGED);
    *values = unpack(r->unpacker, raw, raw_size);
    return read_ok(values) || end_as(r, REPLAY_DAMAGED);
}

static bool read_opening(replay *r, lockon_error *error) {
    uint8_t opening[MAGIC_BYTES + WORD_BYTES];
    size_t size = fread(opening, 1, sizeof opening, r->file);
    if (ferror(r->file)) return error_fail(error, "%s: %s", r->name, strerror(errno));
    if (size < sizeof opening || memcmp(opening, REPLAY_MAGIC, MAGIC_BYTES) != 0)
        return error_fail(error, "%s is %s", r->name, size ? "not a Lockon replay" : "empty");
    uint32_t format = word_load(opening + MAGIC_BYTES);
    if (format > REPLAY_FORMAT) {
        return error_fail(error,
                          "%s has replay format version %" PRIu32
                          ", from a newer release; Lockon " LOCKON_VERSION
                          " reads up to version %d",
                          r->name, format, REPLAY_FORMAT);
    }
    r->next_offset = sizeof opening;
    pack_reader values;
    if (format > 0 && read_chunk(r, &r->header_chunk, &values)) {
        read_int(&values, CHUNK_HEADER, CHUNK_HEADER);
        header_read(&values, &r->header);
        r->next_tick = r->header.first_tick;
        if (read_ok(&values)) return true;
    }
    return error_fail(error, "%s is %s its header, so nothing in it can be read", r->name,
                      r->ending == REPLAY_CUT ? "cut short in" : "damaged in");
}

replay *replay_from_file(FILE *file, const char *name, lockon_error *error) {
    replay *r = calloc(1, sizeof *r);
    if (!r) {
        fclose(file);
        error_set(error, "out of memory");
        return NULL;
    }
    *r = (replay){file, name, unpacker_create(), ZSTD_createDCtx(), .ending = REPLAY_READING};
    if (r->unpacker && r->zstd ? read_opening(r, error) : error_fail(error, "out of memory"))
        return r;
    replay_close(r);
    return NULL;
}

replay *replay_open(const char *path, lockon_error *error) {
    FILE *file = fopen(path, "rb");
    if (file) return replay_from_file(file, path, error);
    error_set(error, "cannot open %s: %s", path, strerror(errno));
    return NULL;
}

replay *replay_open_again(const replay *r, lockon_error *error) {
    return replay_open(r->name, error);
}

void replay_close(replay *r) {
    if (!r) return;
    fclose(r->file);
    unpacker_destroy(r->unpacker);
    ZSTD_freeDCtx(r->zstd);
    buffer_free(&r->header_chunk);
    buffer_free(&r->compressed);
    buffer_free(&r->chunk);
    buffer_free(&r->commands);
    free(r);
}

const replay_header *replay_get_header(const replay *r) {
    return &r->header;
}

static bool next_ticks(replay *r) {
    while (r->ticks.size == 0) {
        pack_reader values;
        if (!read_chunk(r, &r->chunk, &values)) return false;
        uint32_t kind = read_u32(&values);
        if (kind == CHUNK_END) {
            r->closing = read_left(&values) ? read_bytes(&values, MAX_CHUNK_BYTES) : (byte_span){0};
            return end_as(r, read_ok(&values) ? REPLAY_WHOLE : REPLAY_DAMAGED);
        }
        if (kind != CHUNK_TICKS) continue;
        bool follows = read_tick(&values) == r->next_tick;
        r->ticks = read_bytes(&values, MAX_CHUNK_BYTES);
        r->frames = read_bytes(&values, MAX_CHUNK_BYTES);
        if (!follows || !read_ok(&values)) return end_as(r, REPLAY_DAMAGED);
    }
    return true;
}

static byte_span take(byte_span *from, size_t size) {
    byte_span first = {from->bytes, size};
    *from = (byte_span){from->bytes + size, from->size - size};
    return first;
}

bool replay_next(replay *r, replay_tick *tick) {
    if (r->ending != REPLAY_READING || !next_ticks(r)) return false;
    byte_span summary = take(&r->ticks, pack_measure(r->ticks.bytes, r->ticks.size));
    tick->commands = take(&r->ticks, pack_measure(r->ticks.bytes, r->ticks.size));

    pack_reader values = unpack(r->unpacker, summary.bytes, summary.size);
    tick->hash = read_u32(&values);
    byte_span frames = take(&r->frames, (size_t)read_int(&values, 0, (int64_t)r->frames.size));
    tick->frames = (stream_bytes){frames.bytes, frames.size};
    tick->settings_yaml = read_bytes(&values, MAX_CHUNK_BYTES);
    if (!read_ok(&values) || tick->commands.size == 0) return end_as(r, REPLAY_DAMAGED);
    tick->tick = r->next_tick++;
    return true;
}

bool replay_commands(replay *r, const replay_tick *tick, const command **commands, size_t *count) {
    pack_reader list = unpack(r->unpacker, tick->commands.bytes, tick->commands.size);
    *count = read_left(&list);
    command *all = NULL;
    if (*count <= MAX_TICK_COMMANDS)
        all = (command *)buffer_reserve(&r->commands, *count * sizeof *all);
    for (size_t i = 0; all && i < *count; i++) command_read(&list, &all[i]);
    *commands = all;
    if (all && read_ok(&list)) return true;
    replay_reject(r, tick);
    return false;
}

void replay_reject(replay *r, const replay_tick *tick) {
    r->next_tick = tick->tick;
    r->ending = REPLAY_DAMAGED;
}

stream_bytes replay_closing_frames(const replay *r) {
    if (r->ending != REPLAY_WHOLE) return (stream_bytes){0};
    return (stream_bytes){r->closing.bytes, r->closing.size};
}

lockon_tick replay_next_tick(const replay *r) {
    return r->next_tick;
}

replay_ending replay_get_ending(const replay *r, lockon_error *note) {
    if (r->ending != REPLAY_CUT && r->ending != REPLAY_DAMAGED) return r->ending;
    error_set(note,
              "%s is %s at byte %" PRId64 "; it is good up to its last whole chunk, for %.2f s "
              "(before tick %" PRId64 ")",
              r->name, r->ending == REPLAY_CUT ? "cut short" : "damaged", r->mark.offset,
              (double)(r->next_tick - r->header.first_tick) / r->header.tick_rate, r->next_tick);
    return r->ending;
}

replay_mark replay_get_mark(const replay *r) {
    return r->mark;
}

void replay_seek(replay *r, replay_mark mark) {
    r->ending = fseeko(r->file, mark.offset, SEEK_SET) == 0 ? REPLAY_READING : REPLAY_CUT;
    r->next_offset = mark.offset;
    r->next_tick = mark.first_tick;
    r->ticks.size = 0;
}
