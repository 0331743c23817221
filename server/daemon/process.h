// The daemon as its operating system sees it.
#ifndef DAEMON_PROCESS_H
#define DAEMON_PROCESS_H

#include "config.h"

// Before the settings are read, which can take a while. A SIGHUP waits from here on.
void process_prepare(void);

// Serves until it is stopped or has drained. Takes `c`. False if it could not start.
bool process_run(const config_source *source, config *c, lockon_error *error);

#endif
