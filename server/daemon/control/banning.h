// Putting the bans of the file in force, whether a ban, an unban or a reload has read it.
#ifndef DAEMON_BANNING_H
#define DAEMON_BANNING_H

#include "service.h"

typedef struct ban_update {
    uint64_t edition; // of `before`
    ban_list before, next;
    ban_list added; // only these can name somebody who is here, and matching them costs tick time
} ban_update;

// On the tick thread. False without memory.
bool ban_update_begin(ban_update *u, const service *s);

// Off it, once `next` is filled in.
bool ban_update_compare(ban_update *u, lockon_error *error);

// On the tick thread. Takes `next`, and applies the service's policy.
void ban_update_apply(ban_update *u, service *s);

void ban_update_free(ban_update *u);

#endif
