// ENet allocates three times for each message. These serve those from free lists.
#ifndef POOL_H
#define POOL_H

#include <stddef.h>

// Falls back to malloc for large blocks, and once the pool is empty. Not for several threads.
void *pool_allocate(size_t size);

// Also takes blocks from malloc, such as those that ENet made before the pool was installed.
void pool_free(void *block);

#endif
