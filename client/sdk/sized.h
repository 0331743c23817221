// Taking a caller's struct, which may come from an older or a newer header.
#ifndef SDK_SIZED_H
#define SDK_SIZED_H

#include <string.h>

// Fields that the caller does not know of read as zero, as do all of a NULL `from`.
static inline void copy_sized(void *to, size_t to_size, const void *from, size_t from_size) {
    memset(to, 0, to_size);
    if (from) memcpy(to, from, from_size < to_size ? from_size : to_size);
}

#endif
