// Who enters which arena. Nothing is granted, and no session replaced, until every check has
// passed.
#ifndef ARENA_ADMISSION_H
#define ARENA_ADMISSION_H

#include "directory.h"

// For a guest that has just proved who it is. It is in an arena afterwards, or dismissed.
void guest_admit(host *h, guest *g);

#endif
