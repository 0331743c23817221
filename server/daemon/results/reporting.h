// Connects the arenas to the spool, on the tick thread.
#ifndef DAEMON_REPORTING_H
#define DAEMON_REPORTING_H

#include "arena/admin.h"
#include "results/spool.h"

// Starts zeroed, but for the spool.
typedef struct reporting {
    spool *spool;
    char server_name[LOCKON_NAME_BYTES];
    bool refusing; // bookings, as of the last reporting_follow_spool
} reporting;

// Stops the spool. Returns false if some result has reached neither the disk nor the backend.
bool reporting_stop(reporting *r, bool in_fleet, lockon_error *error);

void reporting_configure(reporting *r, const char *server_name, courier_credentials credentials);

// Holds new matches up while the spool is full.
void reporting_follow_spool(reporting *r, host *h);

// For the host_observer, with the reporting as its context.
void reporting_take_standing(void *context, const match_result *standing);
void reporting_take_result(void *context, const match_result *result);
void reporting_withdraw(void *context, const match_result *standing);

#endif
