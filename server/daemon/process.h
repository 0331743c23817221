// The daemon as its operating system sees it.
#ifndef DAEMON_PROCESS_H
#define DAEMON_PROCESS_H

#include "config.h"

// Serves until it is stopped or has drained. Takes `c`. False if it could not start.
bool process_run(const config_source *source, config *c, lockon_error *error);

#endif
