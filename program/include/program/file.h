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

// Creates the directory and any missing parents.
bool directory_create(const char *path, lockon_error *error);

#endif
