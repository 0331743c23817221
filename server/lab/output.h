// How results leave the lab: as whole files, or as JSON with one object a line.
#ifndef LAB_OUTPUT_H
#define LAB_OUTPUT_H

#include <jansson.h>
#include <stdio.h>

#include "base/error.h"

// A stream into memory, so that a file is written whole or not at all. Must not move while open.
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

// A whole number as an integer, null for what is not finite, and anything else to six digits.
json_t *json_out_number(double number);

// Prints the object to standard output, and releases it.
void json_out_line(json_t *object);

#endif
