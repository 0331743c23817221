// Paths, which are UTF-8 on every system.
#ifndef COMMON_PATH_H
#define COMMON_PATH_H

#include <stdbool.h>
#include <stdio.h>

// As fopen and remove, which on Windows would read the path in the user's code page.
FILE *path_open(const char *path, const char *mode);
bool path_remove(const char *path);

// Whether the path means the same from any directory.
bool path_is_absolute(const char *path);

// How many bytes come before the file's own name.
size_t path_directory_length(const char *path);

#endif
