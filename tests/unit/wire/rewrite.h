// Reads any message but a snapshot and writes it again. The fuzzer shares it.
#ifndef REWRITE_H
#define REWRITE_H

#include "schema/pack.h"

// False if the message is malformed, unknown or a snapshot.
bool rewrite_message(unpacker *u, const uint8_t *bytes, size_t size, pack_writer *w);

// False if input_read_directly takes these bytes, and the general reader refuses them or reads
// anything else.
bool input_readers_agree(unpacker *u, const uint8_t *bytes, size_t size);

#endif
