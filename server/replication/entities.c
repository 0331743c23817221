#include "entities.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/prefetch.h"

enum {
    FIRST_CAPACITY = 16,
    USUAL_AGES = 3,                // of the rows that a tick touches, on good links
    NEVER = -2 * SNAPSHOT_HISTORY, // a snapshot so long ago that nothing remembers it
};

// A client carries a row on along its velocity, so only one without any can be left unsaid.
static bool is_still(const entity_table *t, uint32_t slot, audience to) {
    const table_layout *layout = &table_layouts[t->table];
    const int32_t *row = entities_row(t, slot, 0, to);
    return layout->countdown < 0 && entities_continues(t, slot) &&
           !(row[layout->velocity[0]] | row[layout->velocity[1]] | row[layout->velocity[2]]) &&
           memcmp(row, entities_row(t, slot, 1, to), layout->field_count * sizeof *row) == 0;
}

void entities_commit(entity_table *t, uint32_t slot, bool veiled) {
    assert(slot < t->count);
    track *it = &t->tracks[slot];
    it->veiled = bits_aged(it->veiled, t->number - it->newest) | (veiled && t->rows[ENEMIES]);
    for (audience to = FRIENDS; to < AUDIENCE_COUNT; to++) {
        uint16_t longer = it->still_for[to] + (it->still_for[to] < SNAPSHOT_HISTORY);
        it->still_for[to] = is_still(t, slot, to) ? longer : 0;
        it->encoded[to] = 0;
    }
    it->newest = t->number;
}

void entities_free(entity_table *t) {
    free(t->details);
    free(t->tracks);
    free(t->keys);
    free(t->buckets);
    for (audience of = FRIENDS; of < AUDIENCE_COUNT; of++) {
        free(t->rows[of]);
        free(t->records[of]);
    }
}

// Ids rise one by one, so their low bits spread evenly.
static int32_t *bucket_of(const entity_table *t, lockon_id id) {
    return &t->buckets[id & (t->capacity - 1)];
}

static void link_slot(entity_table *t, uint32_t slot) {
    int32_t *bucket = bucket_of(t, t->keys[slot].id);
    t->keys[slot].next = *bucket;
    *bucket = (int32_t)slot;
}

static void unlink_slot(entity_table *t, uint32_t slot) {
    int32_t *link = bucket_of(t, t->keys[slot].id);
    while (*link != (int32_t)slot) link = &t->keys[*link].next;
    *link = t->keys[slot].next;
    t->keys[slot].id = 0;
}

static bool is_free(const entity_table *t, uint32_t slot) {
    return t->number - t->tracks[slot].newest > SNAPSHOT_HISTORY;
}

static size_t frame_bytes(const entity_table *t, uint32_t slot_count) {
    return (size_t)slot_count * table_layouts[t->table].field_count * sizeof(int32_t);
}

void entities_begin(entity_table *t, int64_t number) {
    assert(!t->count || number > t->number);
    t->number = number;
    if (t->count) {
        prefetch(t->tracks, t->count * sizeof *t->tracks);
        prefetch(t->keys, t->count * sizeof *t->keys);
        prefetch(t->buckets, t->capacity * sizeof *t->buckets);
        for (uint32_t age = 0; age < USUAL_AGES; age++) {
            prefetch(entities_version(t, 0, age, FRIENDS), frame_bytes(t, t->count));
            prefetch(&t->records[FRIENDS][age * t->capacity], t->count * sizeof(stored_record));
        }
    }
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < t->count; slot++) {
        if (!is_free(t, slot))
            count = slot + 1;
        else if (t->keys[slot].id)
            unlink_slot(t, slot);
    }
    t->count = count;
    t->first_free = 0;
}

int32_t entities_find(const entity_table *t, lockon_id id) {
    if (!id || !t->capacity) return NO_SLOT;
    int32_t slot = *bucket_of(t, id);
    while (slot != NO_SLOT && t->keys[slot].id != id) slot = t->keys[slot].next;
    return slot;
}

