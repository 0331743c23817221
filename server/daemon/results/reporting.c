#include "results/reporting.h"

#include <inttypes.h>

#include "service.h"

static courier_credentials credentials_of(const config *c) {
    return (courier_credentials){&c->result_secrets, c->server.results.ca_file};
}

bool reporting_start(service *s, lockon_error *error) {
    const config *c = s->config;
    s->spool = spool_start(&(spool_plan){.state_directory = c->state_directory,
                                         .url = c->server.results.url,
                                         .keep = c->server.results.keep,
                                         .credentials = credentials_of(c)},
                           error);
    return s->spool != NULL;
}

// A pod's disk goes with it.
bool reporting_stop(service *s, bool in_fleet, lockon_error *error) {
    uint64_t unkept = spool_stop(s->spool, in_fleet);
    return unkept == 0 ||
           error_fail(error, "%" PRIu64 " result%s could not be written; see the daemon's log",
                      unkept, unkept == 1 ? "" : "s");
}

void reporting_apply_settings(service *s) {
    spool_set_credentials(s->spool, credentials_of(s->config));
}

void reporting_follow_spool(service *s) {
    spool_counts counts = spool_count(s->spool);
    host_hold_matches(s->host, counts.full);
    bool refusing = counts.full || counts.disk_refuses;
    if (refusing == s->figures.spool_full) return;
    s->figures.spool_full = refusing;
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
    service *s = context;
    spool_open_match(s->spool, standing, s->config->server.name, NULL);
}

void reporting_take_result(void *context, const match_result *result) {
    service *s = context;
    spool_add(s->spool, result, s->config->server.name);
}

void reporting_withdraw(void *context, const match_result *standing) {
    service *s = context;
    spool_forget_match(s->spool, standing);
}
