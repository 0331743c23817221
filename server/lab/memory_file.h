// A stream into memory, so that a file is written whole or not at all.
#ifndef LAB_MEMORY_FILE_H
#define LAB_MEMORY_FILE_H

#include <stdio.h>

#include "base/error.h"

// Must not move while it is open.
typedef struct memory_file {
    FILE *stream;
    char *text;
    size_t size;
    bool failed; // the writer may set this too
} memory_file;

bool memory_file_open(memory_file *file, lockon_error *error);

// Closes the stream and returns the text for the caller to free, or NULL.
char *memory_file_close(memory_file *file, lockon_error *error);

// Closes the stream and writes the text to `path`, or with NULL to standard output.
bool memory_file_save(memory_file *file, const char *path, lockon_error *error);

#endif
