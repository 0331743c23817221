#include "kept_rows.h"

#include <stdlib.h>
#include <string.h>

// Neighbouring slots share a block, in which the rows of one snapshot lie together. A process with
// many clients finds each one's rows cold, and so reads a few runs of memory instead of a page a
// slot.
enum { BLOCK_SLOTS = 16 };

kept_table kept_table_for(table_id id) {
    const table_layout *layout = &table_layouts[id];
    uint32_t slots = layout->slot_limit < BLOCK_SLOTS ? layout->slot_limit : BLOCK_SLOTS;
    return (kept_table){.field_count = layout->field_count,
                        .block_slots = slots,
                        .block_fields = slots * layout->field_count};
}

void kept_table_free(kept_table *t) {
    for (uint32_t i = 0; i < t->count; i += BLOCK_SLOTS) free(t->slots[i].rows);
    free(t->slots);
}

// Any row is at most three lines of the cache long, give or take its alignment.
static inline void prefetch_row(const kept_table *t, const int32_t *row) {
    __builtin_prefetch(row);
    __builtin_prefetch(row + t->field_count / 2);
    __builtin_prefetch(row + t->field_count - 1);
}

void kept_table_prefetch(const kept_table *t, int64_t number, uint32_t age) {
    if (!t->count) return;
    const kept_slot *end = t->slots + (t->count < PREFETCHED_SLOTS ? t->count : PREFETCHED_SLOTS);
    for (const kept_slot *s = t->slots; s < end; s++) {
        // It comes in every snapshot, or in every third.
        int64_t period = s->kept & 2 ? 1 : 3;
        if (number - s->newest != period) continue;
        uint32_t baselines = s->kept << period >> age << age;
        if (!baselines) continue;
        int64_t first = number - bits_lowest(baselines);
        prefetch_row(t, kept_row(t, s, first));
        __builtin_prefetch(kept_row(t, s, first - period));
        prefetch_row(t, kept_row(t, s, number));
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