// Room for one audience's rows and records. Nothing is encoded before every row is written, so
// records need not be kept.
typedef struct history {
    int32_t *rows;
    stored_record *records;
} history;

static bool history_create(history *h, const entity_table *t, uint32_t capacity) {
    h->rows = calloc(SNAPSHOT_HISTORY, frame_bytes(t, capacity));
    h->records = malloc((size_t)SNAPSHOT_HISTORY * capacity * sizeof *h->records);
    return h->rows && h->records;
}

// Moves the table's rows into `h`, and leaves its old memory there.
static void history_swap(history *h, entity_table *t, audience of, uint32_t capacity) {
    size_t old_bytes = frame_bytes(t, t->capacity), bytes = frame_bytes(t, capacity);
    for (size_t frame = 0; t->rows[of] && frame < SNAPSHOT_HISTORY; frame++)
        memcpy((char *)h->rows + frame * bytes, (char *)t->rows[of] + frame * old_bytes, old_bytes);
    history old = {t->rows[of], t->records[of]};
    t->rows[of] = h->rows;
    t->records[of] = h->records;
    *h = old;
}

// Gives the audiences from `first` to `last` room for that many slots, or changes nothing.
static bool grow_histories(entity_table *t, audience first, audience last, uint32_t capacity) {
    history grown[AUDIENCE_COUNT] = {0};
    bool made = true;
    for (audience of = first; of <= last; of++) made &= history_create(&grown[of], t, capacity);
    for (audience of = first; of <= last; of++) {
        if (made) history_swap(&grown[of], t, of, capacity);
        free(grown[of].rows);
        free(grown[of].records);
    }
    return made;
}

int32_t *entities_draft(entity_table *t, uint32_t slot, audience of) {
    assert(t->rows[FRIENDS]);
    if (!t->rows[of] && !grow_histories(t, ENEMIES, ENEMIES, t->capacity)) of = FRIENDS;
    return entities_version(t, slot, 0, of);
}

static bool grow(entity_table *t) {
    uint32_t capacity = t->capacity ? 2 * t->capacity : FIRST_CAPACITY;
    if (capacity > table_layouts[t->table].slot_limit ||
        !array_grow(&t->details, t->capacity, capacity, t->detail_bytes) ||
        !array_grow(&t->tracks, t->capacity, capacity, sizeof *t->tracks) ||
        !array_grow(&t->keys, t->capacity, capacity, sizeof *t->keys) ||
        !array_grow(&t->buckets, t->capacity, capacity, sizeof *t->buckets) ||
        !grow_histories(t, FRIENDS, t->rows[ENEMIES] ? ENEMIES : FRIENDS, capacity))
        return false;
    for (uint32_t slot = t->capacity; slot < capacity; slot++) t->tracks[slot].newest = NEVER;
    t->capacity = capacity;
    for (uint32_t i = 0; i < capacity; i++) t->buckets[i] = NO_SLOT;
    for (uint32_t slot = 0; slot < t->count; slot++)
        if (t->keys[slot].id) link_slot(t, slot);
    return true;
}

int32_t entities_place(entity_table *t, lockon_id id) {
    int32_t found = entities_find(t, id);
    if (found != NO_SLOT) return found;
    while (t->first_free < t->count && !is_free(t, t->first_free)) t->first_free++;
    uint32_t slot = t->first_free;
    if (slot == t->capacity && !grow(t)) return NO_SLOT;
    t->first_free++;
    if (slot >= t->count) t->count = slot + 1;
    t->keys[slot].id = id;
    link_slot(t, slot);
    return (int32_t)slot;
}

void entities_forget_ids(entity_table *t) {
    for (uint32_t slot = 0; slot < t->count; slot++)
        if (t->keys[slot].id) unlink_slot(t, slot);
}
