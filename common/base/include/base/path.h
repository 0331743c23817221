// Paths, which are UTF-8 on every system.
#ifndef COMMON_PATH_H
#define COMMON_PATH_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { PATH_BYTES = 4096 };

// As fopen and remove, which on Windows would read the path in the user's code page.
FILE *path_open(const char *path, const char *mode);
bool path_remove(const char *path);

typedef struct path_entry {
    const char *name;
    uint64_t size;
    int64_t changed_s; // since 1970
} path_entry;

// Visits each plain file of the directory, and none if it cannot be read.
void path_list(const char *directory, void (*visit)(void *, const path_entry *), void *context);

// Whether the path means the same from any directory.
bool path_is_absolute(const char *path);

// How many bytes come before the file's own name.
size_t path_directory_length(const char *path);

#endif
