#include "kept_rows.h"

#include <stdlib.h>
#include <string.h>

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
