#include "fleet/fleet.h"

#include <stdlib.h>
#include <string.h>

#include "support/log.h"

enum { DEFAULT_SIDECAR_PORT = 9358, SECRETS_EVERY_US = 1000000 };

// ---- The secrets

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

// Once a second, and in the line of reloads, so that an older reading never replaces a newer one.
static void watch_secrets(secret_watch *w, policy *p, chore_queue *chores, int64_t now_us) {
    if (w->policy || now_us < w->next_us) return;
    w->next_us = now_us + SECRETS_EVERY_US;
    w->policy = p;
    w->chore = (chore){.prepare = has_files, .work = read_files, .finish = apply_change};
    chores_add(chores, &w->chore);
}

// ---- The sidecar

bool fleet_start(fleet *f, bool (*healthy)(void *context), void *context, lockon_error *error) {
    const char *stated = getenv("AGONES_SDK_HTTP_PORT");
    switch_rule rule = f->policy->config->server.agones;
    if (rule == SWITCH_OFF || (rule == SWITCH_AUTO && !stated)) return true;
    char *end = "";
    long port = stated ? strtol(stated, &end, 10) : DEFAULT_SIDECAR_PORT;
    if (*end || port < 1 || port > UINT16_MAX) {
        return error_fail(error, "AGONES_SDK_HTTP_PORT is \"%s\", which is no port", stated);
    }
    f->agones = agones_start(&(agones_plan){(uint16_t)port, context, healthy}, error);
    return f->agones != NULL;
}

void fleet_stop(fleet *f) {
    agones_stop(f->agones);
}

static void note_booking(void *context, const char *match_id, const char *result_id,
                         admin_fault fault, const char *cause) {
    fleet *f = context;
    if (fault) {
        f->refused_allocations++;
        log_write(LOG_ERROR, "bookingRefused", "the allocation's booking was refused (%s): %s",
                  name_of(&admin_fault_names, fault), cause);
    }
    json_t *answer = control_outcome(fault, cause);
    if (*match_id) json_object_set_new(answer, "matchId", json_string(match_id));
    if (!fault) json_object_set_new(answer, "resultId", json_string(result_id));
    char *text = json_dumps(answer, JSON_COMPACT);
    if (text) agones_answer_booking(f->agones, text);
    free(text);
    json_decref(answer);
}

static void book_from_annotation(fleet *f, const char *text) {
    json_error_t fault;
    json_t *request = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    if (json_is_object(request)) {
        book_for(f->bookings, request, note_booking, f);
    } else {
        lockon_error error;
        error_set(&error, "the annotation " AGONES_BOOKING_KEY " is no JSON object: %s",
                  request ? "it is an array" : fault.text);
        note_booking(f, "", "", ADMIN_MALFORMED, error.message);
    }
    json_decref(request);
}

// Such as a booking whose map is still being built.
static bool has_work(const fleet *f) {
    const chore_queue *q = f->chores;
    return q->waiting || (q->current && q->current != &f->secret_watch.chore);
}

void fleet_keep_up(fleet *f, const host_census *census, int64_t now_us) {
    if (!f->agones) return;
    bool in_use = census->used_seats > 0 || census->matches > 0;
    // The pod's disk goes with it, so results that are still to be posted hold the shutdown up.
    spool_counts results = spool_count(f->spool);
    bool finished = f->drain->done && results.unwritten + results.undelivered == 0;
    agones_reply heard = agones_exchange(
        f->agones, &(agones_facts){census->players, census->seats, in_use, finished});
    f->failed_calls = heard.failed_calls;
    if (heard.booking) book_from_annotation(f, heard.booking);
    if (!heard.allocated || in_use || heard.booking || has_work(f)) {
        f->idle_since_us = now_us;
    } else if ((double)(now_us - f->idle_since_us) >
               f->policy->config->server.agones_idle_s * 1e6) {
        drain_begin(f->drain, -1);
    }
    free(heard.booking);
    watch_secrets(&f->secret_watch, f->policy, f->chores, now_us);
}
