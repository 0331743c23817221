#include "control/drain.h"

#include "os/clock.h"
#include "support/log.h"

void drain_begin(drain *d, double timeout_s) {
    if (timeout_s >= 0) d->deadline_us = clock_monotonic_us() + (int64_t)(timeout_s * 1e6);
    if (host_is_draining(d->host)) return;
    host_drain(d->host);
    log_write(LOG_INFO, "drain", "draining: no new players or matches");
    systemd_notify(d->systemd, "STATUS=draining");
}

bool drain_follow(drain *d, int64_t now_us) {
    if (!host_is_draining(d->host) || d->done) return false;
    if (d->deadline_us && now_us >= d->deadline_us) host_abort_matches(d->host);
    if (!host_is_quiet(d->host)) return false;
    d->done = true;
    log_write(LOG_INFO, "drain", "drained");
    return true;
}
