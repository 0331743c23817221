// Writes replays, a file a match. Compression and the disk are on a thread of their own, behind a
// bounded queue: when they fail or fall behind, the recording stops with one warning and the match
// goes on. These functions belong to the thread that runs the ticks, unless they say otherwise.
#ifndef REPLAY_RECORDER_H
#define REPLAY_RECORDER_H

#include "feed/feed.h"

typedef struct recorder recorder;
typedef struct recording recording;
typedef struct replay_file replay_file;

typedef struct recorder_plan {
    const char *directory; // created if need be
    uint64_t keep_bytes;   // past this, the oldest finished replays there are deleted; 0 keeps all
    void *context;
    void (*warn)(void *context, const char *text); // from either thread; may be NULL
} recorder_plan;

typedef struct recording_plan {
    const world_plan *world;   // of a world that has not yet run a tick
    const char *settings_yaml; // world->settings, resolved
    feed *feed;                // whose live view is stored; must outlive the recording
    uint32_t arena;
    int64_t started_unix_s; // for the file's name and header

    // A large map takes longer than a tick to encode, so the recorder's thread does it. This is
    // called once, from either thread, when world->map is no longer needed. NULL will do for a map
    // that outlives the recorder.
    void (*release_map)(void *map_owner);
    void *map_owner;

    bool walk_in;   // no booking asked for the match
    bool tentative; // up to a few megabytes wait in memory for recording_commit or recording_end
} recording_plan;

typedef struct recorder_counts {
    uint64_t written_bytes;
    uint64_t failed; // recordings that stopped early
} recorder_counts;

// Returns NULL if the directory cannot be written to.
recorder *recorder_start(const recorder_plan *plan, lockon_error *error);

// Waits until all is written. End every recording first.
void recorder_stop(recorder *r);

recorder_counts recorder_count(const recorder *r); // from any thread

// Returns NULL, after a warning, without memory. The functions below do nothing with NULL.
recording *recording_begin(recorder *owner, const recording_plan *plan);

// Call after each world_step and its feed_tick, with the commands that the step consumed.
void recording_tick(recording *r, const world *w, const command *commands, size_t count);

// Has a tentative recording go to the disk from now on.
void recording_commit(recording *r);

// Call after a world_retune that succeeded.
void recording_retune(recording *r, const char *settings_yaml);

// Valid until recording_end; NULL for NULL.
const char *recording_path(const recording *r);

// Hands over all that has been recorded so far, and returns a reference to the file, which may
// outlive the recording and the recorder. Call it straight after recording_tick, or before
// recording_end. NULL for NULL.
replay_file *recording_share(recording *r);

// From any thread. Waits until all that was handed over is written, or until that monotonic time.
// Returns the path, which lasts as long as the reference, or NULL if the recording has failed or
// the file has still not been made.
const char *replay_file_await(const replay_file *file, int64_t until_us);

// From any thread. NULL is harmless.
void replay_file_release(replay_file *file);

// Stores what the feed has told since the last tick, closes the file in the background and frees
// `r`.
void recording_end(recording *r);

// As recording_end, but leaves no file.
void recording_discard(recording *r);

#endif
