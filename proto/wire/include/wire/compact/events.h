// Events as bits.
//
// A player takes its events in order and misses none, so each is written against what earlier ones
// have left in a memory that both ends keep. Where an event ends never depends on that memory,
// which lets a reader pass over those that it has had.
#ifndef PROTO_COMPACT_EVENTS_H
#define PROTO_COMPACT_EVENTS_H

#include "wire/compact/codes.h"
#include "wire/event.h"

enum {
    MOST_EVENT_WORDS = 17,
    // The form of an event is its type or, if it is carried as MessagePack, this. It is the number
    // of a type that always is.
    FORM_PLAIN = LOCKON_EVENT_MATCH,
    MAX_COMPACT_EVENT_BYTES = MAX_EVENT_BYTES + 8,       // for a body
    MOST_EVENTS_FRAME_BITS = 2 * LONGEST_CODE_BITS + 40, // the first number and the end
};

// An event whose parts are all numbers, as the words that are written for it.
typedef struct flat_event {
    uint8_t form;
    uint32_t words[MOST_EVENT_WORDS];
} flat_event;

// Gives FORM_PLAIN, and no words, for one that has text or that the model cannot hold.
void event_flatten(const lockon_event *event, flat_event *flat);

// False if a word is out of its part's range.
bool event_unflatten(const flat_event *flat, lockon_tick tick, lockon_event *event);

enum { REMEMBERED_ACTORS = 32, ACTOR_MEMORIES = 8, SHARED_MEMORIES = 6 };

// Starts zeroed, with the connection.
typedef struct event_memory {
    uint32_t shared[SHARED_MEMORIES];
    uint32_t of_actor[REMEMBERED_ACTORS][ACTOR_MEMORIES];
} event_memory;

// An event's body, which is written once however often it is sent.
void compact_write_event(bit_writer *w, event_memory *memory, const flat_event *flat);
void compact_write_plain_event(bit_writer *w, byte_span body, uint32_t value_count);

// The place in a snapshot's list of events. Starts zeroed.
typedef struct event_cursor {
    uint32_t context, age;
} event_cursor;

// The list starts with the number of its first event, for a client that has had at least `least`
// and at most `most`. Each body follows its head, and the end follows the last.
void compact_write_first_event(bit_writer *w, int64_t first, int64_t least, int64_t most);
bit_word compact_event_head(event_cursor *cursor, uint32_t form, uint32_t age);
bit_word compact_events_end(const event_cursor *cursor);

// `count` is how many the client has had.
int64_t compact_read_first_event(bit_reader *r, int64_t count);

typedef enum event_outcome { EVENT_TAKEN, EVENT_PASSED_OVER, EVENTS_ENDED } event_outcome;

// With no memory, it steps over one that has been taken before. Bits that run out end the list.
event_outcome compact_read_event(bit_reader *r, event_cursor *cursor, event_memory *memory,
                                 lockon_tick snapshot_tick, lockon_event *event);

#endif
