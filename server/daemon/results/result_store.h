// Results on disk. A match has exactly one file from its booking until its delivery, which changes
// only by renaming, so a crash at any moment leaves one whole result for it:
//
//     open-matches/result-ID.json   what is reported should the daemon die now
//     open-matches/result-ID.room   disk space for the real result, which is written into it
//     results/result-ID.json        the spool
//
// All of these functions block on the disk.
#ifndef DAEMON_RESULT_STORE_H
#define DAEMON_RESULT_STORE_H

#include <dirent.h>
#include <jansson.h>
#include <limits.h>

#include "content/server.h"

enum { STORE_PATH_BYTES = SERVER_PATH_BYTES + 32 };

// The two directories, which are made when they are first needed.
typedef struct result_store {
    char spool[STORE_PATH_BYTES], open[STORE_PATH_BYTES];
} result_store;

result_store store_at(const char *state_directory);

// Writes or replaces an open match's file, and reserves the room for its result.
bool store_open_match(const result_store *s, const char *id, const char *json, lockon_error *error);

// Puts the real result in place of the open match's file.
bool store_close_match(const result_store *s, const char *id, const char *json,
                       lockon_error *error);

// Moves the open match's file, which holds `json`, to the spool.
bool store_publish(const result_store *s, const char *id, const char *json, lockon_error *error);

// Removes the open match's files.
void store_forget(const result_store *s, const char *id);

// Whether store_open_match would work now.
bool store_has_room(const result_store *s);

// Clears up after a daemon that died. Calls `found` with each match that it left open, and the
// contents of that match's file, from malloc, which are then due for store_publish.
void store_recover(const result_store *s, void (*found)(void *context, const char *id, char *json),
                   void *context);

// ---- The spool

typedef struct store_listing {
    struct dirent **entries; // oldest first
    size_t count;
    int fault; // an errno
} store_listing;

store_listing store_list(const result_store *s);
void store_listing_free(store_listing *l);

// `name` is from a listing. The text is for the caller to free.
char *store_read(const result_store *s, const char *name, lockon_error *error);
// A file that has gone already counts as removed. Sets errno on failure.
bool store_remove(const result_store *s, const char *name);

// The name that a listing has for that result.
const char *store_name(const char *id, char name[NAME_MAX + 1]);

// ---- Rolling over
//
// A spool that nobody posts is kept within `results.keep` by deleting the oldest results of walk-in
// matches. A booked match's result stays until the operator collects it.

// Starts zeroed, but for the limit.
typedef struct rollover {
    uint32_t keep;
    size_t seen;      // results in the spool at the last look
    uint32_t booked;  // of those
    uint64_t deleted; // so far
    json_t *known;    // for each file's name, whether it is a walk-in's, so that it is read once
} rollover;

// Looks at the spool, and deletes what is too much, but never the file named `newest`, which need
// not sort last.
void rollover_enforce(rollover *r, const result_store *store, const char *newest);

void rollover_free(rollover *r);

#endif
