// Whole files, read within a limit and replaced atomically. Errors name the path.
#ifndef PROGRAM_FILE_H
#define PROGRAM_FILE_H

#include "lockon/types.h"

// Returns the contents followed by a NUL, for the caller to free, or NULL. `size` may be NULL.
char *file_read(const char *path, size_t limit_bytes, size_t *size, lockon_error *error);

// After a crash the path holds either all of the old contents or all of the new. Blocks on the
// disk. A path that is no regular file, such as /dev/stdout, is written to in place.
bool file_replace(const char *path, const void *bytes, size_t size, unsigned mode,
                  lockon_error *error);

// Makes sure that the file holds at least `size` bytes of the disk. What is new reads as zeros.
bool file_reserve(const char *path, size_t size, unsigned mode, lockon_error *error);

// Writes in place and syncs, so that it works on a full disk after file_reserve. It is not atomic.
bool file_overwrite(const char *path, const void *bytes, size_t size, unsigned mode,
                    lockon_error *error);

// Whether both paths lead to one file, which exists. Either may be NULL.
bool file_is_same(const char *a, const char *b);

// What a file_replace that was killed may have left behind, whole or not.
typedef struct file_leftover {
    const char *path;
    const char *name; // of the file that it was to become
    bool certain;     // false for version 0.1's form, which a name such as "x.backup" has too
} file_leftover;

// Call it only while nothing else writes to the directory. `visit` may rename or remove the file.
void file_visit_leftovers(const char *directory, void (*visit)(void *, const file_leftover *),
                          void *context);

// A new name, or the removal of one, survives a power cut only after this.
void directory_sync(const char *path);

// Creates the directory and any missing parents, closed to users outside the owner's group.
bool directory_create(const char *path, lockon_error *error);

#endif
