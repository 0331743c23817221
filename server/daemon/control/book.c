#include "control/book.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "support/request.h"

enum { DEFAULT_NO_SHOW_S = 60, MAX_NO_SHOW_S = 86400 };

// A call, or else a listener.
typedef struct asker {
    control_call *call;
    booking_listener *listener;
    void *context;
} asker;

typedef struct booking_chore {
    chore chore;
    bookings *owner;
    asker asker;
    booking booking;
    char mode_name[LOCKON_NAME_BYTES], map_name[LOCKON_NAME_BYTES];
    uint32_t arena; // for which the setup is made
    setup *setup;
    admin_fault fault;
    lockon_error error;

    // Once the arena is booked.
    struct booking_chore *next_unconfirmed;
    uint64_t serial;
    char result_id[RESULT_ID_BYTES];
    spool_receipt receipt;
} booking_chore;

static void read_roster_entry(request *r, json_t *value, size_t index, roster_entry *entry) {
    json_t *object =
        json_is_object(value) ? json_incref(value) : json_pack("{sO}", "player", value);
    request fields = {.object = object};
    if (!request_name(&fields, "player", entry->player, sizeof entry->player)) {
        request_fail(&fields, "it needs a player");
    }
    request_text(&fields, "team", entry->team, sizeof entry->team);
    if (!request_finish(&fields)) request_fail(r, "roster[%zu]: %s", index, fields.error.message);
    json_decref(object);
}

static void read_roster(request *r, booking *b) {
    json_t *roster = request_field(r, "roster");
    if (roster && (!json_is_array(roster) || json_array_size(roster) > MAX_PLAYERS)) {
        request_fail(r, "roster must be a list of at most %d players", MAX_PLAYERS);
        return;
    }
    b->roster_count = (uint32_t)json_array_size(roster);
    for (size_t i = 0; i < b->roster_count; i++) {
        read_roster_entry(r, json_array_get(roster, i), i, &b->roster[i]);
    }
}

static admin_fault read_booking(booking_chore *c, json_t *object) {
    request r = request_open(object);
    booking *b = &c->booking;
    char arena[LOCKON_NAME_BYTES] = "", on_no_show[LOCKON_NAME_BYTES] = "cancel";
    if (!request_text(&r, "matchId", b->match_id, sizeof b->match_id)) {
        request_fail(&r, "a booking needs a matchId");
    }
    request_name(&r, "arena", arena, sizeof arena);
    request_text(&r, "mode", c->mode_name, sizeof c->mode_name);
    request_text(&r, "map", c->map_name, sizeof c->map_name);
    read_roster(&r, b);
    b->no_show_timeout_s = DEFAULT_NO_SHOW_S;
    request_number(&r, "noShowSeconds", 0.1, MAX_NO_SHOW_S, &b->no_show_timeout_s);
    request_text(&r, "onNoShow", on_no_show, sizeof on_no_show);
    int answer = name_find(KEY_NAMES("cancel", "start"), on_no_show);
    if (answer < 0) request_fail(&r, "onNoShow must be \"cancel\" or \"start\"");
    b->start_short = answer == 1;
    if (!request_finish(&r)) {
        c->error = r.error;
        return ADMIN_INVALID;
    }
    b->arena = host_find_arena(c->owner->host, arena);
    if (b->arena || !*arena) return ADMIN_OK;
    error_set(&c->error, "there is no arena \"%s\"", arena);
    return ADMIN_UNKNOWN_ARENA;
}

static admin_fault check_names(booking_chore *c) {
    const server_settings *server = &c->owner->policy->config->server;
    if (c->map_name[0] && !config_find_overlay(server->maps, server->map_count, c->map_name)) {
        error_set(&c->error, "the settings have no \"%s\" under `maps`", c->map_name);
        return ADMIN_UNKNOWN_MAP;
    }
    if (c->mode_name[0] && name_find(&game_mode_names, c->mode_name) < 0 &&
        !config_find_overlay(server->modes, server->mode_count, c->mode_name)) {
        error_set(&c->error, "\"%s\" is neither a built-in mode nor under `modes`", c->mode_name);
        return ADMIN_UNKNOWN_MODE;
    }
    return ADMIN_OK;
}

