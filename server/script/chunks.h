// The inside of a program: compiled chunks, which only this module ever makes.
#ifndef SCRIPT_CHUNKS_H
#define SCRIPT_CHUNKS_H

#include <stdatomic.h>

#include "base/buffer.h"
#include "script/program.h"

// A file beside the script may be no part of it, so what is wrong with one waits for its `require`.
typedef struct chunk {
    char *name;  // as `require` knows it; for the script itself, the name of its file
    char *fault; // or NULL
    byte_buffer code;
} chunk;

struct script_program {
    atomic_uint references;
    uint64_t hash;
    size_t memory_bytes;
    double time_s;
    chunk main;
    chunk settings; // returns them
    chunk *modules;
    size_t module_count, module_capacity;
};

#endif
