// The recorder's thread, which compresses chunks and writes them.
#ifndef REPLAY_WRITER_H
#define REPLAY_WRITER_H

#include "replay/reader.h"
#include "replay/recorder.h"

// Prepares the header, to which the plan gives the settings and the map. Returns NULL, after a
// warning, without memory.
replay_file *writer_open(recorder *r, const char *name, const replay_header *header,
                         const recording_plan *plan);
const char *writer_path(const replay_file *file);

// Queues the header, unless that has been done. Until then nothing touches the disk.
void writer_start(replay_file *file);

// Another reference, for replay_file_release.
replay_file *writer_retain(replay_file *file);

// Starts the file if need be, and queues the chunk's bytes, which it takes, leaving the buffer
// zeroed.
void writer_append(replay_file *file, byte_buffer *chunk);

// Stops the recording, with a warning that gives the cause.
void writer_abandon(replay_file *file, const char *cause);

// True once the recording has stopped, for whatever cause; chunks are then dropped.
bool writer_stopped(const replay_file *file);

// The file is closed and released after its queued chunks.
void writer_close(replay_file *file);

// As writer_close, but no file is left.
void writer_discard(replay_file *file);

// Deletes the oldest replays in the directory until they fit, but none that is being written.
// Returns how many it looked at.
// Walk-in matches, whose files have this before the suffix, and booked ones are each sure of half.
#define WALK_IN_MARK ".walk-in"
int retention_enforce(const char *directory, uint64_t keep_bytes);

// Deletes the files whose recorder was killed before it had written their header.
void retention_remove_stubs(const char *directory);

#endif
