// What people save that libyaml would refuse, though its meaning is plain.
#ifndef CONTENT_MEND_H
#define CONTENT_MEND_H

#include <stddef.h>

// Mends, in place, tabs in a line that is blank or a comment, no-break spaces that indent or follow
// a key, and JSON's escaped surrogate pairs. `text` is `size` bytes of UTF-8 and a NUL. Every line
// keeps its number. Returns the new size.
size_t mend_yaml(char *text, size_t size);

#endif
