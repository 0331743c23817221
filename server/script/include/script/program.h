// A script as it was read from the disk, with the Lua files beside it and its settings.
//
// A program never changes, and is shared by counting references. Any thread may make or release
// one.
#ifndef SCRIPT_PROGRAM_H
#define SCRIPT_PROGRAM_H

#include "content/script.h"

typedef struct script_program script_program;

// Reads and compiles, and so blocks on the disk. The caller holds the one reference.
script_program *script_program_read(const script_settings *keys, lockon_error *error);

// The same from memory, with no files beside it. Messages call it by the name in `keys`.
script_program *script_program_parse(const script_settings *keys, const char *text, size_t size,
                                     lockon_error *error);

// NULL is harmless in all three.
script_program *script_program_retain(script_program *p);
void script_program_release(script_program *p);
bool script_program_equals(const script_program *a, const script_program *b);

#endif
