#include "control/banning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "access/ban_file.h"
#include "base/text.h"
#include "os/clock.h"
#include "support/log.h"

enum { MAX_BAN_S = 2000000000 };

typedef struct ban_chore {
    chore chore;
    banning *banning;
    control_call *call;
    ban ban;
    bool lifts;
    ban_update update;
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

static bool note_list(chore *base) {
    ban_chore *c = (ban_chore *)base;
    if (c->fault) return false;
    return ban_update_begin(&c->update, c->banning->policy) ||
           fail(c, ADMIN_FAILED, "out of memory");
}

static bool make_list(ban_chore *c, const ban_list *stored) {
    ban_list *next = &c->update.next;
    int64_t now_s = clock_wall_us() / 1000000;
    if (c->lifts && !is_listed(stored, &c->ban, now_s) &&
        !is_listed(&c->update.before, &c->ban, now_s)) {
        return fail(c, ADMIN_UNKNOWN_BAN, "there is no such ban");
    }
    if (!bans_copy(next, stored, &c->ban, now_s)) return fail(c, ADMIN_FAILED, "out of memory");
    if (c->lifts) return true;
    if (next->count == MAX_BANS) return fail(c, ADMIN_FULL, "the list is limited to 10,000 bans");
    next->items[next->count++] = c->ban;
    return true;
}

static void rewrite_file(chore *base) {
    ban_chore *c = (ban_chore *)base;
    const char *path = c->banning->policy->ban_path;
    ban_list stored;
    json_t *whole;
    if (!ban_file_open(&stored, &whole, path, &c->error)) {
        c->fault = ADMIN_BAD_SETTINGS;
        error_set(&c->error, "cannot write over bans that cannot be read: %s", c->error.message);
        return;
    }
    if (make_list(c, &stored) && !(ban_update_compare(&c->update, &c->error) &&
                                   ban_file_write(&c->update.next, whole, path, &c->error))) {
        c->fault = ADMIN_FAILED;
    }
    json_decref(whole);
    bans_free(&stored);
}

static void enforce_list(chore *base) {
    ban_chore *c = (ban_chore *)base;
    if (c->fault) {
        control_refuse(c->call, c->fault, c->error.message);
    } else {
        json_t *fields = ban_json(&c->ban);
        log_write(
            LOG_INFO, "control", "%s \"%s\"", c->lifts ? "unbanned" : "banned",
            json_string_value(json_object_get(fields, *c->ban.player ? "player" : "address")));
        ban_update_apply(&c->update, c->banning->policy);
        control_answer_after_tick(c->call, fields);
    }
    ban_update_free(&c->update);
    free(c);
}

// The name or number of someone who is here stands for their id. Any other text is an id already.
static void resolve_player(ban_chore *c) {
    if (!c->ban.player[0]) return;
    player_choice who;
    admin_fault fault =
        gate_find_player(c->banning->gate, c->banning->host, c->ban.player, true, &who, &c->error);
    if (fault == ADMIN_OK) text_copy(c->ban.player, sizeof c->ban.player, who.identity);
    if (fault == ADMIN_AMBIGUOUS) c->fault = fault;
}

static void begin(banning *b, control_call *call, json_t *object, bool lifts) {
    ban_chore *c = calloc(1, sizeof *c);
    if (!c) {
        control_refuse(call, ADMIN_FAILED, "out of memory");
        return;
    }
    *c = (ban_chore){{note_list, rewrite_file, enforce_list, NULL}, b, call, .lifts = lifts};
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
    chores_add(&b->chores, &c->chore);
}

void ban_begin(banning *b, control_call *call, json_t *object) {
    begin(b, call, object, false);
}

void unban_begin(banning *b, control_call *call, json_t *object) {
    begin(b, call, object, true);
}
