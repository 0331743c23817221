// The settings and bans in force, and the one place that hands them to all that use them. It
// belongs to the tick thread. Only the settings' chores replace `config`, so their work may read
// it.
#ifndef DAEMON_POLICY_H
#define DAEMON_POLICY_H

#include "access/gate.h"
#include "results/reporting.h"
#include "settings/config.h"

typedef struct policy {
    config *config;
    ban_list bans;
    uint64_t bans_edition; // rises whenever they are replaced
    char *ban_path;        // as at the start; NULL without a state directory
    bool local;            // every listener that was opened is on loopback

    // Those that it is handed to.
    host *host;
    gate *gate;
    transport *transport;
    reporting *reporting;
} policy;

// Reads the bans, once the state directory is this daemon's.
bool policy_open_bans(policy *p, lockon_error *error);

// Frees the settings and the bans.
void policy_free(policy *p);

// Spectators who are no longer admitted are dismissed, but for those on the game port that a ban
// names: ban_update_apply deals with them.
void policy_apply(policy *p);

// The bans of the file on their way into force, whether a ban, an unban or a reload has read it.
typedef struct ban_update {
    uint64_t edition; // of `before`
    ban_list before, next;
    ban_list added; // only these can name somebody who is here, and matching them costs tick time
} ban_update;

// On the tick thread. False without memory.
bool ban_update_begin(ban_update *u, const policy *p);

// Off it, once `next` is filled in.
bool ban_update_compare(ban_update *u, lockon_error *error);

// On the tick thread. Takes `next`, and applies the policy.
void ban_update_apply(ban_update *u, policy *p);

void ban_update_free(ban_update *u);

#endif
