#include "settings/secret_watch.h"

#include <string.h>

#include "support/log.h"

enum { READ_EVERY_US = 1000000 };

static bool has_files(chore *base) {
    secret_watch *w = (secret_watch *)base;
    const config *c = w->policy->config;
    w->tickets = c->ticket_secrets;
    w->results = c->result_secrets;
    w->was_read = true;
    return c->server.secret_file[0] || c->server.results.secret_file[0];
}

// What came through a pipe stays as it is.
static bool read_again(secrets *out, const char *path, lockon_error *error) {
    return !*path || config_is_stream(path) || secrets_load(out, path, error);
}

static void read_files(chore *base) {
    secret_watch *w = (secret_watch *)base;
    const server_settings *s = &w->policy->config->server;
    w->was_read = read_again(&w->tickets, s->secret_file, &w->error) &&
                  read_again(&w->results, s->results.secret_file, &w->error);
    if (!s->results.secret_file[0]) w->results = w->tickets;
}

static bool are_same(const secrets *a, const secrets *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) {
        same = strcmp(a->items[i].id, b->items[i].id) == 0 &&
               memcmp(a->items[i].bytes, b->items[i].bytes, SECRET_BYTES) == 0;
    }
    return same;
}

static void apply_change(chore *base) {
    secret_watch *w = (secret_watch *)base;
    config *c = w->policy->config;
    if (!w->was_read && !w->has_warned) {
        log_write(LOG_ERROR, "secretsUnreadable", "the old secrets stay: %s", w->error.message);
    }
    w->has_warned = !w->was_read;
    if (w->was_read &&
        !(are_same(&w->tickets, &c->ticket_secrets) && are_same(&w->results, &c->result_secrets))) {
        c->ticket_secrets = w->tickets;
        c->result_secrets = w->results;
        policy_apply(w->policy);
        log_write(LOG_INFO, "secrets", "the secrets have changed, and the new ones are in force");
    }
    seal_wipe(&w->tickets, sizeof w->tickets);
    seal_wipe(&w->results, sizeof w->results);
    w->policy = NULL;
}

// In the line of reloads, so that an older reading never replaces a newer one.
void secret_watch_keep_up(secret_watch *w, policy *p, chore_queue *chores, int64_t now_us) {
    if (w->policy || now_us < w->next_us) return;
    w->next_us = now_us + READ_EVERY_US;
    w->policy = p;
    w->chore = (chore){.prepare = has_files, .work = read_files, .finish = apply_change};
    chores_add(chores, &w->chore);
}
