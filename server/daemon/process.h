// The daemon as its operating system sees it.
#ifndef DAEMON_PROCESS_H
#define DAEMON_PROCESS_H

#include "settings/config.h"

typedef enum process_end {
    PROCESS_STOPPED,
    PROCESS_LEFT_RESULTS, // unwritten, as the log says
    PROCESS_NOT_STARTED,  // the error says why
} process_end;

// Before the settings are read, which can take a while. A SIGHUP waits from here on.
void process_prepare(void);

// Serves until it is stopped or has drained. Takes `c`.
process_end process_run(const config_source *source, config *c, lockon_error *error);

#endif
