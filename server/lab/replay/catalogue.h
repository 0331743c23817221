// An index of a replay's events, to find them by kind, player and time. It keeps 16 bytes of each,
// and reads the rest from the file again when asked.
#ifndef LAB_CATALOGUE_H
#define LAB_CATALOGUE_H

#include "replay/reader.h"
#include "stream/stream_frame.h"

// clang-format off
#define ENTRY_KINDS(X) \
    X(ENTRY_REFUSAL, "refusal") \
    X(ENTRY_KILL, "kill") \
    X(ENTRY_MATCH, "match") \
    X(ENTRY_LOCK, "lock") \
    X(ENTRY_LOST, "lost") \
    X(ENTRY_FAILED, "failed") \
    X(ENTRY_SHOT, "shot") \
    X(ENTRY_HIT, "hit") \
    X(ENTRY_ARRIVAL, "arrival")
typedef enum entry_kind { ENTRY_KINDS(LOCKON_ENUMERATOR) ENTRY_KIND_COUNT } entry_kind;
// clang-format on

typedef struct entry {
    uint32_t ticks;       // since the replay's first
    lockon_id player_id;  // who acted, or 0
    lockon_id victim_id;  // the player who was hit or killed, or 0
    unsigned place : 20;  // among its tick's frames of matches and events
    unsigned kind : 4;    // an entry_kind
    unsigned verdict : 8; // of a refusal
} entry;

typedef struct participant {
    lockon_id id;
    char name[LOCKON_NAME_BYTES];
    bool npc;
    uint32_t refusals;
} participant;

typedef struct round_start {
    uint32_t round;
    lockon_tick tick;
} round_start;

// A target that could not be hurt, or that parried, is no fault of the attack.
static inline bool verdict_is_refusal(lockon_verdict verdict) {
    return verdict != LOCKON_VERDICT_OK && verdict != LOCKON_VERDICT_INVULNERABLE &&
           verdict != LOCKON_VERDICT_PARRIED;
}

// What the whole replay holds. It belongs to the catalogue.
typedef struct contents {
    entry *entries;       // in the stream's order
    participant *players; // by id
    round_start *rounds;
    size_t entry_count, player_count, round_count;
    uint64_t omitted; // events past the limit, which refusals, kills and the match meet last

    char arena_name[LOCKON_NAME_BYTES];
    game_mode mode;
    lockon_tick last_tick;
    recording_state recording;
    lockon_match match; // as it was last told
    char winner[LOCKON_NAME_BYTES];
} contents;

typedef struct catalogue catalogue;

// Reads all of `r`, and borrows it. Returns NULL without memory.
catalogue *catalogue_create(replay *r);
void catalogue_destroy(catalogue *c);

const contents *catalogue_contents(const catalogue *c);

// Passes `introduce` frames that name all that the entry speaks of, and then `visit` its own frame.
// False if the file no longer has it.
bool catalogue_recall(catalogue *c, const entry *e, stream_visitor introduce, stream_visitor visit,
                      void *context);

#endif
