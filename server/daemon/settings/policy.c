#include "settings/policy.h"

#include <stdlib.h>
#include <string.h>

#include "access/ban_file.h"
#include "os/clock.h"
#include "support/log.h"

bool policy_open_bans(policy *p, lockon_error *error) {
    p->ban_path = strdup(p->config->ban_path);
    if (!p->ban_path) return error_fail(error, "out of memory");
    ban_file_remove_leftovers(p->ban_path);
    return ban_file_read(&p->bans, p->ban_path, error);
}

void policy_free(policy *p) {
    bans_free(&p->bans);
    free(p->ban_path);
    config_destroy(p->config);
}

void policy_apply(policy *p) {
    const config *c = p->config;
    bool ticketed = c->ticket_secrets.count > 0;
    host_policy admission = {.network = &c->server.network,
                             .secrets = ticketed ? &c->ticket_secrets : NULL,
                             .name = c->server.name,
                             .fleet = c->server.fleet,
                             .bans = &p->bans,
                             .private_feed = c->server.spectators.private_feed,
                             .open_cameras = p->local && !ticketed,
                             .join_timeout_s = c->server.limits.join_timeout_s,
                             .idle_timeout_s = c->server.limits.idle_timeout_s};
    host_set_policy(p->host, &admission);
    gate_set_policy(p->gate, &admission);
    transport_set_limits(p->transport, &c->limits);
    reporting_configure(p->reporting, c->server.name,
                        (courier_credentials){&c->result_secrets, c->server.results.ca_file});
    log_configure(c->server.log_least, c->server.log_form);
}

bool ban_update_begin(ban_update *u, const policy *p) {
    u->edition = p->bans_edition;
    return bans_copy(&u->before, &p->bans, NULL, clock_wall_us() / 1000000);
}

static int compare_subjects(const void *first, const void *second) {
    const ban *a = first, *b = second;
    if (a->ip != b->ip) return a->ip < b->ip ? -1 : 1;
    if (a->mask != b->mask) return a->mask < b->mask ? -1 : 1;
    return strcmp(a->player, b->player);
}

bool ban_update_compare(ban_update *u, lockon_error *error) {
    u->added.items = malloc((u->next.count + 1) * sizeof(ban));
    if (!u->before.items || !u->added.items) return error_fail(error, "out of memory");
    qsort(u->before.items, u->before.count, sizeof(ban), compare_subjects);
    for (size_t i = 0; i < u->next.count; i++) {
        const ban *b = &u->next.items[i];
        const ban *old = bsearch(b, u->before.items, u->before.count, sizeof *b, compare_subjects);
        if (!old || old->expires_s != b->expires_s) u->added.items[u->added.count++] = *b;
    }
    return true;
}

void ban_update_apply(ban_update *u, policy *p) {
    // A reload that came in between may have lifted some that `before` had.
    bool overtaken = u->edition != p->bans_edition;
    bans_free(&p->bans);
    p->bans = u->next;
    u->next = (ban_list){0};
    p->bans_edition++;
    policy_apply(p);
    host_expel(p->host, overtaken ? &p->bans : &u->added);
}

void ban_update_free(ban_update *u) {
    bans_free(&u->before);
    bans_free(&u->next);
    bans_free(&u->added);
}
