#include "kept_rows.h"

#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"

// Neighbouring slots share a block, in which the rows of one snapshot lie together. A process with
// many clients finds each one's rows cold, and so reads a few runs of memory instead of a page a
// slot.
enum { BLOCK_SLOTS = 16 };

kept_table kept_table_for(table_id id) {
    const table_layout *layout = &table_layouts[id];
    return (kept_table){
        .field_count = layout->field_count,
        .block_slots = layout->slot_limit < BLOCK_SLOTS ? layout->slot_limit : BLOCK_SLOTS,
    };
}

void kept_table_free(kept_table *t) {
    for (uint32_t i = 0; i < t->count; i += BLOCK_SLOTS) free(t->slots[i].rows);
    free(t->slots);
}

void kept_table_prefetch(const kept_table *t, int64_t number, uint32_t age) {
    enum { IN_EACH = 1 << 1 | 1 << 2, IN_EVERY_THIRD = 1 << 3 };
    size_t row_bytes = t->field_count * sizeof(int32_t);
    for (uint32_t index = 0; index < t->count && index < PREFETCHED_SLOTS; index++) {
        const kept_slot *s = &t->slots[index];
        uint32_t kept = bits_aged(s->kept, number - s->newest);
        bool due =
            (kept & IN_EACH) == IN_EACH || (kept & (IN_EACH | IN_EVERY_THIRD)) == IN_EVERY_THIRD;
        uint32_t baselines = kept >> age << age;
        if (!due || !baselines) continue;
        prefetch(kept_row(t, s, number - bits_newest(baselines)), row_bytes);
        prefetch(kept_row(t, s, number - bits_newest(baselines & (baselines - 1))), row_bytes / 3);
        prefetch(kept_row(t, s, number), row_bytes);
    }
}

static bool allocate_block(const kept_table *t, kept_slot *first) {
    size_t fields = t->field_count;
    int32_t *block = calloc((size_t)SNAPSHOT_HISTORY * t->block_slots, fields * sizeof *block);
    first->rows = block;
    for (size_t i = 1; block && i < t->block_slots; i++) first[i].rows = block + i * fields;
    return block != NULL;
}

bool kept_table_make_room(kept_table *t, uint32_t index) {
    if (index >= t->capacity) {
        uint32_t capacity = (2 * index / BLOCK_SLOTS + 1) * BLOCK_SLOTS;
        kept_slot *slots = realloc(t->slots, capacity * sizeof *slots);
        if (!slots) return false;
        memset(slots + t->capacity, 0, (capacity - t->capacity) * sizeof *slots);
        t->slots = slots;
        t->capacity = capacity;
    }
    kept_slot *s = &t->slots[index];
    if (!s->rows && !allocate_block(t, s - index % BLOCK_SLOTS)) return false;
    if (index >= t->count) t->count = index + 1;
    return true;
}
