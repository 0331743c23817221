// The bytes of a replay, as docs/replays.md specifies them.
#ifndef REPLAY_FORMAT_H
#define REPLAY_FORMAT_H

#include "replay/reader.h"

#define REPLAY_MAGIC "LOCKONRP"
#define REPLAY_SUFFIX ".replay"

enum {
    REPLAY_FORMAT = 1,
    MAGIC_BYTES = 8,
    WORD_BYTES = 4, // the format after the magic, and the size before each chunk
    MAX_CHUNK_BYTES = 64 << 20,
};

// The first value of a chunk. Readers skip kinds that they do not know.
typedef enum chunk_kind { CHUNK_HEADER, CHUNK_TICKS, CHUNK_END } chunk_kind;

// Little-endian.
void word_store(uint8_t *bytes, uint32_t word);
uint32_t word_load(const uint8_t *bytes);

// The whole chunk, kind and all; `header` is a replay_header.
void header_pack(pack_writer *w, const void *header);
// What follows the kind. The spans point into the chunk.
void header_read(pack_reader *r, replay_header *header);

// One array for each command.
void command_pack(pack_writer *w, const command *c);
void command_read(pack_reader *r, command *c);

#endif
