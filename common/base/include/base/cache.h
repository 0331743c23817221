// Keeps a directory of files that can be made again from growing without end.
#ifndef BASE_CACHE_H
#define BASE_CACHE_H

#include <stddef.h>
#include <stdint.h>

// A cache's own files are named with so many hexadecimal digits or dashes, and then the suffix.
// Any other file is left alone, and is not counted.
typedef struct cache_rules {
    size_t name_digits;
    const char *suffix;
    size_t most_files;
    uint64_t most_bytes;
} cache_rules;

// Deletes the files that were changed longest ago, until one more of `size` bytes fits.
void cache_make_room(const char *directory, const cache_rules *rules, uint64_t size);

#endif
