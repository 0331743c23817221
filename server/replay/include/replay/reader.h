// Reads a replay (docs/replays.md) a tick at a time. Safe on any bytes.
#ifndef REPLAY_READER_H
#define REPLAY_READER_H

#include <stdio.h>

#include "rules/command.h"
#include "schema/pack.h"
#include "stream/stream.h"

typedef struct replay replay;

typedef struct replay_header {
    uint32_t simulation_version;
    char release[LOCKON_NAME_BYTES], match_id[LOCKON_NAME_BYTES];
    uint32_t arena, tick_rate;
    int64_t started_unix_s;
    lockon_tick first_tick;
    uint32_t seed_high, seed_low;
    uint32_t player_capacity, projectile_capacity;
    bool wait_for_start;
    lockon_id last_actor_id, last_projectile_id; // before the match; 0 in a replay of 0.1
    byte_span settings_yaml, map;
    byte_span navigation; // empty if the match had none
} replay_header;

// Valid until the next call on the replay.
typedef struct replay_tick {
    lockon_tick tick;
    stream_bytes frames;
    uint32_t hash;           // the low half of world_hash, after the tick
    byte_span settings_yaml; // of each reload just before the tick, each ended by a 0
    byte_span commands;      // for replay_commands
} replay_tick;

typedef enum replay_ending {
    REPLAY_READING,
    REPLAY_WHOLE,
    REPLAY_CUT,     // it stops short: a crash, a full disk, or a match that is still on
    REPLAY_DAMAGED, // a chunk fails its checksum, or holds nonsense
} replay_ending;

// Takes the file, whatever comes of it. Fails if it is no replay, is of a newer format, or has no
// whole header. `name` stands for it in errors, and is borrowed.
replay *replay_from_file(FILE *file, const char *name, lockon_error *error);
replay *replay_open(const char *path, lockon_error *error);
replay *replay_open_again(const replay *r, lockon_error *error); // for a second place in the file
void replay_close(replay *r);

const replay_header *replay_get_header(const replay *r);

// False after the last good chunk; replay_get_ending then says why.
bool replay_next(replay *r, replay_tick *tick);

// The tick's commands, valid until the next call on the replay. False ends it as damaged.
bool replay_commands(replay *r, const replay_tick *tick, const command **commands, size_t *count);

// Ends the replay as damaged before this tick, whose contents made no sense.
void replay_reject(replay *r, const replay_tick *tick);

// Once a whole replay has been read: the frames that came after its last tick, which say how the
// server ended a match that its rules had not. Valid until the next replay_seek.
stream_bytes replay_closing_frames(const replay *r);

// The tick after the last good one so far.
lockon_tick replay_next_tick(const replay *r);

// For a cut or damaged replay, also writes a line that says how far it is good.
replay_ending replay_get_ending(const replay *r, lockon_error *note);

// The chunk that holds the tick that replay_next last gave, to come back to.
typedef struct replay_mark {
    int64_t offset;
    lockon_tick first_tick;
} replay_mark;

replay_mark replay_get_mark(const replay *r);
void replay_seek(replay *r, replay_mark mark);

#endif
