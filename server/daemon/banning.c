// Banning and unbanning. The new list takes effect only once it is safely on disk.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "ban_file.h"
#include "common/text.h"
#include "program/clock.h"
#include "service.h"

enum { MAX_BAN_S = 2000000000 };

typedef struct ban_chore {
    chore chore;
    service *service;
    control_call *call;
    ban ban;
    bool lifts;
    ban_list next;
    admin_fault fault;
    lockon_error error;
} ban_chore;

static bool fail(ban_chore *c, admin_fault fault, const char *cause) {
    c->fault = fault;
    return error_fail(&c->error, "%s", cause);
}

static bool is_listed(const ban_list *list, const ban *b, int64_t now_s) {
    for (size_t i = 0; i < list->count; i++) {
        if (ban_same_subject(&list->items[i], b)) return !ban_expired(&list->items[i], now_s);
    }
    return false;
}

static bool make_list(chore *base) {
    ban_chore *c = (ban_chore *)base;
    const ban_list *now = &c->service->bans;
    int64_t now_s = clock_wall_us() / 1000000;
    if (c->fault) return false;
    if (c->lifts && !is_listed(now, &c->ban, now_s)) {
        return fail(c, ADMIN_UNKNOWN_BAN, "there is no such ban");
    }
    if (!bans_copy(&c->next, now, &c->ban, now_s)) return fail(c, ADMIN_FAILED, "out of memory");
    if (c->lifts) return true;
    if (c->next.count == MAX_BANS) return fail(c, ADMIN_FULL, "the list is limited to 10,000 bans");
    c->next.items[c->next.count++] = c->ban;
    return true;
}

static void write_list(chore *base) {
    ban_chore *c = (ban_chore *)base;
    if (!ban_file_write(&c->next, c->service->ban_path, &c->error)) c->fault = ADMIN_FAILED;
}

static void enforce_list(chore *base) {
    ban_chore *c = (ban_chore *)base;
    service *s = c->service;
    if (c->fault) {
        bans_free(&c->next);
        control_refuse(c->call, c->fault, c->error.message);
    } else {
        json_t *fields = ban_json(&c->ban);
        log_write(
            LOG_INFO, "control", "%s \"%s\"", c->lifts ? "unbanned" : "banned",
            json_string_value(json_object_get(fields, *c->ban.player ? "player" : "address")));
        bans_free(&s->bans);
        s->bans = c->next;
        service_apply_policy(s);
        if (!c->lifts) service_expel(s, &(ban_list){&c->ban, 1});
        verbs_answer_after_tick(s, c->call, fields);
    }
    free(c);
}

// The name or number of someone who is here stands for their id. Any other text is an id already.
static void resolve_player(ban_chore *c) {
    if (!c->ban.player[0]) return;
    player_choice who;
    admin_fault fault = host_find_player(c->service->host, c->ban.player, true, &who, &c->error);
    if (fault == ADMIN_OK) text_copy(c->ban.player, sizeof c->ban.player, who.identity);
    if (fault == ADMIN_AMBIGUOUS) c->fault = fault;
}

static void begin(service *s, control_call *call, json_t *object, bool lifts) {
    ban_chore *c = calloc(1, sizeof *c);
    if (!c) {
        control_refuse(call, ADMIN_FAILED, "out of memory");
        return;
    }
    *c = (ban_chore){{make_list, write_list, enforce_list, NULL}, s, call, .lifts = lifts};
    request r = request_open(object);
    ban_read_subject(&r, &c->ban);
    double seconds;
    if (!lifts) request_text(&r, "reason", c->ban.reason, sizeof c->ban.reason);
    if (!lifts && request_number(&r, "seconds", 1, MAX_BAN_S, &seconds)) {
        c->ban.expires_s = (int64_t)ceil((double)clock_wall_us() / 1e6 + seconds);
    }
    bool loose = !lifts && request_flag(&r, "loose");
    if (!request_finish(&r)) {
        fail(c, ADMIN_INVALID, r.error.message);
    } else if (loose) {
        resolve_player(c);
    }
    chores_add(&s->chores, &c->chore);
}

void ban_begin(service *s, control_call *call, json_t *object) {
    begin(s, call, object, false);
}

void unban_begin(service *s, control_call *call, json_t *object) {
    begin(s, call, object, true);
}
