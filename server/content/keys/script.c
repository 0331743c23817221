// The keys of an arena's script, and its data.
#include "content/script.h"

#include "base/quantity.h"
#include "math/hash.h"
#include "read/node.h"
#include "tables.h"
#include "value.h"

#define KEY_OWNER script_settings
const key_table script_keys = {KEY_ROWS(
    KEY_PATH("script", file, KEY_UNSET,
             "A Lua file with the arena's own rules. A match keeps the one that it began with."),
    KEY_DATA("scriptSettings", data, "Whatever the script wants to read as `game.settings`."),
    KEY_GROUP("scriptLimits", "A script that passes one of these ends its match as `serverFault`.",
              KEY_INTEGER("memoryMiB", memory_mib, "16", 1, 1024, "For each match."),
              KEY_DURATION("time", time_s, "10 ms", 0.001, 1,
                           "Processor time for a tick, and for a message. Loading may take five "
                           "times as much.")))};
#undef KEY_OWNER

uint64_t script_settings_hash(const script_settings *keys) {
    uint64_t h = hash_u64(hash_text(HASH_START, keys->file), keys->memory_mib);
    return node_hash(hash_float(h, (float)keys->time_s), keys->data);
}

static datum number_or_text(const node *n) {
    quantity q;
    bool is_number = !n->quoted && quantity_split(n->text, &q, NULL) && !*q.unit;
    return is_number ? (datum){DATUM_NUMBER, .number = q.number}
                     : (datum){DATUM_TEXT, .text = n->text};
}

datum datum_of(const node *n) {
    if (n->kind == NODE_NULL) return (datum){.kind = DATUM_NONE};
    if (n->kind != NODE_SCALAR) return (datum){DATUM_COLLECTION, .count = n->count, .node = n};
    int truth = n->quoted ? -1 : value_truth(n->text);
    return truth < 0 ? number_or_text(n) : (datum){DATUM_BOOLEAN, .number = truth};
}

datum datum_key(datum collection, size_t index) {
    const node *n = collection.node;
    return n->kind == NODE_MAP ? number_or_text(n->pairs[index].key)
                               : (datum){DATUM_NUMBER, .number = (double)index + 1};
}

datum datum_item(datum collection, size_t index) {
    const node *n = collection.node;
    return datum_of(n->kind == NODE_MAP ? n->pairs[index].value : n->items[index]);
}
