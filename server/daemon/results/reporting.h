// Connects the arenas to the spool.
#ifndef DAEMON_REPORTING_H
#define DAEMON_REPORTING_H

#include "arena/result.h"

struct service;

// The state directory, if there is one, must be this daemon's by now.
bool reporting_start(struct service *s, lockon_error *error);

// Returns false if some result has reached neither the disk nor the backend.
bool reporting_stop(struct service *s, bool in_fleet, lockon_error *error);

void reporting_apply_settings(struct service *s);

// Holds new matches up while the spool is full.
void reporting_follow_spool(struct service *s);

// For the host_observer, whose context is the service.
void reporting_take_standing(void *context, const match_result *standing);
void reporting_take_result(void *context, const match_result *result);
void reporting_withdraw(void *context, const match_result *standing);

#endif
