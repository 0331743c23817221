// The snapshot message, and the decoder that keeps a client's view of the arena from a run of them.
#ifndef PROTO_SNAPSHOT_H
#define PROTO_SNAPSHOT_H

#include "wire/compact/events.h"
#include "wire/compact/frame.h"
#include "wire/input.h"

// Plain is MessagePack, which the functions below write. Compact is a string of bits, which those
// of wire/compact write, for a client with FEATURE_COMPACT. The decoder reads both.
typedef enum snapshot_coding { CODING_PLAIN, CODING_COMPACT, CODING_COUNT } snapshot_coding;

typedef struct snapshot_header {
    lockon_tick tick;       // the state is as this tick left it
    int64_t input_received; // every input up to this one has arrived or is of no more use
    int64_t input_applied;  // the last that the state includes
    // Clock feedback: how many ticks sooner than needed the inputs of the last second arrived, at
    // the least. Above 0, run the input clock a little slower; below 0, a little faster.
    int32_t input_slack;
    uint32_t mark_count;   // of the player's own actor
    uint32_t effect_count; // likewise
    bool has_objects;      // there are records for that table
} snapshot_header;

// Writes up to the tables. Then come LEADING_TABLES arrays of records, the number of the first
// event, an array of events, the own lists and, if the header says so, the records of objects.
void snapshot_write_header(pack_writer *w, const snapshot_header *header);

// The marks and the effects that the header counts. An empty list is left out if nothing follows
// it.
enum { MAX_OWN_LISTS_BYTES = 4 + 8 * MAX_MARKS + 17 * MAX_CARRIED_EFFECTS };
void snapshot_write_own_lists(pack_writer *w, const snapshot_header *header,
                              const lockon_mark *marks, const lockon_active_effect *effects);

typedef struct snapshot_decoder snapshot_decoder;

// With the welcome's figures. Memory grows with the entities seen. NULL without memory.
snapshot_decoder *snapshot_decoder_create(uint32_t tick_rate, uint32_t snapshot_ticks);
void snapshot_decoder_destroy(snapshot_decoder *d);

// Only for speed, in a process with many decoders: at depth 0 it asks for what the next snapshot
// will use of `d` itself, and a while later, at depth 1, for what that leads to.
void snapshot_prefetch(const snapshot_decoder *d, int depth);

typedef enum snapshot_result {
    SNAPSHOT_APPLIED,
    SNAPSHOT_STALE,     // not newer than the last; nothing changed
    SNAPSHOT_MALFORMED, // or out of memory; the view is unreliable, so end the connection
} snapshot_result;

// Applies the message that message_open left at `r`.
snapshot_result snapshot_decode(snapshot_decoder *d, pack_reader *r, snapshot_header *header);

// After SNAPSHOT_APPLIED, and until the unpacker is used again: the events not seen before, in
// order. Call it until it returns false; an event is acknowledged once it has been taken.
bool snapshot_next_event(snapshot_decoder *d, lockon_event *event);

// For the next input message.
acknowledgement snapshot_acknowledgement(const snapshot_decoder *d);

// Entities are in the slots below this. One keeps its slot for as long as it stays in the view.
uint32_t snapshot_slot_count(const snapshot_decoder *d, table_id id);

// The newest row in a slot, or NULL if the slot is empty; see actor_expand and projectile_expand.
// `tick`, which may be NULL, gets the tick that it is from. That is older than the snapshot for an
// entity at rest, a far projectile or one that had no room: carry it on along its velocity.
const int32_t *snapshot_row(const snapshot_decoder *d, table_id id, uint32_t index,
                            lockon_tick *tick);

// The own actor's marks in the newest snapshot, in the order of marking. NULL past the last.
const lockon_mark *snapshot_mark(const snapshot_decoder *d, size_t index);

// Its effects, oldest first. NULL past the last.
const lockon_active_effect *snapshot_effect(const snapshot_decoder *d, size_t index);

// As of the newest snapshot. False, with `own` zero, before the first.
bool snapshot_own(const snapshot_decoder *d, own_state *own);

#endif
