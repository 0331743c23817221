// The command line of `lockon bots`.
#ifndef CLI_BOTS_FLAGS_H
#define CLI_BOTS_FLAGS_H

#include "bots/plan.h"
#include "os/flags.h"
#include "report/report.h"

#define BOTS_NAME "lockon bots"

typedef struct bots_request {
    plan plan;
    thresholds limits;
    flag_list operands;
    double start_at_s; // since 1970; 0 for now
    bool json, merge, find_most;
    const char *html_path;
    char id_suffix[16];
    char *passes_text;
} bots_request;

// Exits as flags_parse does. Free the request whatever it returns.
bool bots_request_read(bots_request *request, int argc, char **argv, lockon_error *error);
void bots_request_free(bots_request *request);

#endif
