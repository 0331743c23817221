// The input as a run of messages, through every decoder that either end has. What was read must be
// written in a form that reads back to the same bytes.
#include <stdlib.h>
#include <string.h>

#include "rewrite.h"
#include "wire/map_package.h"
#include "wire/snapshot.h"

static void expand_view(snapshot_decoder *d) {
    own_state own;
    snapshot_own(d, &own);
    for (lockon_event event; snapshot_next_event(d, &event);)
        if (event.tick < 0) abort();
    for (table_id table = TABLE_ACTORS; table <= TABLE_PROJECTILES; table++) {
        for (uint32_t slot = 0; slot < snapshot_slot_count(d, table); slot++) {
            const int32_t *row = snapshot_row(d, table, slot, NULL);
            if (row && !vec3_is_finite(table == TABLE_ACTORS ? actor_expand(row).aim
                                                             : projectile_expand(row).position))
                abort();
        }
    }
}

static void open_as_map(pack_reader *r) {
    map_chunk_message chunk;
    if (!map_chunk_read(r, &chunk)) return;
    map_offer offer = {.file_bytes = MAP_CHUNK_BYTES, .package_bytes = (uint32_t)chunk.bytes.size};
    map_destroy(map_package_open(&offer, chunk.bytes.bytes, NULL));
}

static void take(unpacker *u, snapshot_decoder *d, const uint8_t *bytes, size_t size) {
    static uint8_t once[2 * MAX_WELCOME_BYTES], twice[2 * MAX_WELCOME_BYTES];
    pack_reader r;
    snapshot_header header;
    if (!input_readers_agree(u, bytes, size)) abort();
    message_type type = message_open(u, bytes, size, &r);
    if (type == MESSAGE_MAP_CHUNK) open_as_map(&r);
    if (type == MESSAGE_SNAPSHOT && snapshot_decode(d, &r, &header) == SNAPSHOT_APPLIED)
        expand_view(d);

    pack_writer first = pack_into(once, sizeof once), second = pack_into(twice, sizeof twice);
    if (!rewrite_message(u, bytes, size, &first) || first.overflowed) return;
    if (!rewrite_message(u, once, first.size, &second) || second.size != first.size ||
        memcmp(once, twice, first.size) != 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    unpacker *u = unpacker_create();
    snapshot_decoder *d = snapshot_decoder_create(60, 2);
    while (size) {
        size_t length = pack_measure(bytes, size);
        if (length == 0) length = size;
        take(u, d, bytes, length);
        bytes += length;
        size -= length;
    }
    snapshot_decoder_destroy(d);
    unpacker_destroy(u);
    return 0;
}
