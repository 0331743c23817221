// Files that the build compiles into a program (lockon_embed in deploy/cmake/Modules.cmake).
#ifndef COMMON_EMBEDDED_H
#define COMMON_EMBEDDED_H

#include <stddef.h>

// A table of these ends with a row whose name is NULL.
typedef struct embedded_file {
    const char *name;
    const char *bytes; // followed by a NUL that `size` leaves out
    size_t size;
} embedded_file;

// Returns NULL if the table has no file of that name.
const embedded_file *embedded_find(const embedded_file *table, const char *name);

#endif
