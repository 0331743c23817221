#include "results/reporting.h"

#include <inttypes.h>

#include "base/text.h"
#include "support/log.h"

// A pod's disk goes with it.
bool reporting_stop(reporting *r, bool in_fleet, lockon_error *error) {
    uint64_t unkept = spool_stop(r->spool, in_fleet);
    return unkept == 0 ||
           error_fail(error, "%" PRIu64 " result%s could not be written; see the daemon's log",
                      unkept, unkept == 1 ? "" : "s");
}

void reporting_configure(reporting *r, const char *server_name, courier_credentials credentials) {
    text_copy(r->server_name, sizeof r->server_name, server_name);
    spool_set_credentials(r->spool, credentials);
}

void reporting_follow_spool(reporting *r, host *h) {
    spool_counts counts = spool_count(r->spool);
    host_hold_matches(h, counts.full);
    bool refusing = counts.full || counts.disk_refuses;
    if (refusing == r->refusing) return;
    r->refusing = refusing;
    if (counts.full) {
        log_write(LOG_ERROR, "spoolFull",
                  "too many results wait, so no new match starts until some are delivered or "
                  "collected");
    } else if (refusing) {
        log_write(LOG_ERROR, "spoolFull", "the disk refuses results, so bookings are refused");
    } else {
        log_write(LOG_INFO, "spoolFull", "results are moving again, and matches may start");
    }
}

void reporting_take_standing(void *context, const match_result *standing) {
    reporting *r = context;
    spool_open_match(r->spool, standing, r->server_name, NULL);
}

void reporting_take_result(void *context, const match_result *result) {
    reporting *r = context;
    spool_add(r->spool, result, r->server_name);
}

void reporting_withdraw(void *context, const match_result *standing) {
    reporting *r = context;
    spool_forget_match(r->spool, standing);
}
