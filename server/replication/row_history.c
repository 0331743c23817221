#include "row_history.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/prefetch.h"

enum {
    FIRST_CHANGE_CAPACITY = 64,
    USUAL_AGES = 4, // of the rows that a tick touches, on good links
};

typedef struct row_change {
    uint32_t back;   // how many changes before it the slot's previous one is; 0 if that has expired
    int32_t was;     //
    uint32_t number; // the snapshot's low bits
    uint32_t field;
} row_change;

row_history row_history_for(table_id table) {
    const table_layout *layout = &table_layouts[table];
    uint32_t last = layout->countdown > 0 ? (uint32_t)layout->countdown : 0;
    for (int axis = 0; axis < 3; axis++)
        if (layout->velocity[axis] > last) last = layout->velocity[axis];
    return (row_history){.field_count = layout->field_count, .motion_count = last + 1};
}

void row_history_free(row_history *h) {
    free(h->newest);
    free(h->motion);
    free(h->last_change);
    free(h->changes);
}

static int32_t *motion_of(const row_history *h, int64_t number, uint32_t slot) {
    size_t frame = (uint64_t)number % SNAPSHOT_HISTORY;
    return h->motion + (frame * h->capacity + slot) * h->motion_count;
}

bool row_history_grow(row_history *h, uint32_t capacity) {
    if (capacity <= h->capacity) return true;
    size_t motion_bytes = h->motion_count * sizeof *h->motion;
    int32_t *motion = calloc((size_t)SNAPSHOT_HISTORY * capacity, motion_bytes);
    if (!motion ||
        !array_grow(&h->newest, h->capacity, capacity, h->field_count * sizeof *h->newest) ||
        !array_grow(&h->last_change, h->capacity, capacity, sizeof *h->last_change)) {
        free(motion);
        return false;
    }
    for (int64_t frame = 0; h->motion && frame < SNAPSHOT_HISTORY; frame++)
        memcpy(motion + (size_t)frame * capacity * h->motion_count, motion_of(h, frame, 0),
               h->capacity * motion_bytes);
    free(h->motion);
    h->motion = motion;
    h->capacity = capacity;
    return true;
}

static row_change *change_at(const row_history *h, uint64_t serial) {
    return &h->changes[serial & (h->change_capacity - 1)];
}

void row_history_begin(row_history *h, int64_t number, uint32_t slot_count) {
    if (!h->capacity) return;
    if (slot_count > h->capacity) slot_count = h->capacity;
    prefetch(h->newest, (size_t)slot_count * h->field_count * sizeof *h->newest);
    prefetch(h->last_change, slot_count * sizeof *h->last_change);
    for (int64_t age = 0; age < USUAL_AGES; age++)
        prefetch(motion_of(h, number - age, 0), slot_count * h->motion_count * sizeof *h->motion);
    while (h->expired < h->change_count &&
           (uint32_t)number - change_at(h, h->expired + 1)->number >= SNAPSHOT_HISTORY)
        h->expired++;
}

static bool grow_changes(row_history *h) {
    uint32_t capacity = h->change_capacity ? 2 * h->change_capacity : FIRST_CHANGE_CAPACITY;
    row_change *changes = malloc(capacity * sizeof *changes);
    if (!changes) return false;
    for (uint64_t serial = h->expired + 1; serial <= h->change_count; serial++)
        changes[serial & (capacity - 1)] = *change_at(h, serial);
    free(h->changes);
    h->changes = changes;
    h->change_capacity = capacity;
    return true;
}

static void log_change(row_history *h, int64_t number, uint32_t slot, uint32_t field, int32_t was) {
    if (h->change_count - h->expired == h->change_capacity && !grow_changes(h)) {
        h->whole_since = number;
        return;
    }
    uint64_t serial = ++h->change_count, previous = h->last_change[slot];
    uint32_t back = previous > h->expired ? (uint32_t)(serial - previous) : 0;
    *change_at(h, serial) = (row_change){back, was, (uint32_t)number, field};
    h->last_change[slot] = serial;
}

void row_history_write(row_history *h, int64_t number, uint32_t slot, const int32_t *row) {
    assert(slot < h->capacity);
    int32_t *newest = h->newest + (size_t)slot * h->field_count;
    uint32_t first = h->motion_count, end = h->field_count;
    if (memcmp(newest + first, row + first, (end - first) * sizeof *row) != 0)
        for (uint32_t field = first; field < end; field++)
            if (newest[field] != row[field]) log_change(h, number, slot, field, newest[field]);
    memcpy(newest, row, end * sizeof *row);
    memcpy(motion_of(h, number, slot), row, first * sizeof *row);
}

void row_history_recall(const row_history *h, int64_t number, uint32_t slot, int32_t *row) {
    assert(slot < h->capacity && number >= h->whole_since);
    memcpy(row, row_history_newest(h, slot), h->field_count * sizeof *row);
    memcpy(row, motion_of(h, number, slot), h->motion_count * sizeof *row);
    for (uint64_t serial = h->last_change[slot]; serial > h->expired;) {
        const row_change *change = change_at(h, serial);
        if ((int32_t)(change->number - (uint32_t)number) <= 0) return;
        row[change->field] = change->was;
        serial = change->back ? serial - change->back : 0;
    }
}