static admin_fault find_place(booking_chore *c) {
    reporting_follow_spool(c->owner->reporting, c->owner->host);
    admin_fault fault = host_place_booking(c->owner->host, &c->booking, &c->arena, &c->error);
    if (fault || spool_count(c->owner->reporting->spool).stuck == 0) return fault;
    error_set(&c->error,
              "the server books no match until its disk has taken the results that wait");
    return ADMIN_SPOOL_FULL;
}

static bool place(chore *base) {
    booking_chore *c = (booking_chore *)base;
    const host *h = c->owner->host;
    if (!c->fault) c->fault = check_names(c);
    if (!c->fault) c->fault = find_place(c);
    if (c->fault || (!c->mode_name[0] && !c->map_name[0])) return false;
    if (!c->map_name[0]) {
        text_copy(c->map_name, sizeof c->map_name, host_arena_status(h, c->arena).setup->map_name);
    }
    return true;
}

static void make_setup(chore *base) {
    booking_chore *c = (booking_chore *)base;
    c->setup =
        config_make_setup(c->owner->policy->config, c->arena, c->mode_name, c->map_name, &c->error);
    if (!c->setup) c->fault = ADMIN_BAD_SETTINGS;
}

static void answer(booking_chore *c) {
    if (!c->asker.call) {
        c->asker.listener(c->asker.context, c->booking.match_id, c->result_id, c->fault,
                          c->error.message);
    } else if (c->fault) {
        control_refuse(c->asker.call, c->fault, c->error.message);
    } else {
        json_t *fields = json_pack("{ss si ss}", "matchId", c->booking.match_id, "arena",
                                   (int)c->arena, "resultId", c->result_id);
        control_answer_after_tick(c->asker.call, fields);
    }
    free(c);
}

static void save(void *context, const match_result *standing) {
    booking_chore *c = context;
    reporting *r = c->owner->reporting;
    c->serial = standing->serial;
    spool_result_id(r->spool, standing, c->result_id);
    spool_open_match(r->spool, standing, r->server_name, &c->receipt);
}

static void await_receipt(booking_chore *c) {
    host_lend_standing(c->owner->host, c->arena, save, c);
    booking_chore **last = &c->owner->unconfirmed;
    while (*last) last = &(*last)->next_unconfirmed;
    *last = c;
}

void book_confirm(bookings *b) {
    for (booking_chore *c; (c = b->unconfirmed) && c->receipt.state != RECEIPT_PENDING;) {
        b->unconfirmed = c->next_unconfirmed;
        if (c->receipt.state == RECEIPT_REFUSED) {
            host_unbook(b->host, c->arena, c->serial);
            c->fault = ADMIN_SPOOL_FULL;
            error_set(&c->error, "the match's result could not be kept: %s",
                      c->receipt.error.message);
        }
        answer(c);
    }
}

void book_confirm_all(bookings *b) {
    for (book_confirm(b); b->unconfirmed; book_confirm(b)) usleep(1000);
}

static void book(chore *base) {
    booking_chore *c = (booking_chore *)base;
    bookings *b = c->owner;
    uint32_t planned = c->arena;
    if (!c->fault) c->fault = find_place(c);
    // A walk-in may have taken the arena meanwhile, and the next free one may have other settings.
    bool again = !c->fault && b->policy->config->origins[c->arena - 1].entry !=
                                  b->policy->config->origins[planned - 1].entry;
    if (!c->fault && !again) c->fault = host_book(b->host, &c->booking, c->setup, &c->error);
    setup_release(c->setup);
    c->setup = NULL;
    if (again) {
        chores_add(b->chores, base);
    } else if (c->fault) {
        answer(c);
    } else {
        await_receipt(c);
    }
}

// False without memory.
static bool begin(bookings *b, json_t *object, asker from) {
    booking_chore *c = calloc(1, sizeof *c);
    if (!c) return false;
    c->chore = (chore){.prepare = place, .work = make_setup, .finish = book};
    c->owner = b;
    c->asker = from;
    c->fault = read_booking(c, object);
    chores_add(b->chores, &c->chore);
    return true;
}

void book_begin(bookings *b, control_call *call, json_t *object) {
    if (!begin(b, object, (asker){.call = call}))
        control_refuse(call, ADMIN_FAILED, "out of memory");
}

void book_for(bookings *b, json_t *object, booking_listener *listener, void *context) {
    if (!begin(b, object, (asker){.listener = listener, .context = context})) {
        listener(context, "", "", ADMIN_FAILED, "out of memory");
    }
}
