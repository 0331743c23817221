// What has arrived and waits for the game to read it. All zero is empty.
#ifndef INBOX_H
#define INBOX_H

#include <stddef.h>

typedef struct inbox {
    struct letter *first, *last, *lent;
    size_t count;
} inbox;

// Appends `size` bytes for the caller to fill. NULL without memory.
void *inbox_add(inbox *box, size_t size);

// For keeping it to a limit. Neither may be used on an empty one.
const void *inbox_oldest(const inbox *box);
void inbox_drop_oldest(inbox *box);

// The oldest entry, which lasts until the next call, or NULL.
const void *inbox_take(inbox *box);

void inbox_free(inbox *box);

#endif
