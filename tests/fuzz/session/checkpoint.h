// The heap as some set-up left it, to be put back before each input at the cost of a copy.
//
// The blocks stay at their addresses, so their pointers stay good. Freeing one only poisons it, so
// a use after that, a second free and a leak are all still caught. Only the project's own code may
// free them, and only one thread may run.
#ifndef FUZZ_CHECKPOINT_H
#define FUZZ_CHECKPOINT_H

typedef struct checkpoint checkpoint;

// It holds what is allocated between these two calls and not freed. It lasts for ever.
void checkpoint_begin(void);
checkpoint *checkpoint_end(void);

void checkpoint_restore(checkpoint *c);

// Aborts unless all that was restored has been freed.
void checkpoint_require_freed(void);

#endif
